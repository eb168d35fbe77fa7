import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import type { Context } from "../../language.js";
import { effectsOf, functionsCalledBy, hasSideEffects } from "../behaviour/effects.js";
import { functionOf, isTypeOnly } from "../behaviour/scopes.js";
import { variableOf } from "../behaviour/variables.js";
import { viewOf } from "../compiler/compiler.js";
import { exportedValueOf } from "../imports/export-entries.js";
import { dottedName } from "../imports/module-references.js";
import { assignmentIn, childrenOf, hasModifier, nodeAt, unwrap, walk } from "../syntax/nodes.js";
import { isCompletion } from "./completions.js";
import { hiddenCalleesOf } from "./hidden-calls.js";

const PURE_MARK = /[#@]__PURE__\s*\*\/[\s(]*$/;
const MAKES_A_VALUE =
  /^(Symbol\.for|RegExp|BigInt|Object\.create|Promise\.resolve|Text(En|De)coder|(Big)?(Uint|Int|Float)\d+Array)$/;

export function isDecorated(declaration: ts.Node): boolean {
  let found = false;
  walk(declaration, (node) => {
    found ||= ts.isDecorator(node);
    return !ts.isBlock(node);
  });
  return found;
}

/**
 * Whether it matters that a declaration or statement runs, even if nothing uses what it declares. The node may be from
 * a tree that was only parsed: its project is loaded when the syntax cannot tell.
 */
export function mattersWhenRun(context: Context, path: string, code: ts.Node): boolean {
  const node = unwrap(code);
  const anyMatters = (parts: readonly ts.Node[]): boolean => parts.some((part) => mattersWhenRun(context, path, part));
  if (isInert(node)) return false;
  if (ts.isClassLikeDeclaration(node) && isDecorated(node)) return true;
  if (ts.isCallOrNewExpression(node) && onlyMakesAValue(node)) return anyMatters(node.arguments ?? []);
  if (isMadeOfParts(node)) return anyMatters(childrenOf(node));
  // Reading from null throws, and in a `try` that may be the point.
  if (isTried(node) && readsProperty(node)) return true;

  const { sourceFile, project } = viewOf(context).open(path);
  const isSame = ({ kind, pos, end }: ts.Node): boolean => kind === node.kind && pos === node.pos && end === node.end;
  const checked = ts.findAncestor(nodeAt(sourceFile, node.getStart()), isSame);
  return !checked || hasEffects(checked, project.checker, new Set());
}

function hasEffects(code: ts.Node, checker: Checker, seen: Set<ts.Node>): boolean {
  if (seen.has(code)) return false;
  seen.add(code);
  if (hasSideEffects(effectsOf(code, checker))) return true;
  return [code, ...(functionsCalledBy(code, checker) ?? []).map(bodyOf)]
    .flatMap((each) => (each ? hiddenCalleesOf(each, checker) : []))
    .map(bodyOf)
    .some((body) => !body || hasEffects(body, checker, seen));
}

function bodyOf(declaration: ts.Node): ts.Node | undefined {
  const value = ts.isPropertyAssignment(declaration) ? declaration.initializer : declaration;
  return ts.isFunctionLikeDeclaration(value) ? value.body : undefined;
}

function isTried(node: ts.Node): boolean {
  const block = ts.findAncestor(
    node,
    (each) => each.parent && ts.isTryStatement(each.parent) && each.parent.tryBlock === each,
  );
  return block !== undefined && functionOf(block) === functionOf(node);
}

function readsProperty(code: ts.Node): boolean {
  return ts.isAccessExpression(code) || ts.isBindingPattern(code) || childrenOf(code).some(readsProperty);
}

function isInert(node: ts.Node): boolean {
  if (ts.isFunctionLike(node))
    return !childrenOf(node).some((part) => ts.isDecorator(part) || ts.isComputedPropertyName(part));
  const isAmbient = hasModifier(node, ts.SyntaxKind.DeclareKeyword);
  return ts.isToken(node) || ts.isIdentifier(node) || ts.isEmptyStatement(node) || isTypeOnly(node) || isAmbient;
}

/** It does nothing but evaluate its children. */
function isMadeOfParts(node: ts.Node): boolean {
  if (ts.isVariableDeclarationList(node)) return !(node.flags & ts.NodeFlags.Using);
  if (ts.isVariableDeclaration(node)) return ts.isIdentifier(node.name) && !(node.parent.flags & ts.NodeFlags.Using);
  return (
    ts.isVariableStatement(node) ||
    ts.isExpressionStatement(node) ||
    ts.isExportAssignment(node) ||
    ts.isObjectLiteralExpression(node) ||
    ts.isArrayLiteralExpression(node) ||
    ts.isPropertyAssignment(node) ||
    ts.isShorthandPropertyAssignment(node)
  );
}

function onlyMakesAValue(call: ts.CallExpression | ts.NewExpression): boolean {
  const start = call.getStart();
  if (PURE_MARK.test(call.getSourceFile().text.slice(Math.max(0, start - 40), start))) return true;
  const name = dottedName(call.expression) ?? "";
  if (variableOf(call.expression)) return false;
  // In a function, building one from an argument may be how that argument is checked.
  const isCheck = !ts.isSourceFile(functionOf(call)) && /^(RegExp|BigInt)$/.test(name);
  const mayCallThen = name === "Promise.resolve";
  if ((isCheck || mayCallThen) && !call.arguments?.every(ts.isLiteralExpression)) return false;
  // Freezing an object that others hold changes it.
  const first = call.arguments?.[0] && unwrap(call.arguments[0]);
  const isFresh = first !== undefined && (ts.isObjectLiteralExpression(first) || ts.isArrayLiteralExpression(first));
  return MAKES_A_VALUE.test(name) || (isFresh && /^Object\.(freeze|seal)$/.test(name));
}

/** What runs for a declaration, apart from the declaring itself. */
export function evaluatedPartOf(node: ts.Node): ts.Node {
  if (ts.isBindingElement(node)) return node.parent;
  if (ts.isPropertyDeclaration(node) && !isDecorated(node)) return node.initializer ?? node.name;
  const isCompleting = ts.isExpressionStatement(node) && isCompletion(node);
  return (isCompleting ? assignmentIn(node)?.right : exportedValueOf(node)) ?? node;
}
