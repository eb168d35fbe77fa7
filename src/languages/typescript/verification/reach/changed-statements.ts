import * as ts from "typescript/ast";
import { tokensAround } from "../../syntax/comments.js";
import { childrenOf, walk } from "../../syntax/nodes.js";
import { isHidden } from "./hidden-code.js";

const MAY_DECLARE_TYPE = /\b(class|interface|enum|type)\b/;

/** Whether two versions of a function have the same inferred signature. */
export type SignatureComparer = (old: ts.Node, fresh: ts.Node) => boolean;

/** The top-level statements of each version of a file that the other lacks, apart from comments and hidden code. */
export function changedStatements(
  old: ts.SourceFile,
  fresh: ts.SourceFile,
  inferAlike: SignatureComparer,
): [old: ts.Statement[], fresh: ts.Statement[]] {
  const [left, right] = [[...old.statements], [...fresh.statements]];
  const placesByKey = new Map<string, number[]>();
  for (const [index, statement] of right.entries()) {
    const key = keyOf(statement);
    if (!placesByKey.get(key)?.push(index)) placesByKey.set(key, [index]);
  }
  const paired = new Set<ts.Statement>();
  // Pairs keep their order, on which overloads and narrowing depend.
  let next = 0;
  for (const statement of left) {
    const index = placesByKey.get(keyOf(statement))?.find((place) => place >= next) ?? -1;
    const other = right[index];
    if (!other || !areAlike(statement, other, inferAlike)) continue;
    paired.add(statement).add(other);
    next = index + 1;
  }
  const isChanged = (statement: ts.Statement): boolean => !paired.has(statement);
  return [left.filter(isChanged), right.filter(isChanged)];
}

/** Picks the statement to compare with: a declaration by its name, an import or export by its text. */
function keyOf(statement: ts.Statement): string {
  const first = ts.isVariableStatement(statement) ? statement.declarationList.declarations[0] : statement;
  const name = (first as { name?: ts.Node } | undefined)?.name;
  const isLink = ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement);
  return `${statement.kind} ${(isLink ? statement : name)?.getText()}`;
}

function areAlike(old: ts.Node, fresh: ts.Node, inferAlike: SignatureComparer): boolean {
  const pending: [ts.Node, ts.Node][] = [[old, fresh]];
  const bodies: [ts.Node, ts.Node][] = [];
  for (const [a, b] of pending) {
    if (a.getText() === b.getText() || (isHidden(a) && isHidden(b))) continue;
    if (isInferredBody(a) && isInferredBody(b)) {
      bodies.push([a, b]);
      continue;
    }
    const [ours, theirs] = [childrenOf(a), childrenOf(b)];
    const isLeaf = a.kind <= ts.SyntaxKind.LastToken;
    if (a.kind !== b.kind || isLeaf || tokensAround(a, ours) !== tokensAround(b, theirs)) return false;
    for (const [index, child] of ours.entries()) pending.push([child, theirs[index] as ts.Node]);
  }
  return bodies.every(([a, b]) => inferAlike(a.parent, b.parent));
}

function isInferredBody(node: ts.Node): boolean {
  const { parent } = node;
  const isBody = ts.isFunctionLikeDeclaration(parent) && parent.body === node;
  return isBody && !ts.isConstructorDeclaration(parent) && !declaresType(node);
}

/** A type that is declared in a body is printed by its name alone, so a change in it would not show. */
function declaresType(body: ts.Node): boolean {
  const kinds = [ts.isClassLikeDeclaration, ts.isInterfaceDeclaration, ts.isTypeAliasDeclaration, ts.isEnumDeclaration];
  let isFound = false;
  walk(body, (node) => {
    isFound ||= kinds.some((is) => is(node));
    return !isFound && MAY_DECLARE_TYPE.test(node.getText());
  });
  return isFound;
}
