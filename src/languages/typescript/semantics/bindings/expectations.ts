// A matcher takes any value, so no checker ties what a test expects to what it is compared with:
//
//   expect(order).toEqual({ lines: [{ total: 3 }] });        // `total` must be the member of a line
//   expect(save).toHaveBeenCalledWith(expect.objectContaining({ total: 3 }));

import * as ts from "typescript/ast";
import { all, type Checker, SignatureKind, type Type } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import { ASSERTS_EQUAL, MATCHERS, type Matcher, PARTIAL_MATCHER } from "../../frameworks/matchers.js";
import { withWrappers } from "../../scopes/access.js";
import { isQuoted, unwrap } from "../../syntax/nodes.js";
import { alternativesOf, propertiesNamed } from "./declaration-refs.js";

interface Expectation {
  actual: ts.Node;
  compares: Matcher["compares"];
  /** Among the arguments of the call that it expects. */
  position: number;
  isAwaited: boolean;
}

/** The types of the values that a test compares this one with. None where it is no expected value. */
export function* comparedTypesOf(checker: Checker, value: ts.Node): Query<readonly Type[]> {
  const node = withWrappers(value);
  const { parent } = node;
  if (ts.isPropertyAssignment(parent) && (ts.isIdentifier(parent.name) || isQuoted(parent.name))) {
    const members = yield* propertiesNamed(checker, yield* comparedTypesOf(checker, parent.parent), parent.name.text);
    return members.length === 0 ? [] : yield* flatten(yield* checker.getTypeOfSymbol.gen(members));
  }
  if (ts.isArrayLiteralExpression(parent)) return yield* elementsOf(yield* comparedTypesOf(checker, parent));
  if (ts.isCallExpression(parent) && PARTIAL_MATCHER.test(parent.expression.getText()))
    return yield* comparedTypesOf(checker, parent);

  const expectation = expectationAt(node);
  if (!expectation || expectation.compares === "key") return [];
  const types = yield* typesOfActual(checker, expectation);
  if (expectation.compares !== "arguments") return expectation.compares === "value" ? types : yield* elementsOf(types);
  const signatures = yield* all(...types.map((type) => checker.getSignaturesOfType.gen(type, SignatureKind.Call)));
  return yield* flatten(
    yield* all(...signatures.flat().map((each) => checker.getParameterType.gen(each, expectation.position))),
  );
}

/** For the "a" of `expect(b).toHaveProperty("a")`, the types of `b`. */
export function* typesTestedFor(checker: Checker, key: ts.Node): Query<readonly Type[]> {
  const expectation = expectationAt(key);
  return expectation?.compares === "key" ? yield* typesOfActual(checker, expectation) : [];
}

export function isExpected(value: ts.Node): boolean {
  return expectationAt(value) !== undefined;
}

function expectationAt(argument: ts.Node): Expectation | undefined {
  const call = argument.parent;
  if (!ts.isCallExpression(call) || call.expression === argument) return undefined;
  const at = call.arguments.indexOf(argument as ts.Expression);
  const words: string[] = [];
  let root: ts.Node = call.expression;
  for (; ts.isPropertyAccessExpression(root); root = root.expression) words.push(root.name.text);
  const [first] = call.arguments;
  if (at === 1 && first && ts.isIdentifier(root) && ASSERTS_EQUAL.test(words[0] ?? root.text))
    return { actual: first, compares: "value", position: 0, isAwaited: false };

  const isExpect = ts.isCallExpression(root) && /^expect(\.soft)?$/.test(root.expression.getText());
  const actual = isExpect ? (root as ts.CallExpression).arguments[0] : undefined;
  const matcher = actual && MATCHERS.find(({ name }) => name.test(words[0] ?? ""));
  if (!actual || !matcher || words.some((word) => /^(rejects|property|rejected\w*)$/.test(word))) return undefined;
  const position = at - (matcher.skips ?? 0);
  if (position < 0 || (position > 0 && matcher.compares !== "arguments")) return undefined;
  const isAwaited = words.some((word) => word === "resolves" || word === "eventually");
  return { actual, compares: matcher.compares, position, isAwaited };
}

function* typesOfActual(checker: Checker, { actual, isAwaited }: Expectation): Query<readonly Type[]> {
  const type = yield* checker.getTypeAtLocation.gen(unwrap(actual));
  return yield* alternativesOf(isAwaited ? yield* checker.getAwaitedType.gen(type) : type);
}

function* elementsOf(lists: readonly Type[]): Query<Type[]> {
  return yield* flatten(yield* all(...lists.map((list) => list.getNumberIndexType.gen())));
}

function* flatten(types: readonly (Type | undefined)[]): Query<Type[]> {
  return (yield* all(...types.map(alternativesOf))).flat();
}
