// A member's name is also a value wherever a type is made of keys, and the program may show, send or receive it:
//
//   const columns: (keyof Row)[] = ["name"];       columns.join()       LABELS[order.status]

import * as ts from "typescript/ast";
import { type Type, TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { GapSearch } from "../../../api/gaps.js";
import { askEach, type Query } from "../../compiler/requests.js";
import { isCallee, withWrappers } from "../../scopes/access.js";
import { isQuoted, nameChildOf, walk } from "../../syntax/nodes.js";
import { alternativesOf } from "../bindings/declaration-refs.js";
import { UNTYPED } from "../type-flags.js";
import { testFor } from "./holder-test.js";
import { isArgument, lookupAt } from "./lookups.js";
import type { Uses } from "./search.js";
import { suspectsIn } from "./suspects.js";

/** These take a key to find a member by it. */
const FINDS_BY_KEY = /^(Object|Reflect)\.|\.(hasOwnProperty(\.call)?|includes|indexOf|has)$/;

const areOutside = new WeakMap<Uses, boolean>();

/** Whether outside data is said to hold the name, as a field of type `keyof typeof LABELS` does. */
export function isKeyOfOutsideData(uses: Uses): boolean {
  const answer = areOutside.get(uses) ?? suspectsWithKey(uses, ["parse"]).length > 0;
  areOutside.set(uses, answer);
  return answer;
}

/** The places where a string that a rename respells as a key is used as text. */
export function textUsesOfKey(search: GapSearch, uses: Uses): ts.Node[] {
  const { view, name, references, shapes } = uses;
  if (!references.candidates.some((each) => isValue(each.node) && search.isEdited(each))) return [];
  const files = view.openAll(shapes.files.filter((path) => !isTestPath(path)));
  const shown = files.flatMap(({ sourceFile, project: { checker } }) => {
    const values: ts.Node[] = [];
    walk(sourceFile, (node) => {
      const isRead = (ts.isIdentifier(node) || ts.isAccessExpression(node)) && ts.isExpression(node);
      if (isRead && (isInText(node) || isHandedOver(node))) values.push(node);
      return !ts.isTypeNode(node) && !ts.isThrowStatement(node);
    });
    return askEach(view.compiler.api, values, function* (node): Query<ts.Node[]> {
      const type = yield* checker.getTypeAtLocation.gen(node);
      const isJoined = ts.isPropertyAccessExpression(node.parent) && node.parent.name.text === "join";
      const key = isJoined ? yield* type.getNumberIndexType.gen() : type;
      if (!key?.isUnionType() || !spells(yield* key.getTypes.gen(), name)) return [];
      if (isInText(node)) return [node];
      const expected = yield* checker.getContextualType.gen(withWrappers(node) as ts.Expression);
      return (yield* alternativesOf(expected)).some(({ flags }) => flags & (TypeFlags.String | UNTYPED)) ? [node] : [];
    }).flat();
  });
  return [...shown, ...suspectsWithKey(uses, ["print", "payload"])];
}

function suspectsWithKey({ view, name, shapes }: Uses, kinds: readonly string[]): ts.Node[] {
  const holdsKey = testFor(view, (type) => type.isUnionType() && spells(type.getTypes(), name));
  return view.openAll(shapes.files).flatMap((file) =>
    suspectsIn(view, file)
      .filter(({ node, kind = lookupAt(node)?.kind }) => kind !== undefined && kinds.includes(kind))
      .filter(({ type }) => holdsKey(file.project.checker, type, true))
      .map(({ node }) => node),
  );
}

function spells(alternatives: readonly Type[], name: string): boolean {
  return alternatives.some((each) => each.isStringLiteralType() && each.value === name);
}

/** A string that code holds, unlike one that only names a member where it stands. */
function isValue(node: ts.Node): boolean {
  const { parent } = node;
  const isKey = ts.isElementAccessExpression(parent) || ts.isLiteralTypeNode(parent) || nameChildOf(parent) === node;
  return isQuoted(node) && !isKey && !(ts.isBinaryExpression(parent) && parent.left === node);
}

function isInText(value: ts.Node): boolean {
  const node = withWrappers(value);
  const { parent } = node;
  if (ts.isBinaryExpression(parent)) return parent.operatorToken.kind === ts.SyntaxKind.PlusToken;
  if (ts.isPropertyAccessExpression(parent)) return parent.expression === node && isCallee(parent);
  return ts.isTemplateSpan(parent) || (ts.isJsxExpression(parent) && !ts.isJsxAttribute(parent.parent));
}

function isHandedOver(value: ts.Node): boolean {
  const node = withWrappers(value);
  const { parent } = node;
  if (isArgument(node)) return !FINDS_BY_KEY.test((parent as ts.CallExpression).expression.getText());
  return ts.isShorthandPropertyAssignment(parent) || (ts.isPropertyAssignment(parent) && parent.initializer === node);
}
