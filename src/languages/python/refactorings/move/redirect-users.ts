import type { DraftContext } from "../../../api/language.js";
import { stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import type { SourceFile } from "../../projects/project.js";
import type { ImportEditors } from "../../rewrite/import-editor.js";
import { keepLoading } from "../../rewrite/keep-loading.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { spellModule } from "../../rewrite/supply.js";
import { runsOnImport } from "../../semantics/effects/loading.js";
import { type OutsideUse, outsideUsesOf } from "../../semantics/uses/users.js";
import type { MovedCode } from "./moved-code.js";

/** Has every other file take the moved names from their new module. `loaded` is what importing that one imports. */
export function redirectUsers(
  context: DraftContext,
  code: MovedCode,
  destination: string,
  editors: ImportEditors,
  loaded: ReadonlySet<string>,
): void {
  const { source } = code;
  const uses = code.variables.flatMap(({ name }) => outsideUsesOf(source, name).map((use) => ({ use, name })));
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
      if (loaded.has(file.path) && runsOnImport(entry) && !file.path.endsWith("__init__.py"))
        objectAsUnsafe(
          context,
          `${file.path} and ${destination} would import each other.`,
          "Choose another destination, or move what they share too.",
          file.cite(entry.node, "this import would close the cycle"),
        );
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
  for (const file of new Set(uses.map(({ use }) => use.file))) keepLoading(file, source, retired, editors, loaded);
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
  const alias = isBoundAlready || file.isFree(bound, [head]) ? undefined : `${last}_module`;
  if (last === "") editors.of(file).addBeside(entry, { from, imported: name, alias: undefined });
  else if (!holders.some((each) => each.imported === spec.imported && isBoundAlready))
    editors.of(file).addBeside(entry, { ...spec, alias });
  draft.changes.replace(file.span(use.span), last === "" ? name : `${alias ?? spec.imported}.${name}`);
}

function respellAlias({ draft }: DraftContext, file: SourceFile, { binding }: PythonImport, name: string): void {
  for (const each of file.names.at(binding)?.variable.occurrences ?? [])
    if (each.node !== binding) draft.changes.replace(file.span(each), name);
}

function spellFor({ file, entry }: OutsideUse, destination: string, source: SourceFile): string {
  const { modules } = file.project;
  const stem = stemOf(destination);
  const relative = entry.module.startsWith(".") ? modules.relativeNameOf(stem, file.path) : undefined;
  const root = file.moduleOf(entry)?.root;
  return (
    relative ??
    (root === undefined
      ? spellModule(file.project, { stem, file: destination }, file.path, source)
      : modules.nameOf(stem, root))
  );
}
