import * as ts from "typescript/ast";
import type { Declaration, SymbolKind } from "../../model/declaration.js";
import type { Span } from "../../workspace/text-file.js";
import type { Context } from "../language.js";
import {
  hasModifier,
  isAssignmentPattern,
  isExportsObject,
  isParameterProperty,
  isReparsed,
  nameChildOf,
  nameSpanOf,
  spanOf,
  unwrap,
} from "./syntax/nodes.js";
import { parseFile } from "./syntax/parse.js";

const { SyntaxKind } = ts;
const MAX_DETAIL = 120;

interface Scope {
  into: Declaration[];
  /** The node whose declarations may merge with one another. */
  block: ts.Node;
  isLocal: boolean;
}

type Traits = Pick<Declaration, "kind" | "noun" | "isImport">;

const TRAITS: Partial<Record<ts.SyntaxKind, Traits>> = {
  [SyntaxKind.FunctionDeclaration]: { kind: "Function" },
  [SyntaxKind.FunctionExpression]: { kind: "Function" },
  [SyntaxKind.ClassDeclaration]: { kind: "Class" },
  [SyntaxKind.ClassExpression]: { kind: "Class" },
  [SyntaxKind.InterfaceDeclaration]: { kind: "Interface" },
  [SyntaxKind.TypeAliasDeclaration]: { kind: "Interface", noun: "type" },
  [SyntaxKind.EnumDeclaration]: { kind: "Enum" },
  [SyntaxKind.EnumMember]: { kind: "EnumMember" },
  [SyntaxKind.ModuleDeclaration]: { kind: "Namespace" },
  [SyntaxKind.MethodDeclaration]: { kind: "Method" },
  [SyntaxKind.MethodSignature]: { kind: "Method" },
  [SyntaxKind.Constructor]: { kind: "Constructor" },
  [SyntaxKind.GetAccessor]: { kind: "Property", noun: "getter" },
  [SyntaxKind.SetAccessor]: { kind: "Property", noun: "setter" },
  [SyntaxKind.PropertyDeclaration]: { kind: "Property" },
  [SyntaxKind.PropertySignature]: { kind: "Property" },
  [SyntaxKind.PropertyAssignment]: { kind: "Property" },
  [SyntaxKind.VariableDeclaration]: { kind: "Variable" },
  [SyntaxKind.BindingElement]: { kind: "Variable" },
  [SyntaxKind.Parameter]: { kind: "Variable", noun: "parameter" },
  [SyntaxKind.TypeParameter]: { kind: "TypeParameter" },
  [SyntaxKind.ImportClause]: { kind: "Variable", noun: "import", isImport: true },
  [SyntaxKind.ImportSpecifier]: { kind: "Variable", noun: "import", isImport: true },
  [SyntaxKind.NamespaceImport]: { kind: "Module", noun: "import", isImport: true },
  [SyntaxKind.ImportEqualsDeclaration]: { kind: "Module", noun: "import", isImport: true },
  [SyntaxKind.ExportSpecifier]: { kind: "Variable", noun: "export", isImport: true },
  [SyntaxKind.NamespaceExport]: { kind: "Module", noun: "export", isImport: true },
};

export async function outline(context: Context, path: string): Promise<Declaration[]> {
  return outlineOf(parseFile(context, path));
}

export function outlineOf(sourceFile: ts.SourceFile): Declaration[] {
  const roots: Declaration[] = [];
  visitChildren(sourceFile, { into: roots, block: sourceFile, isLocal: false });
  return roots;
}

/** What a declaration node is, or undefined for any other node. */
export function traitsOf(node: ts.Node): Traits | undefined {
  const traits = TRAITS[node.kind];
  if (ts.isExportAssignment(node)) return isFunctionValue(unwrap(node.expression)) ? { kind: "Function" } : undefined;
  if (!traits) return ts.isBinaryExpression(node) ? assignedMemberTraits(node) : undefined;
  if (ts.isParameterDeclaration(node)) return isParameterProperty(node) ? { kind: "Property" } : traits;
  if (ts.isPropertyAssignment(node) && isAssignmentPattern(node.parent)) return undefined;
  const isVariable = ts.isVariableDeclaration(node) || ts.isBindingElement(node);
  if (isVariable && isRequired(node)) return { kind: "Variable", noun: "import", isImport: true };
  const value = ts.isBindingElement(node) ? undefined : assignedValueOf(node);
  if (value && isFunctionValue(value)) return { kind: isVariable ? "Function" : "Method" };
  if (value && ts.isClassExpression(value)) return { kind: "Class" };
  return isVariable && ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const ? { kind: "Constant" } : traits;
}

