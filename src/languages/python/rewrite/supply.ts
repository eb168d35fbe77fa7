import { MortiseError } from "../../../workspace/errors.js";
import { parentOf } from "../../../workspace/paths.js";
import { type Module, stemOf } from "../modules/modules.js";
import type { ImportSpec, PythonImport } from "../modules/read-imports.js";
import { isImportable } from "../projects/profile.js";
import type { Project, SourceFile } from "../projects/project.js";
import { areAlike } from "../semantics/scopes/alike.js";
import { originsOf } from "../semantics/scopes/origins.js";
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
  if (theirs.scope !== other.names.module) return false;
  if (ours.writes.length + theirs.writes.length === 0) return true;
  const [a, b] = [spelledOriginsOf(home, ours), spelledOriginsOf(other, theirs)];
  if (ours.writes.length > 0 && theirs.writes.length > 0 && a.every((origin) => b.includes(origin))) return true;
  // `import a.b` and `import a.c` bind the same name, and load different modules.
  if (home.importsOf(ours).some(({ from, alias }) => from === undefined && alias === undefined)) return false;
  const [had, has] = [originsOf(home, ours), originsOf(other, theirs)];
  const { project } = home;
  return (
    had.length > 0 &&
    had.length === has.length &&
    had.every((x) => has.some((y) => areAlike([project, x], [project, y])))
  );
}

/** An import of a module itself, as `from` would spell it, under a name that the file does not use. */
export function moduleImportOf(file: SourceFile, spelled: string): ImportSpec {
  const [, parent = "", last = ""] = /^(.*?)\.?(\w*)$/.exec(spelled) ?? [];
  const isRelative = spelled.startsWith(".") && last !== "";
  const imported = isRelative
    ? last
    : spelled.startsWith(".")
      ? file.project.modules.nameOf(file.moduleOf({ module: spelled })?.stem ?? "")
      : spelled;
  const bound = file.names.resolve(file.names.module, imported.replace(/\..*/, ""));
  const isPackage = !isRelative && file.importsOf(bound).some(({ from, alias }) => from === undefined && !alias);
  const alias = bound.occurrences.length === 0 || isPackage ? undefined : `_${imported.replaceAll(".", "_")}`;
  return { from: isRelative ? (/^\.*$/.test(parent) ? `${parent}.` : parent) : undefined, imported, alias };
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

/** The name by which a file should import a module, in the style of `model`'s imports. Refuses where there is none. */
export function spellModule(project: Project, module: Module, importer: string, model: SourceFile): string {
  return requireImportable(nameFor(project, module, importer, model), importer);
}

export function requireImportable(spelled: string, importer: string): string {
  if (isImportable(spelled)) return spelled;
  throw new MortiseError(
    "E_UNSAFE_REFACTORING",
    `${importer} would need an import, and Python cannot import a module called ${spelled}. Choose another destination, or rename that module first.`,
    { path: importer },
  );
}

function nameFor(project: Project, module: Module, importer: string, model: SourceFile): string {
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

function spelledOriginsOf(file: SourceFile, variable: Variable): string[] {
  const entries = file.importsOf(variable);
  if (entries.length === 0) return [`${stemOf(file.path)}:${variable.name}`];
  return entries.map(
    (entry) => `${file.moduleOf(entry)?.stem ?? entry.module}:${entry.from === undefined ? "" : entry.imported}`,
  );
}
