import * as ts from "typescript/ast";
import { isTypeTest } from "../dead-code/type-tests.js";
import { commentedSpanOf } from "../syntax/comments.js";
import { childrenOf, nameChildOf } from "../syntax/nodes.js";

const HOOK_CALL = /^use[A-Z]\w*\s*[(<]/;
const SILENCED = /(eslint-disable-(next-)?line|(biome|deno-lint|oxlint)-(ignore|disable))\b.*unused/i;

/** Why its author seems to want a declaration or an import though nothing uses it. */
export function whyUnusedOnPurpose(declaration: ts.Node, path: string): string | undefined {
  const comments = commentsOn(declaration);
  if (SILENCED.test(comments)) return "a comment tells the linter that it is unused on purpose";
  const isVariable = ts.isVariableDeclaration(declaration);
  if (isVariable && HOOK_CALL.test(declaration.initializer?.getText() ?? ""))
    return "it calls a hook, which a component may do for the sake of the call";
  const checksTypes =
    ts.isTypeAliasDeclaration(declaration) ||
    (isVariable && declaration.initializer && (declaration.type || ts.isSatisfiesExpression(declaration.initializer)));
  const isMarked = nameChildOf(declaration)?.getText().startsWith("_") || comments.includes("@ts-expect-error");
  return (checksTypes && isMarked) || isTypeTest(declaration, path)
    ? "it looks like a check for the compiler"
    : undefined;
}

/** Whether JavaScript calls a member by itself. A loop does that with the methods of an iterator. */
export function isCalledByLanguage(member: ts.Node): boolean {
  const nameOf = (node: ts.Node): string => nameChildOf(node)?.getText() ?? "";
  const isIterator = childrenOf(member.parent).some((each) => nameOf(each) === "next");
  const name = nameOf(member);
  return /^(toString|valueOf|toJSON|then|\[Symbol\.\w+\])$/.test(name) || (isIterator && /^(return|throw)$/.test(name));
}

export function isMarkedPublic(declaration: ts.Node): boolean {
  return /@public\b/.test(commentsOn(declaration));
}

/** Those of the node, and of the statement that it is a part of. */
function commentsOn(node: ts.Node): string {
  const { text } = node.getSourceFile();
  const statement = ts.findAncestor(node, (each) => ts.isStatement(each) || ts.isClassElement(each)) ?? node;
  const item = ts.isIdentifier(node) ? node.parent : node;
  return [...new Set([item, statement])]
    .map((each) => {
      const { start, end } = commentedSpanOf(each);
      return `${text.slice(start, each.getStart())}\n${text.slice(each.end, end)}`;
    })
    .join("\n");
}
