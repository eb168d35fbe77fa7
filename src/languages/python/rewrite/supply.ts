import { parentOf } from "../../../workspace/paths.js";
import { type Module, stemOf } from "../modules/modules.js";
import type { ImportSpec, PythonImport } from "../modules/read-imports.js";
import type { Project, SourceFile } from "../projects/project.js";
import type { Variable } from "../syntax/names.js";
import { isTypeCheckingGuard, topLevelOf } from "../syntax/nodes.js";

// How code that goes from one module to another gets the names that it needs there.

/** The imports that give `importer` what a variable of the module `home` means. Empty for a built-in. */
export function importFor(home: SourceFile, variable: Variable, importer: string): ImportSpec[] {
  const entries = plainImportsOf(home, variable);
  if (entries.length > 0) return entries.map((entry) => respelled(home, entry, importer));
  if (variable.writes.length === 0) return [];
  return [
    {
      from: spellModule(home.project, { stem: stemOf(home.path), file: home.path }, importer, home),
      imported: variable.name,
      alias: undefined,
    },
  ];
}

/** The imports that bind a variable, if nothing else does and no condition but TYPE_CHECKING picks among them. */
export function plainImportsOf(home: SourceFile, variable: Variable): PythonImport[] {
  const entries = home.importsOf(variable);
  const isPlain = ({ statement }: PythonImport): boolean =>
    statement.parent === home.root ||
    (isTypeCheckingGuard(topLevelOf(statement)) && topLevelOf(statement).parts.length === 2);
  return entries.length === variable.writes.length && entries.every(isPlain) ? entries : [];
}

/** Whether `theirs`, in another file, already means what `ours` means at home. */
export function providesAlready(home: SourceFile, ours: Variable, other: SourceFile, theirs: Variable): boolean {
  if (ours.writes.length === 0 || theirs.writes.length === 0) return ours.writes.length === theirs.writes.length;
  const [a, b] = [originsOf(home, ours), originsOf(other, theirs)];
  return theirs.scope === other.names.module && a.every((origin) => b.includes(origin));
}

/** The same import as another file must spell it. */
export function respelled(home: SourceFile, entry: PythonImport, importer: string): ImportSpec {
  const { from, imported, alias } = entry;
  const module = from?.startsWith(".") ? home.moduleOf(entry) : undefined;
  const { modules } = home.project;
  return {
    from: module ? (modules.relativeNameOf(module.stem, importer) ?? modules.nameOf(module.stem)) : from,
    imported,
    alias,
  };
}

/** The name by which a file should import a module, in the style of `model`'s imports. */
export function spellModule(project: Project, module: Module, importer: string, model: SourceFile): string {
  const { modules, snapshot } = project;
  const imports = [...(snapshot.isFile(importer) ? [project.file(importer)] : []), model].flatMap((file) =>
    file.imports.map((entry) => ({ entry, module: file.moduleOf(entry) })),
  );
  const own = imports.filter((each) => each.module !== undefined);
  const relative = own[0]?.entry.module.startsWith(".") ? modules.relativeNameOf(module.stem, importer) : undefined;
  if (relative) return relative;
  const known = own.find((each) => each.module?.root !== undefined)?.module?.root;
  // Scripts in a folder that is no package import each other by their bare names.
  const folder = parentOf(importer);
  const isScriptFolder =
    !modules.at(folder)?.file &&
    !project
      .mentioning(`${modules.nameOf(folder)}.`)
      .some((file) => file.imports.some((entry) => entry.module.startsWith(`${modules.nameOf(folder)}.`)));
  return modules.nameOf(module.stem, module.root ?? known ?? (isScriptFolder ? folder : undefined));
}

function originsOf(file: SourceFile, variable: Variable): string[] {
  const entries = file.importsOf(variable);
  if (entries.length === 0) return [`${stemOf(file.path)}:${variable.name}`];
  return entries.map(
    (entry) => `${file.moduleOf(entry)?.stem ?? entry.module}:${entry.from === undefined ? "" : entry.imported}`,
  );
}
