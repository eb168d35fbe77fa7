import { baseName, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { DraftContext } from "../../../api/language.js";
import type { SourceFile } from "../../projects/project.js";
import { moduleStringsIn } from "../../semantics/uses/spelled-uses.js";
import type { Relocation } from "./relocation.js";

const LISTS_MODULES = /^(packages|py[-_]modules|modules?|module-name|include|source(_pkgs)?|known[-_]first[-_]party)$/;

export function mendStrings({ draft }: DraftContext, file: SourceFile, relocation: Relocation): void {
  for (const content of moduleStringsIn(file)) {
    const isRelative = content.text.startsWith(".") && /__(package|name)__/.test(content.closest("call")?.text ?? "");
    const mended = isRelative || /^\w/.test(content.text) ? respell(relocation, file.path, content.text) : undefined;
    if (mended !== undefined) draft.changes.replace(file.span(content), mended);
  }
}

/** Entry points, lists of packages and paths, in a file that configures a build or a tool. */
export function mendConfig({ snapshot, draft }: DraftContext, path: string, relocation: Relocation): void {
  const text = snapshot.tryDocument(path)?.text ?? "";
  const isCode = baseName(path) === "setup.py";
  let key = "";
  for (const { 0: token, 1: newKey, index } of text.matchAll(/#.*|^\[.*\]$|([\w.-]+)["']?[ \t]*=(?!=)|[\w./-]+/gm)) {
    key = newKey ?? key;
    if (
      newKey !== undefined ||
      /^[#[]/.test(token) ||
      (isCode && /^\s*(from|import) /.test(snapshot.document(path).preview(index)))
    )
      continue;
    const [before, after] = [text.charAt(index - 1), text.slice(index + token.length, index + token.length + 2)];
    if (
      (isCode && !/["'= ]/.test(before)) ||
      before === ":" ||
      (isCode && before !== '"' && before !== "'" && after[0] !== ":")
    )
      continue;
    const isModule =
      /^:\w/.test(after) ||
      LISTS_MODULES.test(key) ||
      (token.includes(".") && !/^(name|description|readme)$/.test(key));
    const file = joinPaths(parentOf(path), token);
    const isPath =
      /\/|\.pyi?$/.test(token) &&
      !file.startsWith("..") &&
      !token.startsWith("/") &&
      relocation.pathAfter(file) !== file;
    const folder = parentOf(relocation.pathAfter(path));
    const mended = isPath
      ? relocation.pathAfter(file).slice(folder === "" ? 0 : folder.length + 1) + (token.endsWith("/") ? "/" : "")
      : isModule && /^\w[\w.]*$/.test(token)
        ? respell(relocation, path, token)
        : undefined;
    if (mended !== undefined && mended !== token)
      draft.changes.replace({ path, start: index, end: index + token.length }, mended);
  }
}

/** A dotted name whose longest start that is a module has been given its new spelling. Undefined if it stays. */
function respell(relocation: Relocation, importer: string, dotted: string): string | undefined {
  for (let end = dotted.length; end > 0; end = dotted.lastIndexOf(".", end - 1)) {
    const spelled = dotted.slice(0, end);
    const module = relocation.before.resolve(importer, spelled);
    if (!module || !relocation.before.at(module.stem) || spelled.endsWith(".")) continue;
    const isUnmoved = relocation.stemAfter(module) === module.stem && !spelled.startsWith(".");
    const mended = isUnmoved ? spelled : relocation.spell(module, importer, spelled);
    return mended === spelled ? undefined : mended + dotted.slice(end);
  }
  return undefined;
}
