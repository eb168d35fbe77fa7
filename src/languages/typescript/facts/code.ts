import * as ts from "typescript/ast";
import type { BranchKind, CodeFacts, FunctionFacts } from "../../../model/code-facts.js";
import type { Span } from "../../../workspace/text-file.js";
import { commentsBetween } from "../syntax/comments.js";
import { isExportsObject, isReparsed, nameChildOf, spanOf, unwrap, walk } from "../syntax/nodes.js";

const { SyntaxKind } = ts;

const LOGICAL: Partial<Record<ts.SyntaxKind, BranchKind>> = {
  [SyntaxKind.AmpersandAmpersandToken]: "and",
  [SyntaxKind.BarBarToken]: "or",
};

/** What gives a name to the number that is its value. */
const NAMERS: ReadonlySet<ts.SyntaxKind> = new Set([
  SyntaxKind.VariableDeclaration,
  SyntaxKind.PropertyDeclaration,
  SyntaxKind.PropertyAssignment,
  SyntaxKind.Parameter,
  SyntaxKind.BindingElement,
  SyntaxKind.EnumMember,
  SyntaxKind.LiteralType,
  SyntaxKind.PropertySignature,
  SyntaxKind.MethodDeclaration,
  SyntaxKind.JsxExpression,
]);

export function codeFactsOf(sourceFile: ts.SourceFile): CodeFacts {
  return new CodeReader(sourceFile).facts;
}

class CodeReader {
  readonly facts: CodeFacts = {
    functions: [],
    branches: [],
    calls: [],
    types: [],
    inheritance: [],
    numbers: [],
    comments: [],
    isBroken: false,
  };
  readonly #text: string;
  /** The key of the condition that each operand is part of. */
  readonly #conditions = new Map<ts.Node, string>();
  /** Between the literals, whatever looks like a comment is one. */
  #afterLiteral = 0;

  constructor(sourceFile: ts.SourceFile) {
    this.#text = sourceFile.text;
    walk(sourceFile, (node) => this.#visit(node));
    this.#passLiteral({ start: this.#text.length, end: this.#text.length });
  }

  #visit(node: ts.Node): boolean {
    if (node.flags & ts.NodeFlags.ThisNodeHasError) this.facts.isBroken = true;
    switch (node.kind) {
      case SyntaxKind.Identifier:
        return false;
      case SyntaxKind.StringLiteral:
      case SyntaxKind.NoSubstitutionTemplateLiteral:
      case SyntaxKind.TemplateHead:
      case SyntaxKind.TemplateMiddle:
      case SyntaxKind.TemplateTail:
      case SyntaxKind.RegularExpressionLiteral:
        this.#passLiteral(spanOf(node));
        return false;
      case SyntaxKind.JsxText:
        this.#passLiteral({ start: node.pos, end: node.end });
        return false;
      case SyntaxKind.NumericLiteral:
        if (!isNamed(node)) this.facts.numbers.push(spanOf(node));
        return false;
    }
    if (ts.isCallExpression(node)) this.#addCall(node);
    else if (ts.isFunctionLikeDeclaration(node)) this.facts.functions.push(...functionFactsOf(node));
    else if (ts.isClassLikeDeclaration(node) || ts.isInterfaceDeclaration(node)) this.#addType(node);
    else this.#addBranches(node);
    return true;
  }

