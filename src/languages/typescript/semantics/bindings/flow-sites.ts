import * as ts from "typescript/ast";
import { childrenOf, nameChildOf } from "../../syntax/nodes.js";
import { isExpected } from "./expectations.js";

/** A place where two types may meet. */
export type FlowSite =
  /** A value that is handed to something with a type of its own. */
  | { kind: "value"; node: ts.Node }
  /** A call, whose type arguments meet their constraints. */
  | { kind: "call"; node: ts.Node }
  /** A generic type, whose written arguments meet their constraints. */
  | { kind: "instantiation"; node: ts.TypeReferenceNode | ts.ExpressionWithTypeArguments }
  /** A list whose elements are the arguments of a call. */
  | { kind: "spread"; node: ts.SpreadElement }
  | { kind: "heritage"; node: ts.HeritageClause }
  /** The signature that callers see, in front of the one that runs. */
  | { kind: "overload"; node: ts.Node; other: ts.Node }
  /** `value is Type`, which narrows a value as a cast does. */
  | { kind: "predicate"; node: ts.TypePredicateNode }
  /** A parameter that is decorated, or whose method is. A framework fills it with no check. */
  | { kind: "injected"; node: ts.Node }
  /** A value that a test compares with another. */
  | { kind: "expected"; node: ts.Node }
  /** A value that arrives without its type. */
  | { kind: "thrown"; node: ts.Node }
  /** A value whose members overwrite those of `other`, or are overwritten. */
  | { kind: "merge"; node: ts.Node; other: ts.Node }
  /** A value that keeps its members while a cast hides them from the type that receives `cast`. */
  | { kind: "disguised"; node: ts.Node; cast: ts.Node }
  /** What an injector hands out for the class `token`: a value, or what a class or a factory makes. */
  | { kind: "provider"; node: ts.Node; token: ts.Node; isMade: boolean }
  /** An instance of a class that a function made, which may be several classes in one. */
  | { kind: "mixin"; node: ts.Node };

const HIDING_KEYWORDS = [ts.SyntaxKind.AnyKeyword, ts.SyntaxKind.UnknownKeyword, ts.SyntaxKind.NeverKeyword];
const PROVIDES = /^use(Value|Class|Existing|Factory)$/;

/** The commonest generic types, whose parameters ask for no members. */
const UNCONSTRAINED =
  /^(Promise|(Readonly)?(Array|Map|Set)|Readonly|Record|Partial|Required|Pick|Omit|NonNullable|Awaited)$/;

export function sitesIn(node: ts.Node): FlowSite[] {
  if (ts.isTypePredicateNode(node)) return [{ kind: "predicate", node }];
  if (ts.isTypeReferenceNode(node) || ts.isExpressionWithTypeArguments(node)) {
    const name = ts.isTypeReferenceNode(node) ? node.typeName : node.expression;
    const hasMembers = node.typeArguments?.some((each) => !ts.isToken(each) && !ts.isLiteralTypeNode(each));
    return hasMembers && !UNCONSTRAINED.test(name.getText()) ? [{ kind: "instantiation", node }] : [];
  }
  const sites = handedValues(node)
    .filter(mayCarryMembers)
    .map((value): FlowSite => ({ kind: "value", node: value }));
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    // Without arguments, its type arguments are written out, or inferred from the call or cast around it.
    const isInferred = ts.isCallExpression(node.parent) || ts.isAssertionExpression(node.parent);
    if (node.arguments?.length || node.typeArguments || isInferred) sites.push({ kind: "call", node });
    for (const each of node.arguments ?? []) if (ts.isSpreadElement(each)) sites.push({ kind: "spread", node: each });
    // The keys of a literal are tied where they stand.
    const held =
      node.arguments?.filter(
        (each) => !ts.isObjectLiteralExpression(each) && mayCarryMembers(each) && isExpected(each),
      ) ?? [];
    for (const each of held) sites.push({ kind: "expected", node: each });
    if (ts.isNewExpression(node)) sites.push({ kind: "mixin", node });
    else if (isObjectAssign(node)) sites.push(...mergesOf([...node.arguments]));
  } else if (ts.isHeritageClause(node) && ts.isClassLikeDeclaration(node.parent)) {
    const [base] = node.types;
    sites.push({ kind: "heritage", node });
    if (node.token === ts.SyntaxKind.ExtendsKeyword && base) sites.push({ kind: "mixin", node: base });
  } else if (ts.isHeritageClause(node)) {
    sites.push({ kind: "heritage", node });
  } else if (ts.isDecorator(node)) {
    const filled = ts.isMethodDeclaration(node.parent) ? [...node.parent.parameters] : [node.parent];
    for (const each of filled.filter(ts.isParameterDeclaration)) sites.push({ kind: "injected", node: each });
  } else if (ts.isThrowStatement(node)) {
    sites.push({ kind: "thrown", node: node.expression });
  } else if (isOverloadable(node) && !node.body && !(node.flags & ts.NodeFlags.Ambient)) {
    sites.push(...overloadSitesOf(node));
  } else if (ts.isSpreadAssignment(node)) {
    sites.push({ kind: "merge", node: node.expression, other: node.parent });
  } else if (ts.isAssertionExpression(node) && HIDING_KEYWORDS.includes(node.type.kind)) {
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

type Overloadable = ts.FunctionDeclaration | ts.MethodDeclaration | ts.ConstructorDeclaration;

function isOverloadable(node: ts.Node): node is Overloadable {
  return ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isConstructorDeclaration(node);
}

function overloadSitesOf(node: Overloadable): FlowSite[] {
  const other = childrenOf(node.parent).find((each) => each.pos >= node.end && isOverloadable(each) && each.body);
  const isSame = other?.kind === node.kind && nameChildOf(other)?.getText() === nameChildOf(node)?.getText();
  return isSame ? [{ kind: "overload", node, other }] : [];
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
  if (ts.isCallExpression(node) || ts.isNewExpression(node))
    return node.arguments?.filter((each) => !ts.isSpreadElement(each)) ?? [];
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
  if (ts.isPropertyAssignment(node) || ts.isBindingElement(node)) return node.initializer;
  if (ts.isTemplateSpan(node)) return ts.isTaggedTemplateExpression(node.parent.parent) ? node.expression : undefined;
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
