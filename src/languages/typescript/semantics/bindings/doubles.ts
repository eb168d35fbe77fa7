// Jasmine makes a double from names alone, and its result has no type:
//
//   const auth = jasmine.createSpyObj("Auth", ["login"]);

import * as ts from "typescript/ast";
import type { Checker, Type } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import { MAKES_DOUBLE } from "../../frameworks/matchers.js";
import { withWrappers } from "../../scopes/access.js";
import { lookUp } from "../../scopes/variables.js";
import { isQuoted } from "../../syntax/nodes.js";
import { STRUCTURED } from "../type-flags.js";
import { alternativesOf } from "./declaration-refs.js";

/** The call that a list or a literal of members is given to. */
export function doubleMadeFrom({ parent }: ts.Node): ts.CallExpression | undefined {
  return ts.isCallExpression(parent) && MAKES_DOUBLE.test(parent.expression.getText()) ? parent : undefined;
}

/** What the double stands for: its type argument, the type that receives it, or the class that it is provided or named as. */
export function* doubledTypesOf(checker: Checker, members: ts.Node): Query<readonly Type[]> {
  const call = doubleMadeFrom(members);
  if (!call) return [];
  const [written] = call.typeArguments ?? [];
  const declared = written ? yield* checker.getTypeAtLocation.gen(written) : yield* checker.getContextualType.gen(call);
  if (declared && declared.flags & STRUCTURED) return yield* alternativesOf(declared);
  const [label] = call.arguments;
  const name = tokenOf(call) ?? (label && isQuoted(label) ? lookUp(label.text, call)?.declarations[0] : undefined);
  const prototype =
    name && (yield* checker.getPropertyOfType.gen(yield* checker.getTypeAtLocation.gen(name), "prototype"));
  return prototype ? [yield* checker.getTypeOfSymbol.gen(prototype)] : [];
}

/** The `Auth` of `{ provide: Auth, useValue: double }`. */
function tokenOf(double: ts.Node): ts.Node | undefined {
  const { parent } = withWrappers(double);
  if (!ts.isPropertyAssignment(parent) || parent.name.getText() !== "useValue") return undefined;
  const { properties } = parent.parent as ts.ObjectLiteralExpression;
  return properties.filter(ts.isPropertyAssignment).find(({ name }) => name.getText() === "provide")?.initializer;
}