  #addBranches(node: ts.Node): void {
    if (ts.isBinaryExpression(node)) this.#addOperator(node);
    else if (ts.isIfStatement(node)) {
      const { parent, thenStatement, elseStatement } = node;
      this.#branch(ts.isIfStatement(parent) && parent.elseStatement === node ? "else-if" : "if", node, thenStatement);
      if (elseStatement && !ts.isIfStatement(elseStatement))
        this.facts.branches.push({ kind: "else", offset: thenStatement.end, nested: [spanOf(elseStatement)] });
    } else if (ts.isConditionalExpression(node)) this.#branch("ternary", node, node.whenTrue, node.whenFalse);
    else if (ts.isIterationStatement(node, false)) this.#branch("loop", node, node.statement);
    else if (ts.isSwitchStatement(node)) this.#branch("switch", node, node.caseBlock);
    else if (ts.isCaseClause(node)) this.#branch("case", node);
    else if (ts.isCatchClause(node)) this.#branch("catch", node, node.block);
    else if (ts.isBreakOrContinueStatement(node) && node.label) this.#branch("jump", node);
  }

  #branch(kind: BranchKind, node: ts.Node, ...nested: ts.Node[]): void {
    this.facts.branches.push({ kind, offset: node.getStart(), nested: nested.map(spanOf) });
  }

  #addOperator(node: ts.BinaryExpression): void {
    const kind = LOGICAL[node.operatorToken.kind];
    if (!kind) return;
    const condition = this.#conditions.get(node) ?? `${node.pos}-${node.end}`;
    for (const operand of [node.left, node.right]) this.#conditions.set(unwrap(operand), condition);
    this.facts.branches.push({ kind, offset: node.operatorToken.end - 1, condition });
  }

  /** Only the calls that could be a function's own. */
  #addCall({ expression: callee, arguments: given }: ts.CallExpression): void {
    const isOnThis = ts.isPropertyAccessExpression(callee) && callee.expression.kind === SyntaxKind.ThisKeyword;
    const name = isOnThis ? callee.name : callee;
    if (!ts.isIdentifier(name) && !ts.isPrivateIdentifier(name)) return;
    const receiver = isOnThis ? "this" : "";
    this.facts.calls.push({ offset: name.end - 1, name: name.text, receiver, argumentCount: given.length });
  }

  #addType(node: ts.ClassLikeDeclaration | ts.InterfaceDeclaration): void {
    const named = node.name ?? holderNameOf(node);
    const span = spanOf(node);
    const name = named?.getText() ?? "default";
    const kind = ts.isInterfaceDeclaration(node) ? "Interface" : "Class";
    this.facts.types.push({ ...span, name, nameSpan: named ? spanOf(named) : span, kind });
    for (const clause of node.heritageClauses ?? []) {
      for (const type of clause.types) {
        const [written = ""] = type.getText().split(/[<(]/);
        this.facts.inheritance.push({ type: name, supertype: written.slice(written.lastIndexOf(".") + 1).trim() });
      }
    }
  }

  #passLiteral({ start, end }: Span): void {
    if (start < this.#afterLiteral) return;
    for (const comment of commentsBetween(this.#text, this.#afterLiteral, start)) this.facts.comments.push(comment);
    this.#afterLiteral = end;
  }
}

function functionFactsOf(node: ts.FunctionLikeDeclaration): FunctionFacts[] {
  if (!node.body) return [];
  const holder = ts.isFunctionDeclaration(node) || nameChildOf(node) ? undefined : holderNameOf(node);
  const named = nameChildOf(node) ?? holder;
  const isConstructor = ts.isConstructorDeclaration(node);
  const isAccessor = ts.isGetAccessorDeclaration(node) || ts.isSetAccessorDeclaration(node);
  const isMember = holder ? isMemberName(holder) : ts.isMethodDeclaration(node);
  const isDefault = ts.isFunctionDeclaration(node) || ts.isExportAssignment(node.parent);
  const hasOtherThis = isMember && ts.isArrowFunction(node) && !ts.isPropertyDeclaration(node.parent);
  const { start, end } = spanOf(node);
  const parameters = [...node.parameters]
    .filter((each) => !isReparsed(each))
    .map(({ name }) => (ts.isIdentifier(name) ? name.text : ""));
  return [
    {
      start,
      end,
      name: isConstructor ? "constructor" : (named?.getText() ?? (isDefault ? "default" : undefined)),
      nameSpan: named && spanOf(named),
      kind: isConstructor ? "Constructor" : isAccessor ? "Property" : isMember ? "Method" : "Function",
      parameters: parameters.filter((name) => name !== "this"),
      body: spanOf(node.body),
      selves: isAccessor || isConstructor || hasOtherThis ? [] : [isMember ? "this" : ""],
    },
  ];
}

/** The name of the variable or property that a value is given to. */
function holderNameOf(value: ts.Node): ts.Node | undefined {
  let holder = value.parent;
  while (unwrap(holder) === value) holder = holder.parent;
  if (ts.isVariableDeclaration(holder) || ts.isPropertyAssignment(holder) || ts.isPropertyDeclaration(holder))
    return holder.name;
  if (!ts.isBinaryExpression(holder) || holder.operatorToken.kind !== SyntaxKind.EqualsToken) return undefined;
  if (ts.isPropertyAccessExpression(holder.left)) return holder.left.name;
  return ts.isIdentifier(holder.left) ? holder.left : undefined;
}

function isMemberName({ parent }: ts.Node): boolean {
  if (ts.isPropertyAccessExpression(parent)) return !isExportsObject(parent.expression);
  return ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent);
}

/** A number keeps its name through arithmetic, as in `DAY = 24 * 60`, and in a table of numbers. */
function isNamed(number: ts.Node): boolean {
  const isLiteral = (written: ts.Node): boolean => {
    const node = unwrap(written);
    if (ts.isPrefixUnaryExpression(node)) return isLiteral(node.operand);
    if (ts.isBinaryExpression(node)) return ts.isNumericLiteral(unwrap(node.right)) && isLiteral(node.left);
    return ts.isNumericLiteral(node);
  };
  let holder = number.parent;
  while (isLiteral(holder) || ts.isArrayLiteralExpression(holder) || ts.isAsExpression(holder)) holder = holder.parent;
  return NAMERS.has(holder.kind) || ts.isElementAccessExpression(number.parent);
}
