import { findWord } from "../../../workspace/mentions.js";
import { endOfLineComment } from "../../shared/syntactic/trivia.js";
import type { ImportRules, ImportSite } from "../../shared/syntactic/usage/rules.js";
import { isPackageFile, isTestFile } from "../modules/modules.js";
import type { PythonImport } from "../modules/read-imports.js";
import { isStandardModule } from "../modules/standard-library.js";
import { readableOf } from "../projects/installed.js";
import { projectOf, type SourceFile } from "../projects/project.js";
import { CallReader, stepsIn } from "../semantics/effects/load-calls.js";
import { filesLoadedBy, hasLoadEffect, loadedWith, runsOnImport } from "../semantics/effects/loading.js";
import { gapsOfImport } from "../semantics/uses/gaps.js";
import { spelledUsesOf } from "../semantics/uses/spelled-uses.js";
import { outsideUsesOf } from "../semantics/uses/users.js";
import { exportEntriesOf, isMainGuard, listedExports } from "../syntax/nodes.js";

/** Modules of the library that are imported for what that does. */
const ACTIVE_MODULES = /^(readline|rlcompleter|site|this|antigravity|encodings)\b/;

export const pythonImports: ImportRules<PythonImport> = {
  read: (snapshot, path) => fileOf({ snapshot, path }).imports,

  filesOf(site) {
    const file = fileOf(site);
    const module = file.submoduleOf(site.entry) ?? file.moduleOf(site.entry);
    // A package without its `__init__.py` can still be imported, while any module is left in it.
    if (module && site.entry.from === undefined && (!module.file || isPackageFile(module.file)))
      return module.file && usesOf(site).length > 0
        ? [module.file]
        : file.project.sources.filter((path) => path.startsWith(`${module.stem}/`));
    return module?.file ? [module.file] : [];
  },

  usesOf,

  isWanted(site) {
    const { entry } = site;
    const file = fileOf(site);
    const { name = "", from, imported, alias } = entry;
    if (from === "__future__" || alias === imported || isMarkedToStay(entry)) return true;
    if (file.names.at(entry.binding)?.variable.scope !== file.names.module)
      return file.names.scopeAt(entry.node).kind === "class";
    const isPackageApi =
      isPackageFile(file.path) &&
      !listedExports(file.root) &&
      !name.startsWith("_") &&
      (file.moduleOf(entry) !== undefined || !isStandardModule(entry.module));
    return (
      isPackageApi ||
      exportEntriesOf(file.root, name).length + outsideUsesOf(file, name).length + spelledUsesOf(file, name).length > 0
    );
  },

  async doubtAbout(site, context) {
    const { entry, path } = site;
    const file = fileOf(site);
    if (entry.statement.parent?.fills("try_statement", "body"))
      return "the code may be testing whether it can be imported";
    if (file.isBroken) return "the file does not parse";
    if (ACTIVE_MODULES.test(entry.module)) return "importing it has an effect";
    if (
      isTestFile(path) &&
      file.names.occurrences.some((each) => each.name === entry.name && each.node.closest("parameters"))
    )
      return "a test asks for a fixture of that name";
    if (file.names.module.variables.has("eval") || file.names.module.variables.has("globals"))
      return "the file looks names up in text";
    if (loadsUsedSubmodule(file, entry)) return "it loads a submodule that the file reaches through its package";
    const reacher = fileReachingSubmodule(file, entry);
    if (reacher) return `it loads a submodule that ${reacher.path} reaches through its package`;
    if (loadsRegisteringSubmodule(file, entry)) return "it loads a module of a library that registers something";
    const active = activeModuleOf(file, entry);
    if (active) return `${active} does something when it is imported`;
    const [gap] = entry.binding ? await gapsOfImport(context, file, entry.binding) : [];
    return gap && `${gap.path} may take it from this module by its name`;
  },

  sortKeyOf({ from, module }) {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    const rank = from === "__future__" ? 0 : from === undefined ? 1 : dots === 0 ? 2 : 9 - Math.min(dots, 6);
    return `${rank}${module.toLowerCase()}`;
  },

  holdsItsPlace(site) {
    const { entry, path } = site;
    const file = fileOf(site);
    const loaded = loadedWith(file.project, filesLoadedBy(file, entry));
    const isRebound = file.imports.some(
      (other) =>
        other !== entry &&
        other.name === entry.name &&
        (other.from ?? entry.from ?? other.alias ?? entry.alias) !== undefined &&
        other.statement.parent === entry.statement.parent,
    );
    const isForItsEffect =
      entry.from === undefined && !isStandardModule(entry.module) && !file.moduleOf(entry) && usesOf(site).length === 0;
    const isInCycle = loaded.has(path);
    return (
      entry.imported === "*" ||
      isRebound ||
      isForItsEffect ||
      isInCycle ||
      isMarkedToStay(entry, /isort: ?skip/) ||
      [...loaded].some((each) => hasLoadEffect(file.project, each))
    );
  },
};

