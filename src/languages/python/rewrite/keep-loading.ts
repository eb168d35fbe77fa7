import { stemOf } from "../modules/modules.js";
import type { PythonImport } from "../modules/read-imports.js";
import type { SourceFile } from "../projects/project.js";
import type { ImportEditors } from "../rewrite/import-editor.js";
import { hasLoadEffect, loadedWith, withPackages } from "../semantics/effects/loading.js";
import { isTypeCheckingGuard, topLevelOf } from "../syntax/nodes.js";
import { moduleImportOf } from "./supply.js";

/** A module that does something on import must still be imported by those who did so. */
export function keepLoading(
  file: SourceFile,
  source: SourceFile,
  retired: ReadonlySet<PythonImport>,
  editors: ImportEditors,
  loaded: ReadonlySet<string>,
): void {
  const entries = file.imports.filter((entry) => retired.has(entry));
  const { project } = file;
  const isStillLoaded =
    loaded.has(source.path) ||
    file.imports.some((entry) => !retired.has(entry) && file.filesOf(entry).includes(source.path));
  const isLater = (entry: PythonImport): boolean =>
    file.imports.includes(entry) && entry.statement.start > (entries[0]?.statement.start ?? 0);
  const anyway = loadedWith(
    project,
    withPackages(project, file.path, ""),
    (entry) => retired.has(entry) || isLater(entry),
  );
  const mustLoad =
    !isStillLoaded &&
    entries.some((entry) => !isTypeCheckingGuard(topLevelOf(entry.statement))) &&
    [...loadedWith(project, withPackages(project, source.path, file.path))].some(
      (path) => !loaded.has(path) && !anyway.has(path) && hasLoadEffect(project, path),
    );
  if (mustLoad) keepImporting(file, source, retired, editors);
  else
    for (const entry of entries.filter((each) => file.boundModuleOf(each))) editors.of(file).change(entry, undefined);
}

/** Leaves an import of the module where the first of the retired ones stood. */
export function keepImporting(
  file: SourceFile,
  source: SourceFile,
  retired: ReadonlySet<PythonImport>,
  editors: ImportEditors,
): void {
  const entries = file.imports.filter((entry) => file.filesOf(entry).at(-1) === source.path);
  const [first] = entries;
  const isKept = (entry: PythonImport): boolean => !retired.has(entry) || file.boundModuleOf(entry) !== undefined;
  if (!first || entries.some((entry) => entry.statement === first.statement && isKept(entry))) return;
  const spelled = file.project.modules.nameOf(stemOf(source.path), file.moduleOf(first)?.root);
  editors.of(file).addAhead(first, moduleImportOf(file, first.module.startsWith(".") ? first.module : spelled));
}
