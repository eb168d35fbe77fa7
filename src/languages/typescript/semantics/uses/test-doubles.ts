// A test builds its mocks and its expected data from literals of no declared type, and hands them on through `any`.
//
//   const users = { findById: vi.fn() };       const expected = () => ({ total: 3 });

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { CompilerView } from "../../compiler/view.js";
import { withWrappers } from "../../scopes/access.js";
import { isExported, variableOf } from "../../scopes/variables.js";
import { isAssignment, nameChildOf, unwrap } from "../../syntax/nodes.js";
import type { Occurrence } from "../bindings/occurrences.js";
import type { References } from "../bindings/references.js";
import { holdersOf } from "./holders.js";
import { isArgument } from "./lookups.js";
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

/** The calls that install a double, or say what one gives. */
const INSTALLS =
  /\.(mock|doMock|unstable_mockModule|module|setMock|stubGlobal|mock(Return|Resolved|Implementation)\w*|callFake|callsFake)$/;
const PATCHES = /^(Object|Reflect)\.(assign|set|definePropert(y|ies))$/;

/**
 * Where a test hands the object with these members to code that knows it by another type, or by none:
 *
 *   vi.mock("./store", () => ({ search: { query: "" } }));
 */
export function installationsOf(view: CompilerView, declarations: readonly ts.Node[]): ts.Node[] {
  const paths = declarations.map((each) => view.spanOf(each)?.path ?? "");
  if (!paths.every((path) => isTestPath(path) || TEST_SUPPORT.test(path) || /setup/i.test(path))) return [];
  return declarations.flatMap(({ parent: holder }, index) => {
    if (!ts.isObjectLiteralExpression(holder) && !ts.isClassLikeDeclaration(holder)) return [];
    if (paths[index]?.includes("__mocks__/") && !ts.findAncestor(holder, isKeptInside)) return [holder];
    return holdersOf(holder).find((node) => isInstalled(withWrappers(node))) ?? [];
  });
}

function isKeptInside(node: ts.Node): boolean {
  const variable = ts.isVariableDeclaration(node) ? variableOf(node.name) : undefined;
  return (
    variable !== undefined &&
    !isExported(variable) &&
    variable.uses.every((use) => ts.isAccessExpression(use.node.parent))
  );
}

function isInstalled(value: ts.Node): boolean {
  const { parent } = value;
  if (ts.isPropertyAssignment(parent)) return /^use(Factory|Class|Value)$/.test(parent.name.getText());
  if (isAssignment(parent)) return parent.right === value && isShared(parent.left);
  if (!isArgument(value)) return false;
  const { expression, arguments: [target] = [] } = parent as ts.CallExpression;
  const callee = expression.getText();
  return INSTALLS.test(callee) || (PATCHES.test(callee) && !!target && target !== value && isShared(target));
}

/** A global or an import, or a part of one. */
function isShared(place: ts.Node): boolean {
  const node = unwrap(place);
  if (ts.isAccessExpression(node)) return isShared(node.expression);
  return ts.isIdentifier(node) && (variableOf(node)?.kind ?? "import") === "import";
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
