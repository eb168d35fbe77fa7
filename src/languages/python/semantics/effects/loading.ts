import { baseName, parentOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { isPackageFile, stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { frameOf } from "../../syntax/names.js";
import { isMainGuard, isTypeCheckingGuard, topLevelOf } from "../../syntax/nodes.js";
import { effectsOf } from "./effects.js";

// What importing a module does, besides binding names.

/** The first thing in a statement that other code could notice, apart from the names that it binds. */
export function sideEffectOf(file: SourceFile, statement: TreeNode): TreeNode | undefined {
  const own = new Set(file.names.within(statement).map(({ variable }) => variable));
  return effectsOf(file, statement).find(
    ({ state, changes, node }) =>
      changes &&
      (typeof state === "string"
        ? !node.closest("augmented_assignment")?.text.startsWith("__all__")
        : !(own.has(state) && node.is("identifier"))),
  )?.node;
}

/** The first statement that has an effect when the module is imported. */
export function loadEffectOf(file: SourceFile): TreeNode | undefined {
  return file.remember("load effect", () =>
    file.root.parts.find(
      (statement) => !isMainGuard(statement) && !/^__all__\b/.test(statement.text) && sideEffectOf(file, statement),
    ),
  );
}

export function hasLoadEffect(project: Project, path: string): boolean {
  const file = project.snapshot.tryDocument(path) && project.file(path);
  return file !== undefined && loadEffectOf(file) !== undefined;
}

/** A file that is run, and not imported. Importing it would run it a second time. */
export function isProgram(file: SourceFile): boolean {
  const { project, path, root } = file;
  if (isPackageFile(path) || !(root.parts.some(isMainGuard) || hasLoadEffect(project, path))) return false;
  return !project
    .mentioning(baseName(stemOf(path)))
    .some((other) => other.imports.some((entry) => other.filesOf(entry).includes(path)));
}

export function runsOnImport({ statement }: PythonImport): boolean {
  const top = topLevelOf(statement);
  return !statement.closest("function_definition") && !isTypeCheckingGuard(top) && !isMainGuard(top);
}

/** Whether an import fails, or a use of it while its file loads, if the module at `path` is still loading. */
export function needsLoaded(file: SourceFile, entry: PythonImport, path: string): boolean {
  if (!runsOnImport(entry) || file.filesOf(entry).at(-1) !== path) return false;
  if (!file.boundModuleOf(entry)) return true;
  const uses = file.names.at(entry.binding)?.variable.occurrences ?? [];
  return uses.some(({ access, scope }) => access === "read" && frameOf(scope) === file.names.module);
}

/** The files that an import loads at once: the module, and those packages around it that the importer is not in. */
export function filesLoadedBy(file: SourceFile, entry: PythonImport): string[] {
  return file.filesOf(entry).flatMap((path) => withPackages(file.project, path, file.path));
}

export function withPackages({ modules }: Project, path: string, importer: string): string[] {
  const files = [path];
  for (let folder = parentOf(path); folder !== "" && !importer.startsWith(`${folder}/`); folder = parentOf(folder)) {
    const init = modules.at(folder)?.file;
    if (init?.startsWith(`${folder}/`) && init !== path) files.push(init);
  }
  return files;
}

/** These files and all that importing them imports. `skips` leaves out imports that are about to go. */
export function loadedWith(
  project: Project,
  paths: readonly string[],
  skips?: (entry: PythonImport) => boolean,
): Set<string> {
  const loaded = new Set(paths);
  for (const path of loaded) {
    const file = project.snapshot.tryDocument(path) && project.file(path);
    for (const entry of file?.imports.filter((each) => runsOnImport(each) && !skips?.(each)) ?? [])
      for (const next of file ? filesLoadedBy(file, entry) : []) loaded.add(next);
  }
  return loaded;
}
