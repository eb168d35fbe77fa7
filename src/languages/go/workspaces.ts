import { baseName } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import { followPath, respellString } from "../shared/manifests/members.js";

const USE = /^[ \t]*use\b\s*(\([^)]*\)|.*)/dgm;
const REPLACEMENT = /=>[ \t]*("\.[^"]*"|\.\S*)/dg;
const COMMENT_OR_PATH = /\/\/.*|"[^"]*"|[^\s()]+/g;

/** A folder in `use` may be quoted, and need not start with a dot. */
export function mendWorkspaces({ snapshot, draft: { changes } }: DraftContext): void {
  for (const manifest of snapshot.files().filter((file) => /^go\.(mod|work)$/.test(baseName(file)))) {
    const text = snapshot.tryDocument(manifest)?.text ?? "";
    for (const { 1: paths = "", indices } of [...text.matchAll(USE), ...text.matchAll(REPLACEMENT)]) {
      for (const { 0: written, index } of paths.matchAll(COMMENT_OR_PATH)) {
        if (written.startsWith("//")) continue;
        const start = (indices?.[1]?.[0] ?? 0) + index;
        const value = written.replace(/^"|"$/g, "");
        const followed = followPath(changes, manifest, value);
        // Without a leading dot, a replacement would be read as the name of a module.
        const dotted = value.startsWith(".") && !followed.startsWith(".") ? `./${followed}` : followed;
        respellString(changes, manifest, { value, start, end: start + written.length }, dotted);
      }
    }
  }
}
