import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { DraftContext } from "../../../api/language.js";
import type { Occurrence } from "../../semantics/bindings/occurrences.js";
import { occurrencesOf, type References } from "../../semantics/bindings/references.js";
import { nameChildOf } from "../../syntax/nodes.js";

/** The members that the language uses by name, with nothing in the source to follow, and when it does. */
const PROTOCOLS: [names: string[], applies: (occurrence: Occurrence) => boolean][] = [
  [["toString", "valueOf", "toJSON", "then"], mayBeCallable],
  [["next", "return", "throw"], ({ node }) => isOfIterator(node.parent)],
  [["done", "value"], ({ node }) => isResultOfIterator(node.parent)],
  [["length"], ({ node }) => isArrayLike(node.parent)],
  [["key"], ({ node }) => ts.isJsxAttribute(node.parent)],
  [["children"], ({ node }) => node.text === "children" && holdsMarkup(node.parent)],
];

export function objectToProtocolNames({ draft }: DraftContext, references: References, newName: string): void {
  const { name, origin } = references;
  for (const [names, applies] of PROTOCOLS) {
    const used = names.find((each) => each === name || each === newName);
    const place = used === undefined ? undefined : [origin, ...occurrencesOf(references)].find(applies);
    if (!place) continue;
    draft.object({
      name: used === name ? "E_UNSAFE_REFACTORING" : "E_NAME_CONFLICT",
      problem: `The run time uses a member named ${used} by itself, so ${used === name ? "losing" : "gaining"} that name changes what the program does.`,
      remedy: "Keep that name out of the rename, or pass force if this is what you want.",
      places: [{ path: place.path, offset: place.start, reason: `${name} would become ${newName}` }],
    });
  }
}

function mayBeCallable({ node, project }: Occurrence): boolean {
  const type = project.checker.getTypeAtLocation(node);
  return (type.flags & TypeFlags.Any) !== 0 || type.getNonNullableType().getCallSignatures().length > 0;
}

/** JSX passes what an element encloses as `children`. */
function holdsMarkup(member: ts.Node): boolean {
  const type = ts.isPropertySignatureDeclaration(member) ? member.type?.getText() : undefined;
  return /\b(React(Node|Element)|JSX\.Element|ComponentChildren)\b/.test(type ?? "");
}

/** Whether it stands beside numbered members, as in `{ 0: "a", size: 1 }` or `this[this.size++] = item`. */
function isArrayLike(member: ts.Node): boolean {
  const owner = ts.isObjectLiteralElement(member) ? member.parent : ts.findAncestor(member, ts.isClassLikeDeclaration);
  if (!owner || (ts.isPropertyAccessExpression(member) && member.expression.getText() !== "this")) return false;
  const isNumbered = (node: ts.Node): true | undefined =>
    /^\d+$/.test(nameChildOf(node)?.getText() ?? "") ||
    (ts.isIndexSignatureDeclaration(node) && /:\s*number\s*\]/.test(node.getText())) ||
    undefined;
  return owner.forEachChild(isNumbered) ?? /\bthis\[[^\]]*(?:\d|\+\+)\]/.test(owner.getText());
}

/** Whether it stands beside a `[Symbol.iterator]`, or in an object that one returns. */
function isOfIterator(member: ts.Node): boolean {
  if (!ts.isObjectLiteralElement(member) && !ts.isClassElement(member)) return false;
  const iterates = (node: ts.Node): boolean =>
    /^\[Symbol\.(async)?[iI]terator\]$/.test(nameChildOf(node)?.getText() ?? "");
  const maker = returnerOf(member.parent);
  if (maker) return iterates(maker);
  const returnsItself = (node: ts.Node): true | undefined =>
    (iterates(node) && /\breturn this\s*[;}\n]/.test(node.getText())) || undefined;
  return member.parent.forEachChild(returnsItself) ?? false;
}

function isResultOfIterator(member: ts.Node): boolean {
  const method = ts.isObjectLiteralExpression(member.parent) ? returnerOf(member.parent) : undefined;
  return method !== undefined && nameChildOf(method)?.getText() === "next" && isOfIterator(method);
}

/** The method or property whose function returns this literal. */
function returnerOf(literal: ts.Node): ts.Node | undefined {
  const passes = (node: ts.Node): boolean => ts.isParenthesizedExpression(node) || ts.isConditionalExpression(node);
  const taker = ts.findAncestor(literal.parent, (node) => !passes(node));
  const isReturned = taker && (ts.isReturnStatement(taker) || ts.isArrowFunction(taker));
  const maker = isReturned ? ts.findAncestor(taker, ts.isFunctionLike) : undefined;
  return maker && (ts.isMethodDeclaration(maker) ? maker : maker.parent);
}
