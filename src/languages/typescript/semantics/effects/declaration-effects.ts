import * as ts from "typescript/ast";
import type { Context } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { makesReactiveValue } from "../../frameworks/typed-libraries.js";
import { isCompletion } from "../../modules/completions.js";
import { exportedValueOf } from "../../modules/export-entries.js";
import { functionOf, isTypeOnly } from "../../scopes/nesting.js";
import { assignmentIn, childrenOf, hasModifier, nodeAt, unwrap, walk } from "../../syntax/nodes.js";
import { importOf, isOnlyDescribed, onlyDescribes } from "../class-rules.js";
import { onlyMakesAValue } from "./built-ins.js";
import { effectsOf, hasSideEffects } from "./effects.js";

/** By a decorator that may do something with it. */
export function isDecorated(declaration: ts.Node): boolean {
  let found = false;
  walk(declaration, (node) => {
    found ||= ts.isDecorator(node) && !onlyDescribes(node);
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
  if (ts.isClassLikeDeclaration(node) && isOnlyDescribed(node))
    return anyMatters(node.members.filter(isStatic).map(evaluatedPartOf)) || extendsCall(node);
  if (ts.isCallOrNewExpression(node) && (onlyMakesAValue(node) || makesState(node)))
    return anyMatters(node.arguments ?? []);
  if (isMadeOfParts(node)) return anyMatters(childrenOf(node));
  // Reading from null throws, and in a `try` that may be the point.
  if (isTried(node) && readsProperty(node)) return true;

  const { sourceFile, project } = viewOf(context).open(path);
  const isSame = ({ kind, pos, end }: ts.Node): boolean => kind === node.kind && pos === node.pos && end === node.end;
  const checked = ts.findAncestor(nodeAt(sourceFile, node.getStart()), isSame);
  return !checked || hasSideEffects(effectsOf(checked, project.checker));
}

function isStatic(member: ts.Node): boolean {
  return ts.isClassStaticBlockDeclaration(member) || hasModifier(member, ts.SyntaxKind.StaticKeyword);
}

function extendsCall({ heritageClauses }: ts.ClassLikeDeclaration): boolean {
  return heritageClauses?.some((clause) => clause.getText().includes("(")) ?? false;
}

/** As `ref(0)`, `input.required()` and Svelte's `$state(0)` do. */
function makesState({ expression }: ts.CallExpression | ts.NewExpression): boolean {
  const callee = ts.isPropertyAccessExpression(expression) ? expression.expression : expression;
  const origin = importOf(expression) ?? importOf(callee);
  if (origin) return makesReactiveValue(origin.from, origin.imported);
  return /^\$(?:state|derived)$/.test(callee.getText()) && /\.svelte\b/.test(callee.getSourceFile().fileName);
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

/** What runs for a declaration, apart from the declaring itself. */
export function evaluatedPartOf(node: ts.Node): ts.Node {
  if (ts.isBindingElement(node)) return node.parent;
  if (ts.isPropertyDeclaration(node) && !isDecorated(node)) return node.initializer ?? node.name;
  const isCompleting = ts.isExpressionStatement(node) && isCompletion(node);
  return (isCompleting ? assignmentIn(node)?.right : exportedValueOf(node)) ?? node;
}
