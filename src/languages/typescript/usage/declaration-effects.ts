import * as ts from "typescript/ast";
import type { Context } from "../../language.js";
import { effectsOf, hasSideEffects } from "../behaviour/effects.js";
import { isTypeOnly } from "../behaviour/scopes.js";
import { variableOf } from "../behaviour/variables.js";
import { viewOf } from "../compiler/compiler.js";
import { dottedName } from "../imports/module-references.js";
import { childrenOf, hasModifier, nodeAt, unwrap, walk } from "../syntax/nodes.js";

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

  const { sourceFile, project } = viewOf(context).open(path);
  const isSame = ({ kind, pos, end }: ts.Node): boolean => kind === node.kind && pos === node.pos && end === node.end;
  const checked = ts.findAncestor(nodeAt(sourceFile, node.getStart()), isSame);
  return !checked || hasSideEffects(effectsOf(checked, project.checker));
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
  // Freezing an object that others hold changes it.
  const first = call.arguments?.[0] && unwrap(call.arguments[0]);
  const isFresh = first !== undefined && (ts.isObjectLiteralExpression(first) || ts.isArrayLiteralExpression(first));
  return MAKES_A_VALUE.test(name) || (isFresh && /^Object\.(freeze|seal)$/.test(name));
}
