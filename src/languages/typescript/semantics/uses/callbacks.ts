import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import { variableOf } from "../../scopes/variables.js";
import { isPlatformFile, mayBeBuiltIn } from "../../semantics/effects/built-ins.js";
import { callOf } from "./calls.js";
import { implementationOf, valueParametersOf } from "./signatures.js";

/** The name of the standard function to which a node is an argument. */
export function builtInGiven(context: DraftContext, argument: ts.Node): string | undefined {
  const call = argument.parent;
  if (!ts.isCallExpression(call) || call.expression === argument) return undefined;
  const name = ts.isPropertyAccessExpression(call.expression) ? call.expression.name : call.expression;
  const symbol = ts.isIdentifier(name) ? checkerAt(context, name).getSymbolAtLocation(name) : undefined;
  return symbol?.declarations.some(({ path }) => isPlatformFile(path)) ? symbol.name : undefined;
}

/** Whether a function is handed to `map` or the like, which is done with it when it returns. */
export function isCalledAtOnce(context: DraftContext, argument: ts.Node): boolean {
  return mayBeBuiltIn(builtInGiven(context, argument) ?? "", ({ calls }) => calls === "now");
}

/** Whether a function is handed to code that only calls it, and so cannot tell it from another that does the same. */
export function isOnlyCalled(context: DraftContext, argument: ts.Node): boolean {
  const call = argument.parent;
  if (!ts.isCallExpression(call) || call.expression === argument) return false;
  const builtIn = builtInGiven(context, argument);
  if (builtIn !== undefined) return mayBeBuiltIn(builtIn, ({ calls }) => calls);

  const signature = checkerAt(context, call).getResolvedSignature(call).declaration?.resolve() as ts.Node | undefined;
  const callee = signature && implementationOf(signature);
  if (!callee || ts.isMethodDeclaration(callee)) return false;
  const parameter = valueParametersOf(callee)[call.arguments.indexOf(argument as ts.Expression)];
  const variable = parameter && !parameter.dotDotDotToken && variableOf(parameter.name);
  return !!variable && variable.uses.every(({ node, inType }) => inType || callOf(node));
}
