import path from "node:path";
import { MortiseError } from "./errors.js";
import { relativeToRoot } from "./paths.js";
import { findRepository, textOf } from "./repository.js";
import type { Site } from "./state-directory.js";

/** Git records a submodule's place in its index, its config and `.gitmodules`, and a plan can mend only the last. */
export function assertHoldsNoSubmodule({ fs, root }: Site, folder: string, action: "move" | "delete"): void {
  const absolute = path.join(root, folder);
  const top = findRepository(fs, path.dirname(absolute))?.top;
  if (top === undefined) return;
  const declared = (textOf(fs, path.join(top, ".gitmodules")) ?? "").matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gim);
  for (const [, place = ""] of declared) {
    const submodule = path.join(top, place);
    if (relativeToRoot(absolute, submodule) === undefined || !fs.existsSync(submodule)) continue;
    const file = relativeToRoot(root, submodule);
    const subject = file === folder ? `${folder} is a git submodule` : `${folder} holds the git submodule ${file}`;
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `${subject}, which only git can ${action} without breaking it. Use "git ${action === "move" ? "mv" : "rm"}" on ${file}.`,
      { path: folder, submodule: file },
    );
  }
}
