import { commentedSpanOf } from "../../../shared/syntactic/trivia.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { PythonImport } from "../../modules/read-imports.js";
import type { SourceFile } from "../../projects/project.js";
import type { Replacement } from "../../rewrite/layout.js";
import { respelled } from "../../rewrite/supply.js";
import { folderExpressionAt } from "../../semantics/scopes/own-folder.js";
import { pythonDescription } from "../../syntax/description.js";
import { respelledPathsOf } from "./mend-names-in-text.js";
import type { MovedCode } from "./moved-code.js";

/** The statements as they must read in `destination`, with their comments and some further edits. */
export function movedText(
  source: SourceFile,
  statements: readonly TreeNode[],
  destination: string,
  given: readonly Replacement[],
): Pieces {
  const variables = [...source.names.module.variables.values()].filter(
    (each) =>
      source.importsOf(each).length === 0 &&
      each.writes.some((write) => statements.some((moved) => contains(moved, write))),
  );
  // The code may spell its own dotted path, as where it compares a setting with that.
  const paths = respelledPathsOf(source, variables, destination).filter(({ path }) => path === source.path);
  return statements.flatMap((statement, index) => {
    const { start, end } = commentedSpanOf(pythonDescription, statement);
    const edits = [
      ...[...given, ...paths].filter((each) => contains({ start, end }, each)),
      ...placeEdits(source, statement, destination),
    ];
    const pieces: Pieces = [];
    let from = start;
    const copyUpTo = (to: number): void => {
      // Line by line, so that the text takes the line ends of its new file and can still be traced.
      for (const { 0: line, 1: text = "", index } of source.root.source
        .slice(from, to)
        .matchAll(/([^\r\n]*)(\r\n?|\n|$)/g))
        pieces.push({ text, origin: { path: source.path, offset: from + index } }, line === text ? "" : "\n");
    };
    for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
      copyUpTo(edit.start);
      pieces.push(edit.text);
      from = edit.end;
    }
    copyUpTo(end);
    const isTight = [statement, statements[index - 1]].every((each) => each?.is("expression_statement"));
    return [index === 0 ? "" : isTight ? "\n" : "\n\n\n", ...pieces];
  });
}

/** What depends on the file that code stands in: a relative import, and a folder that is found from `__file__`. */
function placeEdits(source: SourceFile, statement: TreeNode, destination: string): Replacement[] {
  const imports = statement.descendants("relative_import").flatMap((node) => {
    const entry = source.imports.find((each) => each.statement === node.parent);
    return entry ? { node, text: respelled(source, entry, destination).from ?? node.text } : [];
  });
  const folders = source.names
    .within(statement)
    .flatMap(({ name, node }) => (name === "__file__" && folderExpressionAt(source, node, destination)) || []);
  return [...imports, ...folders]
    .filter(({ node, text }) => text !== node.text)
    .map(({ node: { start, end }, text }) => ({ start, end, text }));
}

/**
 * Where code reaches its destination through an import, as in `rates.VAT`, the plain names that serve there.
 * Undefined if the import is still needed.
 */
export function plainNamesFor(
  code: MovedCode,
  entry: PythonImport,
  destination: SourceFile,
): Replacement[] | undefined {
  const { source } = code;
  if (source.filesOf(entry).at(-1) !== destination.path) return undefined;
  const variable = source.names.at(entry.binding)?.variable;
  const module = source.boundModuleOf(entry);
  const edits: Replacement[] = [];
  for (const use of variable ? code.usesInside(variable) : []) {
    const path = module && source.modulePathAt(use, module);
    const member = path && /^\.(\w+)/.exec(source.root.source.slice(path.end, path.end + 200));
    const text = path ? member?.[1] : entry.imported;
    if (!text || (path && path.module.file !== destination.path) || !destination.names.global(text)) return undefined;
    const end = path ? path.end + text.length + 1 : use.end;
    const isAssigned = source.root.covering({ start: use.start, end }).next?.text.match(/^[-+|]?=$/);
    if (isAssigned || source.names.resolve(use.scope, text).scope !== source.names.module) return undefined;
    if (text !== use.name || path) edits.push({ start: use.start, end, text });
  }
  return edits;
}
