// A test builds its mocks and its expected data from literals of no declared type, and hands them on through `any`.
//
//   const users = { findById: vi.fn() };       const expected = () => ({ total: 3 });

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { CompilerView } from "../../compiler/view.js";
import { nameChildOf } from "../../syntax/nodes.js";
import type { Occurrence } from "../bindings/occurrences.js";
import type { References } from "../bindings/references.js";
import type { Shapes } from "./shapes.js";

export const TEST_SUPPORT = /mock|fixture|stub|fake|factor(y|ies)|test/i;

/** The keys that fill no declared member, in the tests that load the member's code and in their helpers. */
export function keysOfDoubles(view: CompilerView, references: References): Occurrence[] {
  const { origin, family, candidates } = references;
  if (!origin.isMember) return [];
  const keys = candidates.filter(({ node, path, meanings, local, outer }) => {
    const [own, ...others] = new Set(meanings.at(-1)?.map(({ key }) => key));
    if (own === undefined || others.length > 0 || !isKeyOfLiteral(node)) return false;
    return !family.includes([...local, ...outer]) && (isTestPath(path) || TEST_SUPPORT.test(path));
  });
  if (keys.length === 0) return [];
  const { graph } = view;
  const users = graph.dependentsOf(family.members.flatMap(({ path }) => path ?? []));
  const loaded = new Set(graph.dependenciesOf([...users].filter(isTestPath)));
  return keys.filter(({ path }) => path.includes("__mocks__/") || loaded.has(path));
}

function isKeyOfLiteral(name: ts.Node): boolean {
  const holder = name.parent.parent;
  return nameChildOf(name.parent) === name && (ts.isObjectLiteralExpression(holder) || ts.isClassExpression(holder));
}

/** Whether the key of a literal is received as a declared member, as it is in `{ provide: Users, useValue: { find } }`. */
export function fillsMemberTest(name: string, { meetings }: Shapes): (occurrence: Occurrence) => boolean {
  const met = new Set(
    meetings.flatMap(({ source, target }) => {
      const keys = new Set([...(source.get(name) ?? []), ...(target.get(name) ?? [])].map(({ key }) => key));
      return keys.size > 1 ? [...keys] : [];
    }),
  );
  return ({ node, meanings }) => isKeyOfLiteral(node) && (meanings.at(-1) ?? []).some(({ key }) => met.has(key));
}
