// What a test does with a function that Jest or Vitest has replaced.
//
//   expect(leg).toHaveBeenCalledWith("a", "b");      →      expect(leg).toHaveBeenCalledWith("b", "a");

import * as ts from "typescript/ast";
import type { NodeHandle } from "typescript/sync";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { Context } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { findMocks } from "../../modules/mocks.js";
import { dottedName } from "../../modules/module-references.js";
import { withWrappers } from "../../scopes/access.js";
import { isInside } from "../../scopes/nesting.js";
import { variableOf } from "../../scopes/variables.js";
import { declarationAt } from "../../semantics/bindings/declaration-refs.js";
import { mentionsOf } from "../../semantics/bindings/occurrences.js";
import { callOf } from "../../semantics/uses/calls.js";
import { assignedValueOf } from "../../semantics/uses/signatures.js";
import { isAssignment, isQuoted, nameChildOf, spanOf, unwrap, walk } from "../../syntax/nodes.js";

const EXPECTS_ARGUMENTS = /^to(HaveBeen|Be)(Last|Nth)?Called(ExactlyOnce)?With$/;
const IGNORES_ARGUMENTS =
  /^(to(HaveBeen|Be)Called(Times|Once)?|toBe(Defined|Truthy)|mock((Return|Resolved|Rejected)Value(Once)?|Clear|Reset|Restore))$/;

const SPIES = /\b(spyOn|sinon\.(spy|stub)|sandbox\.(spy|stub)|mock\.method)\s*[(<]/;

export type MockUse =
  /** It lists the arguments of a call, as the call itself does. */
  | { kind: "expectation"; call: ts.Node; args: readonly ts.Node[] }
  /** `opaque` may read the arguments in any way, as `mock.calls` and `mockImplementation` do. */
  | { kind: "harmless" | "opaque" };

/** Undefined where a use of a function does not treat it as a mock. */
export function mockUseAt(use: ts.Node): MockUse | undefined {
  const given = withWrappers(use);
  const taker = ts.isCallExpression(given.parent) && given.parent.arguments[0] === given ? given.parent : undefined;
  const isTaken = taker !== undefined && /^(expect|(jest|vi)\.mocked)$/.test(dottedName(taker.expression) ?? "");
  let member = (isTaken ? taker : given).parent;
  if (ts.isPropertyAccessExpression(member) && member.name.text === "not") member = member.parent;
  const name = ts.isPropertyAccessExpression(member) ? member.name.text : "";
  if (!isTaken && !/^mock([A-Z]|$)/.test(name)) return undefined;
  const call = callOf(member);
  if (call && EXPECTS_ARGUMENTS.test(name))
    return { kind: "expectation", call, args: call.arguments.slice(name.includes("Nth") ? 1 : 0) };
  return { kind: IGNORES_ARGUMENTS.test(name) ? "harmless" : "opaque" };
}

/**
 * The members of mock factories that take the place of a function of `home`, and see its arguments under another name:
 * `vi.mock("./mail.js", () => ({ send: fake }))`, where the test expects something of `fake`.
 */
export function standInsInFactories(context: Context, home: string, name: string): FileSpan[] {
  const seesArguments = (node: ts.Node): boolean =>
    ts.isFunctionLikeDeclaration(node)
      ? node.parameters.length > 0
      : ts.isIdentifier(node) &&
        variableOf(node)?.kind !== "import" &&
        (variableOf(node)?.uses ?? []).some((use) => (mockUseAt(use.node)?.kind ?? "harmless") !== "harmless");
  const found: FileSpan[] = [];
  for (const { path, factory, targets } of findMocks(context, (text) => text.includes(name)))
    if (factory && targets.includes(home))
      walk(factory, (member) => {
        if (!ts.isObjectLiteralElement(member) || nameChildOf(member)?.getText() !== name) return;
        let isSeen = false;
        walk(member, (node) => {
          isSeen ||= seesArguments(node);
        });
        if (isSeen) found.push({ path, ...spanOf(member) });
      });
  return found;
}

/**
 * The spies on a method that see its arguments, as `const spy = vi.spyOn(cart, "add")` does before
 * `expect(spy).toHaveBeenCalledWith(…)`.
 */
export function spiesOnMethod(context: Context, signatures: readonly ts.Node[], name: string): ts.Node[] {
  const view = viewOf(context);
  const files = [...mentionsOf(view, name, view.layout.sources).keys()].filter((path) =>
    SPIES.test(view.snapshot.text(path)),
  );
  const isOurs = (declaration: NodeHandle): boolean => {
    const node = declarationAt(view, declaration);
    return node !== undefined && signatures.some((each) => isInside(each, node));
  };
  return view.openAll(files).flatMap(({ sourceFile, project: { checker } }) => {
    const spies: ts.Node[] = [];
    walk(sourceFile, (call) => {
      const [object, key] =
        ts.isCallExpression(call) && SPIES.test(`${call.expression.getText()}(`) ? call.arguments : [];
      if (!object || !key || !isQuoted(key) || key.text !== name || !mayReadArguments(call)) return;
      const member = checker.getTypeAtLocation(unwrap(object)).getNonNullableType().getProperty(name);
      if (member?.declarations.some(isOurs) ?? true) spies.push(key);
    });
    return spies;
  });
}

/** A spy that nothing keeps is asked through the method itself, which is a use of its own. */
function mayReadArguments(spy: ts.Node): boolean {
  const node = withWrappers(spy);
  const { parent } = node;
  if (ts.isExpressionStatement(parent)) return false;
  const call = ts.isPropertyAccessExpression(parent) ? callOf(parent) : undefined;
  if (call)
    return (
      call.arguments.some((each) => ts.isFunctionLike(each) && each.parameters.length > 0) || mayReadArguments(call)
    );
  if (ts.isPropertyAccessExpression(parent) && parent.name.text === "and") return mayReadArguments(parent);
  const holder = ts.isVariableDeclaration(parent) ? parent.name : isAssignment(parent) ? parent.left : undefined;
  const uses = holder && variableOf(holder)?.uses.filter((use) => use.node !== holder);
  return uses?.some((use) => mockUseAt(use.node)?.kind !== "harmless") ?? true;
}

/** Whether a member is given `jest.fn()` or `vi.fn()`, directly or through a variable. */
export function holdsMock(declaration: ts.Node): boolean {
  const value = ts.isShorthandPropertyAssignment(declaration) ? declaration.name : assignedValueOf(declaration);
  const holder = value && ts.isIdentifier(value) ? variableOf(value)?.declarations[0]?.parent : undefined;
  return /^(jest|vi)\s*\.fn\b/.test((holder ? assignedValueOf(holder) : value)?.getText() ?? "");
}