function fileOf({ snapshot, path }: Pick<ImportSite, "snapshot" | "path">): SourceFile {
  return projectOf(snapshot).file(path);
}

function usesOf(site: ImportSite<PythonImport>): number[] {
  const { names, root } = fileOf(site);
  const variable = names.at(site.entry.binding)?.variable;
  if (!variable) return [];
  // An annotation in a class may be read after the class has bound the same name.
  const uses = names.occurrences.filter(
    (each) =>
      each.name === variable.name &&
      each.access !== "write" &&
      (each.variable === variable || (each.variable.scope.kind === "class" && each.access === "read")),
  );
  const inProse = findWord(root.source, variable.name).filter((offset) =>
    /(#\s*type:|^\s*(>>>|\.\.\.) )/.test(root.source.slice(root.source.lastIndexOf("\n", offset) + 1, offset)),
  );
  return [...uses.map(({ start }) => start), ...inProse];
}

/** `import xml.etree.ElementTree`, where the file says `markup.etree` after `import xml as markup`. */
function loadsUsedSubmodule(file: SourceFile, entry: PythonImport): boolean {
  const [top, below] = submoduleNameOf(entry).split(".");
  const isPackageBound = (other: PythonImport): boolean =>
    other !== entry && other.from === undefined && other.imported.split(".")[0] === top;
  return file.imports
    .filter(isPackageBound)
    .some((other) => below !== undefined && findWord(file.root.source, `${other.name}.${below}`).length > 0);
}

/** A file that says `shop.till` after only `import shop`, and so counts on an import elsewhere. */
function fileReachingSubmodule(file: SourceFile, entry: PythonImport): SourceFile | undefined {
  const parts = submoduleNameOf(entry).split(".");
  const dotted = parts.slice(0, 2).join(".");
  const isOurs = file.moduleOf({ module: dotted })?.file !== undefined;
  const isModule = isOurs || (parts.length > (entry.from === undefined ? 1 : 2) && dotted !== "os.path");
  if (parts.length < 2 || !isModule || !runsOnImport(entry)) return undefined;
  const loadsIt = (other: SourceFile): boolean =>
    other.imports.some((each) => `${submoduleNameOf(each)}.`.startsWith(`${dotted}.`));
  return file.project
    .holding(`${dotted}.`)
    .find(
      (other) =>
        !loadsIt(other) &&
        other.imports.some((each) => each.from === undefined && each.name === parts[0]) &&
        other.root.descendants("attribute").some(({ text }) => text === dotted),
    );
}

/** A plug-in such as `PIL.JpegImagePlugin`. Importing a package, or a name from a module, is seldom done for that. */
function loadsRegisteringSubmodule(file: SourceFile, entry: PythonImport): boolean {
  const dotted = submoduleNameOf(entry);
  if (!dotted.includes(".") || file.moduleOf(entry) || isStandardModule(dotted)) return false;
  const module = readableOf(file).resolve(dotted);
  // `import a.b` binds only `a`, so where `a.b` cannot be read it is likely there for its effect.
  if (!module) return entry.from === undefined && entry.alias === undefined;
  const reader = new CallReader();
  for (const statement of module.root.parts.filter((each) => !isMainGuard(each)))
    for (const step of stepsIn(statement).filter((each) => each.is("decorator", "class_definition", "call")))
      if (!reader.acts && !step.text.startsWith("__all__")) reader.readStep({ module }, step);
  return reader.acts;
}

function submoduleNameOf({ from, imported }: PythonImport): string {
  return from === undefined ? imported : `${from.endsWith(".") ? from : `${from}.`}${imported}`;
}

function isMarkedToStay(
  { node, statement }: PythonImport,
  mark = /noqa(?!:)|F401|unused-?import|reportUnusedImport/i,
): boolean {
  const { root, source } = node;
  const restOfLine = (offset: number): string => /.*/.exec(source.slice(offset, offset + 400))?.[0] ?? "";
  return [
    restOfLine(node.end),
    restOfLine(statement.start),
    source.slice(statement.end, endOfLineComment(root, statement.end)),
  ].some((text) => mark.test(text.replace(/^[^#]*/, "")));
}

/** A module with an effect that only this import, or others that are unused too, would load. */
function activeModuleOf(file: SourceFile, entry: PythonImport): string | undefined {
  const active = [...loadedWith(file.project, filesLoadedBy(file, entry))].filter(
    (path) => path !== file.path && hasLoadEffect(file.project, path),
  );
  if (active.length === 0) return undefined;
  const { snapshot } = file.project;
  const staying = file.imports.filter(
    (other) =>
      runsOnImport(other) &&
      other.statement.start <= entry.statement.start &&
      other !== entry &&
      usesOf({ snapshot, path: file.path, entry: other }).length > 0,
  );
  const loadedAnyway = loadedWith(
    file.project,
    staying.flatMap((other) => filesLoadedBy(file, other)),
  );
  return active.find((path) => !loadedAnyway.has(path));
}
