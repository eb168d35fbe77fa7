import * as ts from "typescript/ast";
import type { Declaration, SymbolKind } from "../../../model/declaration.js";
import type { Context } from "../../api/language.js";
import { parseFile, parseText } from "../compiler/parse.js";
import { withWrappers } from "../scopes/access.js";
import { isJavaScript } from "../syntax/file-types.js";
import {
  hasModifier,
  isAssignmentPattern,
  isExportsObject,
  isParameterProperty,
  isReparsed,
  spanOf,
  unwrap,
} from "../syntax/nodes.js";
import { type Named, nameOf } from "./declared-name.js";
import { detailOf } from "./detail.js";

const { SyntaxKind } = ts;

interface Scope {
  into: Declaration[];
  /** The named thing around it. */
  holder?: Declaration;
  /** The node whose declarations may merge with one another. */
  block: ts.Node;
  isLocal: boolean;
  skipsLocals: boolean;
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

/** What is declared inside one of these is local. */
const LOCAL_SCOPES: ReadonlySet<ts.SyntaxKind> = new Set([
  SyntaxKind.Block,
  SyntaxKind.CaseBlock,
  SyntaxKind.CatchClause,
  SyntaxKind.ForStatement,
  SyntaxKind.ForInStatement,
  SyntaxKind.ForOfStatement,
  SyntaxKind.ArrowFunction,
  SyntaxKind.FunctionExpression,
  SyntaxKind.CallExpression,
  SyntaxKind.NewExpression,
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.Decorator,
  SyntaxKind.FunctionType,
  SyntaxKind.ConstructorType,
  SyntaxKind.CallSignature,
  SyntaxKind.ConstructSignature,
  SyntaxKind.IndexSignature,
  SyntaxKind.ConditionalType,
]);

export async function outline(context: Context, path: string): Promise<Declaration[]> {
  return outlineOf(parseFile(context, path));
}

export async function outlineWithoutLocals(context: Context, path: string): Promise<Declaration[]> {
  return outlineOf(parseWithoutDocs(context, path), true);
}

/** Every offset is that of the file. */
export function parseWithoutDocs(context: Context, path: string): ts.SourceFile {
  const text = context.snapshot.text(path);
  // Doc comments declare nothing in TypeScript and cost a quarter of a parse, so they become plain ones.
  const plain = isJavaScript(path) ? text : text.replace(/^([ \t]*)\/\*\*(?!\/)/gm, "$1/* ");
  return parseText(context, path, plain);
}

export function outlineOf(sourceFile: ts.SourceFile, skipsLocals = false): Declaration[] {
  const roots: Declaration[] = [];
  visitChildren(sourceFile, { into: roots, block: sourceFile, isLocal: false, skipsLocals });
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

function visitChildren(node: ts.Node, scope: Scope): void {
  if (scope.isLocal && scope.skipsLocals) return;
  node.forEachChild((child) => {
    if (!isReparsed(child) || child.kind === SyntaxKind.JSTypeAliasDeclaration) visit(child, scope);
  });
}

function visit(node: ts.Node, scope: Scope): void {
  if (scope.skipsLocals && (scope.isLocal || node.kind === SyntaxKind.TypeParameter)) return;
  const declaration = declare(node, scope);
  if (declaration) {
    const isLocal = declaration.isLocal || ts.isFunctionLike(node);
    const inner = {
      into: declaration.children,
      holder: declaration,
      block: node,
      isLocal,
      skipsLocals: scope.skipsLocals,
    };
    if (ts.isConstructorDeclaration(node)) visitConstructor(node, scope, inner);
    else visitChildren(node, inner);
  } else if (ts.isShorthandPropertyAssignment(node) && scope.holder && !isAssignmentPattern(node.parent)) {
    const span = spanOf(node.name);
    const member: Declaration = {
      name: node.name.getText(),
      kind: "Property",
      noun: "shorthand member",
      span,
      nameSpan: span,
      children: [],
    };
    if (isResult(node.parent)) scope.holder.shorthands = [...(scope.holder.shorthands ?? []), member];
  } else if (ts.isBinaryExpression(node)) {
    // A long chain of `+` leans left, too deep to recurse into.
    const rights: ts.Node[] = [];
    let left: ts.Node = node;
    for (; ts.isBinaryExpression(left); left = left.left) rights.push(left.right);
    for (const operand of [left, ...rights.reverse()]) visit(operand, scope);
  } else {
    visitChildren(node, LOCAL_SCOPES.has(node.kind) ? { ...scope, block: node, isLocal: true } : scope);
  }
}

/** Whether an object is what a function returns or a variable holds, and no argument or part of another. */
function isResult(object: ts.Node): boolean {
  const { parent } = withWrappers(object);
  return ts.isReturnStatement(parent) || ts.isArrowFunction(parent) || ts.isVariableDeclaration(parent);
}

/** A parameter property is a member of the class. */
function visitConstructor(node: ts.ConstructorDeclaration, members: Scope, inner: Scope): void {
  for (const parameter of node.parameters) visit(parameter, isParameterProperty(parameter) ? members : inner);
  // In JavaScript, assigning to `this` declares a member.
  const mayDeclare = (node.flags & ts.NodeFlags.JavaScriptFile) !== 0;
  if (node.body) visit(node.body, mayDeclare ? { ...inner, skipsLocals: false } : inner);
  for (const member of inner.into.filter(({ noun }) => noun === "field")) {
    inner.into.splice(inner.into.indexOf(member), 1);
    if (!members.into.some(({ name }) => name === member.name))
      members.into.push({ ...member, isLocal: members.isLocal });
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
  // Spelled out, since spreads here take several times as long as the rest of the walk.
  const declaration: Declaration = {
    name: named.name,
    nameSpan: named.nameSpan,
    owner: named.owner,
    kind: traits.kind,
    noun: traits.noun,
    isImport: traits.isImport,
    isLocal: isLocal || undefined,
    span,
    detail: detailOf(signatureHolderOf(node)),
    children: [],
    mergeKey,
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
  return Object.assign(declaration, { nameSpan, detail: detailOf(signatureHolderOf(node)), children: [] });
}

/** `exports.a = …`, `A.prototype.b = …`, and in JavaScript `a.c = function …` and a constructor's `this.d = …`. */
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
  const isTopLevelJavaScript = ts.isSourceFile(parent.parent) && left.flags & ts.NodeFlags.JavaScriptFile;
  if (ts.isIdentifier(holder) && holder.text !== "module")
    return isTopLevelJavaScript && isFunctionValue(unwrap(right)) ? { kind: "Method" } : undefined;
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

function signatureHolderOf(node: ts.Node): ts.Node {
  const value = assignedValueOf(node);
  return value && isFunctionValue(value) ? value : node;
}
