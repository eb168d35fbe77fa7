import { stemOf } from "../modules/modules.js";
import type { PythonImport } from "../modules/read-imports.js";
import type { SourceFile } from "../projects/project.js";
import type { ImportEditors } from "../rewrite/import-editor.js";
import { hasLoadEffect, loadedWith, withPackages } from "../semantics/effects/loading.js";

/** A module that does something on import must still be imported by those who did so. */
export function keepLoading(
  file: SourceFile,
  source: SourceFile,
  retired: ReadonlySet<PythonImport>,
  editors: ImportEditors,
  loaded: ReadonlySet<string>,
): void {
  const entries = file.imports.filter((entry) => retired.has(entry));
  const isStillLoaded =
    loaded.has(source.path) ||
    file.imports.some((entry) => !retired.has(entry) && file.filesOf(entry).includes(source.path));
  const mustLoad =
    !isStillLoaded &&
    [...loadedWith(file.project, withPackages(file.project, source.path, file.path))].some(
      (path) => !loaded.has(path) && path !== file.path && hasLoadEffect(file.project, path),
    );
  const ofModule = entries.filter((entry) => file.boundModuleOf(entry));
  if (!mustLoad) for (const entry of ofModule) editors.of(file).change(entry, undefined);
  else if (entries[0] && ofModule.length === 0) {
    const imported = file.project.modules.nameOf(stemOf(source.path), file.moduleOf(entries[0])?.root);
    editors.of(file).addBeside(entries[0], {
      from: undefined,
      imported,
      alias: file.isFree(imported.replace(/\..*/, "")) ? undefined : `_${imported.replaceAll(".", "_")}`,
    });
  }
}