/** Where a declaration is named. One without a name goes by its first word or bracket. */
export function declaredNameSpan(node: ts.Node): Span {
  const name = nameChildOf(ts.isBinaryExpression(node) ? node.left : node);
  if (name) return nameSpanOf(name);
  const start = node.getStart();
  const word = /^\w*/.exec(node.getSourceFile().text.slice(start, start + 20))?.[0];
  return unnamed(node)?.nameSpan ?? { start, end: start + (word?.length || 1) };
}

function visitChildren(node: ts.Node, scope: Scope): void {
  node.forEachChild((child) => {
    if (!isReparsed(child) || child.kind === SyntaxKind.JSTypeAliasDeclaration) visit(child, scope);
  });
}

function visit(node: ts.Node, scope: Scope): void {
  const declaration = declare(node, scope);
  if (declaration) {
    const inner = { into: declaration.children, block: node, isLocal: declaration.isLocal || ts.isFunctionLike(node) };
    if (ts.isConstructorDeclaration(node)) visitConstructor(node, scope, inner);
    else visitChildren(node, inner);
  } else if (ts.isBinaryExpression(node)) {
    // A long chain of `+` leans left, too deep to recurse into.
    const rights: ts.Node[] = [];
    let left: ts.Node = node;
    for (; ts.isBinaryExpression(left); left = left.left) rights.push(left.right);
    for (const operand of [left, ...rights.reverse()]) visit(operand, scope);
  } else {
    visitChildren(node, opensLocalScope(node) ? { into: scope.into, block: node, isLocal: true } : scope);
  }
}

/** A parameter property is a member of the class. */
function visitConstructor(node: ts.ConstructorDeclaration, members: Scope, inner: Scope): void {
  for (const parameter of node.parameters) visit(parameter, isParameterProperty(parameter) ? members : inner);
  if (node.body) visit(node.body, inner);
  // In JavaScript, assigning to `this` declares a member.
  for (const member of inner.into.filter(({ noun }) => noun === "field")) {
    inner.into.splice(inner.into.indexOf(member), 1);
    if (!members.into.some(({ name }) => name === member.name))
      members.into.push({ ...member, isLocal: members.isLocal });
  }
}

function opensLocalScope(node: ts.Node): boolean {
  switch (node.kind) {
    case SyntaxKind.Block:
    case SyntaxKind.CaseBlock:
    case SyntaxKind.CatchClause:
    case SyntaxKind.ForStatement:
    case SyntaxKind.ForInStatement:
    case SyntaxKind.ForOfStatement:
    case SyntaxKind.ArrowFunction:
    case SyntaxKind.FunctionExpression:
    case SyntaxKind.CallExpression:
    case SyntaxKind.NewExpression:
    case SyntaxKind.ArrayLiteralExpression:
    case SyntaxKind.Decorator:
      return true;
    default:
      return false;
  }
}

function declare(node: ts.Node, scope: Scope): Declaration | undefined {
  const traits =
    node.kind === SyntaxKind.JSTypeAliasDeclaration ? TRAITS[SyntaxKind.TypeAliasDeclaration] : traitsOf(node);
  const named = traits && nameOf(node);
  if (!traits || !named) return undefined;
  const span = spanOf(statementFor(node));
  const previous = scope.into.at(-1);
  const mergeKey = `${scope.block.pos}:${hasModifier(node, SyntaxKind.StaticKeyword)}`;
  if (previous && overloadsAwaiting.has(previous) && previous.name === named.name && previous.mergeKey === mergeKey) {
    return extendOverloads(previous, node, named, span.end);
  }
  const isLocal =
    scope.isLocal || traits.noun === "parameter" || traits.kind === "TypeParameter" || isParameterPart(node);
  const declaration: Declaration = {
    ...traits,
    ...named,
    span,
    detail: detailOf(node),
    children: [],
    mergeKey,
    ...(isLocal && { isLocal }),
  };
  if (isBodilessSignature(node)) overloadsAwaiting.add(declaration);
  scope.into.push(declaration);
  return declaration;
}

const overloadsAwaiting = new WeakSet<Declaration>();

function isBodilessSignature(node: ts.Node): boolean {
  if (node.kind === SyntaxKind.MethodSignature) return true;
  return (
    (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isConstructorDeclaration(node)) && !node.body
  );
}

