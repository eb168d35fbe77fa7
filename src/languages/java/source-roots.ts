import { baseName, parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { TextFile } from "../../workspace/text-file.js";

const COMMENTS = /\/\*.*?\*\/|\/\/[^\r\n]*/gs;
const packages = new WeakMap<TextFile, string>();

/** "" for the unnamed package. */
export function packageOf(document: TextFile): string {
  const name =
    packages.get(document) ?? /^\s*package\s+([^\s;]+)\s*;/m.exec(document.text.replace(COMMENTS, " "))?.[1] ?? "";
  packages.set(document, name);
  return name;
}

/** The folder above a file's package folders. Undefined where its folder does not spell its package. */
export function sourceRootOf(snapshot: Snapshot, path: string): string | undefined {
  const document = snapshot.tryDocument(path);
  if (!document) return undefined;
  const folders = packageOf(document).replaceAll(".", "/");
  const parent = parentOf(path);
  if (folders === "") return parent;
  return `/${parent}`.endsWith(`/${folders}`)
    ? parent.slice(0, Math.max(0, parent.length - folders.length - 1))
    : undefined;
}

export function javaSourcesOf(snapshot: Snapshot): string[] {
  return snapshot.files().filter((path) => path.endsWith(".java") && baseName(path) !== "module-info.java");
}

export function sourceRootsOf(snapshot: Snapshot): string[] {
  return [...new Set(javaSourcesOf(snapshot).flatMap((path) => sourceRootOf(snapshot, path) ?? []))].sort();
}
