import * as ts from "typescript/ast";
import type { Declaration } from "../../../model/declaration.js";
import type { Span } from "../../../workspace/text-file.js";
import { hasModifier, nameChildOf, nameSpanOf, spanOf } from "../syntax/nodes.js";

export type Named = Pick<Declaration, "name" | "nameSpan" | "owner">;

/** What the outline calls a declaration. Undefined where it names nothing of its own. */
export function nameOf(node: ts.Node): Named | undefined {
  if (ts.isBinaryExpression(node) && ts.isPropertyAccessExpression(node.left)) {
    const { expression, name } = node.left;
    const owner = /^(?!(?:this|exports)$)([\w$]+)(?:\.prototype)?$/.exec(expression.getText())?.[1];
    return { name: name.text, nameSpan: spanOf(name), ...(owner && { owner }) };
  }
  const name = nameChildOf(node);
  if (!name) return unnamed(node);
  if (ts.isBindingPattern(name) || name.pos === name.end || repeatsVariableName(node, name)) return undefined;
  if (ts.isExportSpecifier(node) && !node.propertyName && !(node.parent.parent as ts.ExportDeclaration).moduleSpecifier)
    return undefined;
  const nameSpan = nameSpanOf(name);
  const text = node.getSourceFile().text.slice(nameSpan.start, nameSpan.end);
  return text === "this" ? undefined : { name: text, nameSpan };
}

/** Where a declaration is named. One without a name goes by its first word or bracket. */
export function declaredNameSpan(node: ts.Node): Span {
  const name = nameChildOf(ts.isBinaryExpression(node) ? node.left : node);
  if (name) return nameSpanOf(name);
  const start = node.getStart();
  const word = /^\w*/.exec(node.getSourceFile().text.slice(start, start + 20))?.[0];
  return unnamed(node)?.nameSpan ?? { start, end: start + (word?.length || 1) };
}

/** A constructor, and a default export without a name, go by their keyword. */
function unnamed(node: ts.Node): Named | undefined {
  const isDefault =
    (ts.isExportAssignment(node) && !node.isExportEquals) ||
    ((ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) &&
      hasModifier(node, ts.SyntaxKind.DefaultKeyword));
  if (!isDefault && !ts.isConstructorDeclaration(node)) return undefined;
  const name = isDefault ? "default" : "constructor";
  const start = node.getSourceFile().text.indexOf(name, node.getStart());
  return { name, nameSpan: { start, end: start + name.length } };
}

/** In `const run = function run() {}` the inner name adds nothing. */
function repeatsVariableName(node: ts.Node, name: ts.Node): boolean {
  const outer = ts.isBinaryExpression(node.parent) ? nameChildOf(node.parent.left) : nameChildOf(node.parent);
  return (ts.isFunctionExpression(node) || ts.isClassExpression(node)) && outer?.getText() === name.getText();
}
