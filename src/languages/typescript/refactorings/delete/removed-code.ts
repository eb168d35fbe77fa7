import * as ts from "typescript/ast";
import { nounFor } from "../../../../model/declaration.js";
import type { FileSymbol } from "../../../../model/file-symbols.js";
import { declarationOf, type Target } from "../../../../model/target.js";
import { refusal } from "../../../../plan/refusal.js";
import type { Context } from "../../../api/language.js";
import { symbolsOf } from "../../../api/symbols.js";
import { FileUnits } from "../../dead-code/units.js";
import { completionsOf } from "../../modules/completions.js";
import { commonJsExportsOf } from "../../modules/export-entries.js";
import { topLevelStatementOf } from "../../modules/import-bindings.js";
import type { LinkedFile } from "../../modules/resolution.js";
import { isStatementList } from "../../scopes/nesting.js";
import { variableOf } from "../../scopes/variables.js";
import { declaringNodeOf, overloadsBefore } from "../../syntax/declarations.js";
import { nameChildOf } from "../../syntax/nodes.js";

/** What goes when a symbol is deleted. */
export interface RemovedCode {
  file: LinkedFile;
  symbol: FileSymbol;
  /** Its declarations, the symbol's own first. */
  declarations: ts.Node[];
  /** Those, their overloads, and what does nothing but add to it or export it. */
  nodes: ts.Node[];
  /** What other files know it as. */
  exportedNames: string[];
}

/** A name means every declaration that shares it, such as a getter and its setter. A position means only one. */
export async function removedWith(context: Context, file: LinkedFile, target: Target): Promise<RemovedCode> {
  const symbol = declarationOf(target);
  const declaringNode = (each: FileSymbol): ts.Node => declaringNodeOf(file.sourceFile, each);
  const namesakes = (await symbolsOf(context, symbol.path))
    .withQualifiedName(symbol.qualifiedName)
    .filter((other) => other.nodeId !== symbol.nodeId && other.mergeKey === symbol.mergeKey)
    .filter((other) => containerOf(declaringNode(other)) === containerOf(declaringNode(symbol)));
  const symbols = [symbol, ...(target.resolvedVia === "symbolName" ? namesakes : [])];
  const declarations = symbols.map(declaringNode);
  const own = declarations.flatMap((node) => [
    ...overloadsBefore(node),
    removableNodeOf(context, symbol, node),
    ...keysReadBy(node),
  ]);

  const name = nameChildOf(declarations[0] as ts.Node);
  const isLastOfName = symbols.length > namesakes.length;
  const variable = isLastOfName && name ? variableOf(name) : undefined;
  const exporters = (variable?.uses ?? []).flatMap(({ node }) => exporterOf(node) ?? []);
  const nodes = [...own, ...completionsOf(variable), ...exporters];
  const isRemoved = (node: ts.Node): boolean => nodes.includes(node) || declarations.includes(node);
  // A CommonJS file that reads its own exports has no units for them.
  const exports = [...new FileUnits(file.path, file.sourceFile).exports]
    .flatMap(([exported, units]) => units.map(({ node }): [string, ts.Node] => [exported, node]))
    .concat(file.sourceFile.statements.flatMap(commonJsExportsOf));
  const exportedNames = [
    ...new Set(exports.filter(([, node]) => isLastOfName && isRemoved(node)).map(([exported]) => exported)),
  ];
  return { file, symbol, declarations, nodes, exportedNames };
}

/** In `const { a, b } = { a: 1, b: 2 }` the compiler allows no key that the pattern lacks. */
function keysReadBy(element: ts.Node): ts.Node[] {
  const holder = element.parent.parent;
  if (!ts.isBindingElement(element) || !ts.isVariableDeclaration(holder) || holder.type) return [];
  const key = (element.propertyName ?? element.name)?.getText();
  const { initializer } = holder;
  const properties = initializer && ts.isObjectLiteralExpression(initializer) ? initializer.properties : [];
  return properties.filter((property) => nameChildOf(property)?.getText() === key);
}

function containerOf(declaration: ts.Node): ts.Node {
  return ts.isVariableDeclaration(declaration) ? declaration.parent.parent.parent : declaration.parent;
}

function removableNodeOf(context: Context, symbol: FileSymbol, node: ts.Node): ts.Node {
  const { parent } = node;
  if (ts.isBinaryExpression(node)) return parent;
  if (ts.isBindingElement(node) && ts.isObjectBindingPattern(parent) && ts.isVariableDeclaration(parent.parent)) {
    if (parent.elements.length > 1) return node;
    return removableNodeOf(context, symbol, parent.parent);
  }
  if (ts.isVariableDeclaration(node) && ts.isVariableStatement(parent.parent)) return node;
  const isMember = ts.isClassOrTypeElement(node) || ts.isObjectLiteralElement(node) || ts.isEnumMember(node);
  const isWritten = !(node.flags & (ts.NodeFlags.JSDoc | ts.NodeFlags.Reparsed));
  if (isWritten && (isMember || ts.isExportSpecifier(node) || (ts.isStatement(node) && isStatementList(parent))))
    return node;
  throw refusal(context.snapshot, {
    name: "E_UNSAFE_REFACTORING",
    problem: `The ${nounFor(symbol)} ${symbol.name} is part of a signature, a pattern, a loop or a comment, so it cannot go on its own.`,
    remedy: "Change the code around it with replace_method_plan or text_edit_plan.",
    places: [{ path: symbol.path, offset: symbol.nameSpan.start, reason: "it is declared here" }],
  });
}

/** The `a` of `export { a }` or `module.exports = { a }`, or all of `export default a` or `exports.a = a`. */
function exporterOf(use: ts.Node): ts.Node | undefined {
  const { parent } = use;
  if (ts.isExportSpecifier(parent) || (ts.isExportAssignment(parent) && !parent.isExportEquals)) return parent;
  const exporters = commonJsExportsOf(topLevelStatementOf(use)).map(([, node]) => node);
  const holder = ts.isBinaryExpression(parent) ? parent.parent : parent;
  return exporters.includes(holder) ? holder : undefined;
}
