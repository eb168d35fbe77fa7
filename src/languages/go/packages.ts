import { ancestorsOf, baseName, isWithin, joinPaths, parentOf, rebase } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";

/** A folder's package. */
export interface GoPackage {
  folder: string;
  name: string;
  /** Undefined outside every module. */
  importPath: string | undefined;
}

/** The module path of each folder that has a go.mod. */
export type Modules = ReadonlyMap<string, string>;

const packageNames = new WeakMap<Snapshot, Map<string, string | undefined>>();

export function modulesOf(snapshot: Snapshot): Modules {
  const manifests = snapshot.files().filter((file) => baseName(file) === "go.mod");
  return new Map(
    manifests.flatMap((file) => {
      const name = /^\s*module\s+"?([^\s"]+)/m.exec(snapshot.tryDocument(file)?.text ?? "")?.[1];
      return name ? [[parentOf(file), name] as const] : [];
    }),
  );
}

export function importPathOf(modules: Modules, folder: string): string | undefined {
  const root = [folder, ...ancestorsOf(folder)].find((each) => modules.has(each));
  return root === undefined ? undefined : rebase(folder, root, modules.get(root) ?? "");
}

/** Undefined for a package from elsewhere. */
export function folderOf(modules: Modules, importPath: string): string | undefined {
  const [root, name] =
    [...modules].filter(([, each]) => isWithin(importPath, each)).sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  return root === undefined || name === undefined ? undefined : joinPaths(root, importPath.slice(name.length + 1));
}

export function goTreeOf(snapshot: Snapshot, path: string): TreeNode {
  return treeOf("go", snapshot.document(path));
}

export function goFilesOf(snapshot: Snapshot): string[] {
  return snapshot.files().filter((file) => file.endsWith(".go") && snapshot.tryDocument(file));
}

export function isExported(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}

export function packageNameIn(root: TreeNode): TreeNode | undefined {
  return root.child("package_clause")?.child("package_identifier");
}

/** The name that importers see: not that of an external test, nor of a script that no build includes. */
export function packageNameOf(snapshot: Snapshot, folder: string): string | undefined {
  const known = packageNames.get(snapshot) ?? new Map<string, string | undefined>();
  packageNames.set(snapshot, known);
  if (!known.has(folder)) {
    const isBuilt = (file: string): boolean =>
      !/^\/\/go:build ignore/m.test(snapshot.tryDocument(file)?.text ?? "//go:build ignore");
    const files = snapshot.files().filter((file) => file.endsWith(".go") && parentOf(file) === folder && isBuilt(file));
    const file = files.find((each) => !each.endsWith("_test.go")) ?? files[0];
    known.set(folder, file && packageNameIn(goTreeOf(snapshot, file))?.text.replace(/_test$/, ""));
  }
  return known.get(folder);
}

/** What a package is called by convention: `yaml` for `gopkg.in/yaml.v3`, `chi` for `go-chi/v5`. */
export function usualNameFor(importPath: string): string {
  const last = baseName(importPath.replace(/[/.]v\d+$/, ""));
  return last
    .replace(/^go-|[-.]go$/, "")
    .replace(/[^\p{L}\d_]/gu, "")
    .replace(/^(?=\d)/, "_");
}

/** The package that code joins by moving into a folder. A new one is named after the folder. */
export function packageFor(snapshot: Snapshot, folder: string, isProgram: boolean): GoPackage {
  const importPath = importPathOf(modulesOf(snapshot), folder);
  const name = packageNameOf(snapshot, folder) ?? (isProgram ? "main" : usualNameFor(importPath ?? folder));
  return { folder, name, importPath };
}
