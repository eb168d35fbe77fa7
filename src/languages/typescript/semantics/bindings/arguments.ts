import * as ts from "typescript/ast";
import type { CompilerView } from "../../compiler/view.js";
import { isCallee } from "../../scopes/access.js";
import { isAssignment, isExportsObject, nameChildOf } from "../../syntax/nodes.js";
import type { Occurrence } from "./occurrences.js";
import { findReferences, occurrenceAt, occurrencesOf } from "./references.js";

/** All that the workspace passes for a parameter. Undefined where its function may be called out of sight. */
export function argumentsFor(view: CompilerView, parameter: ts.ParameterDeclaration): ts.Node[] | undefined {
  const callable = parameter.parent;
  const name = ts.isFunctionLike(callable) && !parameter.dotDotDotToken ? nameOfCallable(callable) : undefined;
  const span = name && view.spanOf(name);
  const origin = span && occurrenceAt(view, { path: span.path, offset: span.start });
  if (!origin || !ts.isFunctionLike(callable)) return undefined;

  const references = findReferences(view, origin);
  const untyped = origin.isMember ? references.candidates.filter(({ local }) => local.length === 0) : [];
  const index = [...callable.parameters].indexOf(parameter);
  const values: ts.Node[] = parameter.initializer ? [parameter.initializer] : [];
  for (const occurrence of [...occurrencesOf(references), ...untyped]) {
    const { node } = occurrence;
    const whole = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node ? node.parent : node;
    const { parent } = whole;
    const isCall =
      (ts.isCallExpression(parent) && isCallee(whole)) || (ts.isNewExpression(parent) && parent.expression === whole);
    const given = isCall ? [...(parent.arguments ?? [])].slice(0, index + 1) : [];
    if (isCall ? given.some(ts.isSpreadElement) : !onlyNames(occurrence, whole)) return undefined;
    values.push(...given.slice(index));
  }
  return values;
}

function nameOfCallable(callable: ts.Node): ts.Node | undefined {
  const { parent } = callable;
  if (ts.isConstructorDeclaration(callable)) return nameChildOf(parent);
  if (ts.isFunctionDeclaration(callable) || ts.isMethodDeclaration(callable)) return callable.name;
  return nameChildOf(isAssignment(parent) ? parent.left : parent);
}

/** Whether a mention declares, imports, exports or looks at the function, and hands it to no caller. */
function onlyNames({ node, tie }: Occurrence, whole: ts.Node): boolean {
  const { parent } = whole;
  if (tie || node.flags & ts.NodeFlags.JSDoc) return true;
  if (ts.isPropertyAccessExpression(parent)) return !["call", "apply", "bind"].includes(parent.name.text);
  if (isAssignment(parent)) return parent.left === whole || isExportsObject(parent.left);
  if (ts.isBinaryExpression(parent)) return parent.operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword;
  return nameChildOf(parent) === node && !ts.isShorthandPropertyAssignment(parent);
}
