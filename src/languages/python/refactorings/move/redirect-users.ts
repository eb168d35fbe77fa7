import type { DraftContext } from "../../../api/language.js";
import { stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import type { SourceFile } from "../../projects/project.js";
import type { ImportEditors } from "../../rewrite/import-editor.js";
import { keepImporting, keepLoading } from "../../rewrite/keep-loading.js";
import { moduleImportOf, requireImportable, spellModule } from "../../rewrite/supply.js";
import { hasLoadEffect, importersOf } from "../../semantics/effects/loading.js";
import { type OutsideUse, outsideUsesOf } from "../../semantics/uses/users.js";
import type { Layout } from "./layout.js";
import type { Move } from "./moved-code.js";

/** Has every other file take the moved names from their new module. `loaded` is what importing that one imports. */
export function redirectUsers(
  context: DraftContext,
  { code, destination, keepsNames }: Move,
  { inPlace, deletes }: Layout,
  editors: ImportEditors,
  loaded: ReadonlySet<string>,
): void {
  const { source } = code;
  const variables = deletes
    ? [...source.names.module.variables.values()].filter(({ name, writes }) => writes.length > 0 && name !== "__all__")
    : code.variables;
  const uses = variables
    .flatMap(({ name }) => outsideUsesOf(source, name).map((use) => ({ use, name })))
    .filter(({ use }) => !keepsNames || use.file.path === destination);
  const retired = new Set<PythonImport>();
  for (const { use, name } of uses) {
    const { file, entry } = use;
    const editor = editors.of(file);
    if (file.path === destination) {
      if (use.by === "attribute") context.draft.changes.replace(file.span(use.span), name);
      if (use.by === "import" && entry.alias !== undefined && entry.alias !== name)
        respellAlias(context, file, entry, name);
      if (use.by === "import") editor.change(entry, undefined);
    } else {
      const from = spellFor(use, destination, source);
      if (use.by === "import") editor.change(entry, { ...entry, from });
      else if (use.by === "star") editor.addBeside(entry, { from, imported: name, alias: undefined });
      else redirectAttribute(context, use, name, from, editors);
    }
    const others =
      use.by === "attribute"
        ? file.names.at(entry.binding)?.variable.occurrences.filter(({ access }) => access === "read")
        : undefined;
    const isSpent = others?.every((each) =>
      uses.some((other) => other.use.by === "attribute" && other.use.head === each),
    );
    if (use.by === "import" || (isSpent && outsideUsesOf(file, entry.name ?? "").length === 0)) retired.add(entry);
  }
  const users = new Set(uses.map(({ use }) => use.file));
  for (const file of deletes ? importersOf(source) : users) {
    if (deletes) dropImports(file, source, destination, retired, editors);
    else if (inPlace && file.path !== destination) keepImporting(file, source, retired, editors);
    else keepLoading(file, source, retired, editors, loaded);
  }
}

/** The imports of a module that goes. One that is there for its effect, or hands the module on, gets the new one. */
function dropImports(
  file: SourceFile,
  source: SourceFile,
  destination: string,
  retired: ReadonlySet<PythonImport>,
  editors: ImportEditors,
): void {
  const editor = editors.of(file);
  for (const entry of file.imports.filter((each) => file.filesOf(each).at(-1) === source.path)) {
    const isModule = file.boundModuleOf(entry) !== undefined;
    if (!isModule && entry.imported !== "*") continue;
    const uses = file.names.at(entry.binding)?.variable.occurrences.filter(({ access }) => access === "read") ?? [];
    const from = spellFor({ file, entry }, destination, source);
    const isNamed = uses.length + outsideUsesOf(file, entry.name ?? "").length > 0;
    if (retired.has(entry) && uses.length > 0) editor.change(entry, undefined);
    else if (file.path === destination && !isNamed) editor.change(entry, undefined);
    else if (!isModule && !hasLoadEffect(file.project, source.path)) editor.change(entry, undefined);
    else {
      const spec = moduleImportOf(file, from);
      const isDotted = entry.from === undefined && !entry.alias && entry.imported.includes(".");
      editor.change(entry, isNamed && !isDotted ? { ...spec, alias: entry.name } : spec);
    }
  }
}

/** `till.change(9)` becomes `coins.change(9)`, since a name that is taken from its module may clash or go stale. */
function redirectAttribute(
  { draft }: DraftContext,
  use: OutsideUse & { by: "attribute" },
  name: string,
  from: string,
  editors: ImportEditors,
): void {
  const { file, entry, head } = use;
  const [, parent = "", last = ""] = /^(.*?)\.?(\w*)$/.exec(from) ?? [];
  const isDotted = entry.from === undefined && entry.alias === undefined && !from.startsWith(".");
  const spec =
    isDotted || !from.includes(".")
      ? { from: undefined, imported: from }
      : { from: /^\.*$/.test(parent) ? `${parent}.` : parent, imported: last };
  const bound = spec.imported.replace(/\..*/, "");
  const holders = file.importsOf(file.names.resolve(head.scope, bound));
  const isBoundAlready = holders.some(
    (each) =>
      each.alias === undefined && each.from === spec.from && (spec.from === undefined || each.imported === last),
  );
  const alias =
    isBoundAlready ||
    (spec.from === undefined && holders.some((each) => each.from === undefined && !each.alias)) ||
    file.isFree(bound, [head])
      ? undefined
      : `${last}_module`;
  if (last === "") editors.of(file).addBeside(entry, { from, imported: name, alias: undefined });
  else if (!holders.some((each) => each.imported === spec.imported && isBoundAlready))
    editors.of(file).addBeside(entry, { ...spec, alias });
  draft.changes.replace(file.span(use.span), last === "" ? name : `${alias ?? spec.imported}.${name}`);
}

function respellAlias({ draft }: DraftContext, file: SourceFile, { binding }: PythonImport, name: string): void {
  for (const each of file.names.at(binding)?.variable.occurrences ?? [])
    if (each.node !== binding) draft.changes.replace(file.span(each), name);
}

function spellFor(
  { file, entry }: Pick<OutsideUse, "file" | "entry">,
  destination: string,
  source: SourceFile,
): string {
  const { modules } = file.project;
  const stem = stemOf(destination);
  const relative = entry.module.startsWith(".") ? modules.relativeNameOf(stem, file.path) : undefined;
  const root = file.moduleOf(entry)?.root;
  const spelled =
    relative ??
    (root === undefined
      ? spellModule(file.project, { stem, file: destination }, file.path, source)
      : modules.nameOf(stem, root));
  return requireImportable(spelled, file.path);
}
