import * as ts from "typescript/ast";
import { hasModifier } from "../../syntax/nodes.js";

/** A place where two types may meet. */
export type FlowSite =
  /** A value that is handed to something with a type of its own. */
  | { kind: "value"; node: ts.Node }
  /** A call, whose type arguments meet their constraints. */
  | { kind: "call"; node: ts.Node }
  | { kind: "implements"; node: ts.HeritageClause }
  /** A value whose members overwrite those of `other`, or are overwritten. */
  | { kind: "merge"; node: ts.Node; other: ts.Node }
  /** A value that keeps its members while a cast hides them from the type that receives `cast`. */
  | { kind: "disguised"; node: ts.Node; cast: ts.Node }
  /** What an injector hands out for the class `token`: a value, or what a class or a factory makes. */
  | { kind: "provider"; node: ts.Node; token: ts.Node; isMade: boolean }
  /** An instance of a class that a function made, which may be several classes in one. */
  | { kind: "mixin"; node: ts.Node };

const SAYS_NOTHING = [ts.SyntaxKind.AnyKeyword, ts.SyntaxKind.UnknownKeyword, ts.SyntaxKind.NeverKeyword];
const PROVIDES = /^use(Value|Class|Existing|Factory)$/;

export function sitesIn(node: ts.Node): FlowSite[] {
  const sites = handedValues(node)
    .filter(mayCarryMembers)
    .map((value): FlowSite => ({ kind: "value", node: value }));
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    // Without arguments, its type arguments are written out, or inferred from the call that it is passed to.
    if (node.arguments?.length || node.typeArguments || ts.isCallExpression(node.parent))
      sites.push({ kind: "call", node });
    if (ts.isNewExpression(node)) sites.push({ kind: "mixin", node });
    else if (isObjectAssign(node)) sites.push(...mergesOf([...node.arguments]));
  } else if (ts.isHeritageClause(node) && ts.isClassLikeDeclaration(node.parent)) {
    const [base] = node.types;
    const isBase = node.token === ts.SyntaxKind.ExtendsKeyword;
    // A field may redeclare an inherited one with a type of its own, as a React component's `state` does.
    if (!isBase || node.parent.members.some(holdsObject)) sites.push({ kind: "implements", node });
    if (isBase && base) sites.push({ kind: "mixin", node: base });
  } else if (ts.isSpreadAssignment(node)) {
    sites.push({ kind: "merge", node: node.expression, other: node.parent });
  } else if (ts.isAssertionExpression(node) && SAYS_NOTHING.includes(node.type.kind)) {
    sites.push({ kind: "disguised", node: node.expression, cast: node });
  }
  return [...sites, ...providersIn(node)];
}

/** `{ provide: Users, useValue: fake }` and `overrideProvider(Users).useValue(fake)`, in NestJS and Angular. */
function providersIn(node: ts.Node): FlowSite[] {
  const siteOf = (how: string, value: ts.Node | undefined, token: ts.Node | undefined): FlowSite[] =>
    value && token ? [{ kind: "provider", node: value, token, isMade: how !== "useValue" }] : [];
  if (ts.isPropertyAssignment(node) && ts.isIdentifier(node.name) && PROVIDES.test(node.name.text)) {
    const { properties } = node.parent as ts.ObjectLiteralExpression;
    const provide = properties.filter(ts.isPropertyAssignment).find(({ name }) => name.getText() === "provide");
    return siteOf(node.name.text, node.initializer, provide?.initializer ?? overriddenBy(node.parent.parent));
  }
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return [];
  const { name, expression } = node.expression;
  return PROVIDES.test(name.text) ? siteOf(name.text, node.arguments[0], overriddenBy(expression)) : [];
}

function overriddenBy(call: ts.Node): ts.Node | undefined {
  return ts.isCallExpression(call) && /\.override[A-Z]\w+$/.test(call.expression.getText())
    ? call.arguments[0]
    : undefined;
}

function holdsObject(member: ts.Node): boolean {
  if (!ts.isPropertyDeclaration(member) || hasModifier(member, ts.SyntaxKind.PrivateKeyword)) return false;
  return member.type ? !ts.isToken(member.type) : !!member.initializer && mayCarryMembers(member.initializer);
}

function isObjectAssign({ expression }: ts.CallExpression): boolean {
  return (
    ts.isPropertyAccessExpression(expression) &&
    expression.name.text === "assign" &&
    expression.getText() === "Object.assign"
  );
}

function mergesOf(values: readonly ts.Node[]): FlowSite[] {
  return values.flatMap((node, index) =>
    values.slice(0, index).map((other): FlowSite => ({ kind: "merge", node, other })),
  );
}

function handedValues(node: ts.Node): ts.Node[] {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) return [...(node.arguments ?? [])];
  if (ts.isArrayLiteralExpression(node)) return [...node.elements];
  if (isChoice(node))
    return ts.isConditionalExpression(node) ? [node.whenTrue, node.whenFalse] : [node.left, node.right];
  const value = handedValue(node);
  return value ? [value] : [];
}

/** The type of `a || b` is that of `a` alone where `b` fits it, so `b` is received as that. */
export function isChoice(node: ts.Node): node is ts.ConditionalExpression | ts.BinaryExpression {
  if (!ts.isBinaryExpression(node)) return ts.isConditionalExpression(node);
  return [ts.SyntaxKind.BarBarToken, ts.SyntaxKind.QuestionQuestionToken].includes(node.operatorToken.kind);
}

function handedValue(node: ts.Node): ts.Node | undefined {
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isParameterDeclaration(node))
    return node.type && node.initializer;
  if (ts.isPropertyAssignment(node)) return node.initializer;
  if (ts.isShorthandPropertyAssignment(node)) return node.name;
  if (ts.isArrowFunction(node)) return ts.isBlock(node.body) ? undefined : node.body;
  if (ts.isBinaryExpression(node)) return ts.isAssignmentOperator(node.operatorToken.kind) ? node.right : undefined;
  const hands =
    ts.isReturnStatement(node) ||
    ts.isYieldExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isSpreadAssignment(node) ||
    ts.isJsxSpreadAttribute(node) ||
    ts.isJsxExpression(node);
  return hands ? node.expression : undefined;
}

/** An array literal is left to its elements. */
function mayCarryMembers(node: ts.Node): boolean {
  if (ts.isLiteralExpression(node) || ts.isTemplateExpression(node) || ts.isPrefixUnaryExpression(node)) return false;
  return !ts.isArrayLiteralExpression(node) && !ts.isOmittedExpression(node) && !ts.isBooleanLiteral(node);
}
