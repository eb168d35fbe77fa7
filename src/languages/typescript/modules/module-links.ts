import * as ts from "typescript/ast";
import { bindingsOfStatement } from "../modules/import-bindings.js";
import type { ResolvedReference } from "../modules/resolution.js";
import { isCallee, withWrappers } from "../scopes/access.js";
import { variableOf } from "../scopes/variables.js";
import { isQuoted } from "../syntax/nodes.js";

/** Stands for every export, where a module is handed on or indexed as a whole. */
export const WHOLE_MODULE = "*";

/** An export that one file takes from another, and the node that asks for it. */
export interface Taking {
  name: string;
  node: ts.Node;
}

/** `export * from "x"`, which takes nothing itself and passes on whatever is asked of it. */
export function isStarExport({ node }: ResolvedReference): boolean {
  return ts.isExportDeclaration(node) && !node.exportClause;
}

export function takingsOf({ kind, node }: ResolvedReference): Taking[] {
  const whole = [{ name: WHOLE_MODULE, node }];
  if (ts.isExportDeclaration(node)) {
    const clause = node.exportClause;
    if (!clause || !ts.isNamedExports(clause)) return clause ? whole : [];
    return clause.elements.map((each) => ({ name: (each.propertyName ?? each.name).text, node: each }));
  }
  if (ts.isImportDeclaration(node) || ts.isImportEqualsDeclaration(node)) {
    if (ts.isImportEqualsDeclaration(node) && node.getModifiers()?.length) return whole;
    return bindingsOfStatement(node).flatMap(({ imported, name }) =>
      imported === "*" || imported === "=" ? takenThrough(name) : [{ name: imported, node: name }],
    );
  }
  if (ts.isImportTypeNode(node) && node.qualifier)
    return [{ name: node.qualifier.getText().split(".")[0] ?? "", node }];
  if (kind === "require") return takenFrom(node);
  if (kind === "dynamic-import") return takenFromPromise(node);
  return kind === "mock" && !/Actual|Mock(FromModule)?\b/.test(node.getText().split("(")[0] ?? "") ? [] : whole;
}

export function takenFromPromise(call: ts.Node): Taking[] {
  const { parent } = withWrappers(call);
  if (ts.isAwaitExpression(parent)) return takenFrom(parent);
  if (ts.isExpressionStatement(parent) || ts.isVoidExpression(parent)) return [];
  const isThen = ts.isPropertyAccessExpression(parent) && parent.name.text === "then";
  const callback = isThen && ts.isCallExpression(parent.parent) ? parent.parent.arguments[0] : undefined;
  if (!callback || !ts.isArrowFunction(callback)) return [{ name: WHOLE_MODULE, node: call }];
  return callback.parameters[0] ? takenThrough(callback.parameters[0].name) : [];
}

/** What is read from the object that an expression gives. */
export function takenFrom(expression: ts.Node): Taking[] {
  const node = withWrappers(expression);
  const { parent } = node;
  if (ts.isPropertyAccessExpression(parent)) return [{ name: parent.name.text, node: parent.name }];
  if (ts.isQualifiedName(parent)) return [{ name: parent.right.text, node: parent.right }];
  if (ts.isElementAccessExpression(parent) && isQuoted(parent.argumentExpression))
    return [{ name: parent.argumentExpression.text, node: parent.argumentExpression }];
  if (ts.isExpressionStatement(parent)) return [];
  const isHeld = ts.isVariableDeclaration(parent) && !(ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export);
  const isAlias = ts.isIdentifier(expression) && ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name);
  return isHeld && !isAlias && !isCallee(node) ? takenThrough(parent.name) : [{ name: WHOLE_MODULE, node }];
}

/** What is read from the object that a name or pattern receives. */
function takenThrough(binding: ts.Node): Taking[] {
  if (ts.isIdentifier(binding)) return (variableOf(binding)?.uses ?? []).flatMap(({ node }) => takenFrom(node));
  if (!ts.isObjectBindingPattern(binding)) return [{ name: WHOLE_MODULE, node: binding }];
  return binding.elements.map((element) => {
    const key = element.propertyName ?? element.name;
    const isPlain = key && !element.dotDotDotToken && (ts.isIdentifier(key) || isQuoted(key));
    return { name: isPlain ? key.text : WHOLE_MODULE, node: element };
  });
}
