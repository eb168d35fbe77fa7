// What a test does with a function that Jest or Vitest has replaced.
//
//   expect(leg).toHaveBeenCalledWith("a", "b");      →      expect(leg).toHaveBeenCalledWith("b", "a");

import * as ts from "typescript/ast";
import { dottedName } from "../../modules/module-references.js";
import { withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { callOf } from "../../semantics/uses/calls.js";
import { assignedValueOf } from "../../semantics/uses/signatures.js";

const EXPECTS_ARGUMENTS = /^to(HaveBeen|Be)(Last|Nth)?Called(ExactlyOnce)?With$/;
const IGNORES_ARGUMENTS =
  /^(to(HaveBeen|Be)Called(Times|Once)?|mock((Return|Resolved|Rejected)Value(Once)?|Clear|Reset|Restore))$/;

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

/** Whether a member is given `jest.fn()` or `vi.fn()`, directly or through a variable. */
export function holdsMock(declaration: ts.Node): boolean {
  const value = ts.isShorthandPropertyAssignment(declaration) ? declaration.name : assignedValueOf(declaration);
  const holder = value && ts.isIdentifier(value) ? variableOf(value)?.declarations[0]?.parent : undefined;
  return /^(jest|vi)\s*\.fn\b/.test((holder ? assignedValueOf(holder) : value)?.getText() ?? "");
}