/** Overloads are one declaration, whose name and children are the implementation's. */
function extendOverloads(declaration: Declaration, node: ts.Node, { nameSpan }: Named, end: number): Declaration {
  declaration.span.end = end;
  if (isBodilessSignature(node)) return { ...declaration, children: [] };
  overloadsAwaiting.delete(declaration);
  return Object.assign(declaration, { nameSpan, detail: detailOf(node), children: [] });
}

type Named = Pick<Declaration, "name" | "nameSpan" | "owner">;

function nameOf(node: ts.Node): Named | undefined {
  if (ts.isBinaryExpression(node) && ts.isPropertyAccessExpression(node.left)) {
    const { expression, name } = node.left;
    const owner = /^([\w$]+)\.prototype$/.exec(expression.getText())?.[1];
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

/** A constructor, and a default export without a name, go by their keyword. */
function unnamed(node: ts.Node): Named | undefined {
  const isDefault =
    (ts.isExportAssignment(node) && !node.isExportEquals) ||
    ((ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) && hasModifier(node, SyntaxKind.DefaultKeyword));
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

/** `exports.a = …`, `A.prototype.b = …`, and `this.c = …` in a JavaScript constructor. */
function assignedMemberTraits({ left, operatorToken, right, parent }: ts.BinaryExpression): Traits | undefined {
  if (
    operatorToken.kind !== SyntaxKind.EqualsToken ||
    !ts.isPropertyAccessExpression(left) ||
    !ts.isExpressionStatement(parent)
  )
    return undefined;
  const holder = left.expression;
  const kindFor = (callable: SymbolKind, plain: SymbolKind): SymbolKind =>
    isFunctionValue(unwrap(right)) ? callable : plain;
  if (holder.kind === SyntaxKind.ThisKeyword) {
    const isField =
      left.flags & ts.NodeFlags.JavaScriptFile && ts.isConstructorDeclaration(parent.parent.parent ?? parent);
    return isField ? { kind: "Property", noun: "field" } : undefined;
  }
  if (isExportsObject(holder))
    return ts.isIdentifier(right) && right.text === left.name.text
      ? undefined
      : { kind: kindFor("Function", "Variable") };
  return ts.isPropertyAccessExpression(holder) && holder.name.text === "prototype"
    ? { kind: kindFor("Method", "Property") }
    : undefined;
}

function assignedValueOf(node: ts.Node): ts.Node | undefined {
  if (ts.isExportAssignment(node)) return unwrap(node.expression);
  const value = ts.isBinaryExpression(node) ? node.right : (node as { initializer?: ts.Node }).initializer;
  return value && unwrap(value);
}

function isFunctionValue(node: ts.Node): node is ts.ArrowFunction | ts.FunctionExpression {
  return ts.isArrowFunction(node) || ts.isFunctionExpression(node);
}

function rootOfBinding(node: ts.Node): ts.Node {
  return ts.isBindingElement(node) ? rootOfBinding(node.parent.parent) : node;
}

function isParameterPart(node: ts.Node): boolean {
  return ts.isBindingElement(node) && ts.isParameterDeclaration(rootOfBinding(node));
}

function isRequired(node: ts.Node): boolean {
  const value = assignedValueOf(rootOfBinding(node));
  return (
    value !== undefined &&
    ts.isCallExpression(value) &&
    ts.isIdentifier(value.expression) &&
    value.expression.text === "require"
  );
}

/** A variable that has its statement to itself spans all of it, `export const` included. */
function statementFor(node: ts.Node): ts.Node {
  if (!ts.isVariableDeclaration(node) || !ts.isVariableDeclarationList(node.parent)) return node;
  return node.parent.declarations.length === 1 && ts.isVariableStatement(node.parent.parent)
    ? node.parent.parent
    : node;
}

/** The parameters and result of a function, or the declared type of anything else, as written. */
function detailOf(node: ts.Node): string | undefined {
  const value = assignedValueOf(node);
  const subject = value && isFunctionValue(value) ? value : node;
  const { parameters, type } = subject as { parameters?: ts.NodeArray<ts.Node>; type?: ts.Node };
  const { text } = node.getSourceFile();
  const excerpt = ({ pos, end }: ts.ReadonlyTextRange): string =>
    text
      .slice(pos, Math.min(end, pos + 3 * MAX_DETAIL))
      .replace(/\s+/g, " ")
      .trim();
  const result = type && !isReparsed(type) ? excerpt(type) : undefined;
  const detail = parameters ? `(${excerpt(parameters).replace(/,$/, "")})${result ? `: ${result}` : ""}` : result;
  return detail && detail.length > MAX_DETAIL ? `${detail.slice(0, MAX_DETAIL - 1)}…` : detail;
}
