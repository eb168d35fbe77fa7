import * as ts from "typescript/ast";
import type { DraftContext } from "../../../language.js";
import { variableOf } from "../../behaviour/variables.js";
import { isPlatformFile } from "../../semantics/effects/built-ins.js";
import { checkerAt } from "../editing/typing.js";
import { callOf } from "../uses/calls.js";

const CALLED_AT_ONCE =
  /^(?:map|flatMap|filter|forEach|reduce|reduceRight|some|every|find|findIndex|findLast|findLastIndex|sort|toSorted|replace|replaceAll|from)$/;
const CALLED_LATER = /^(?:then|catch|finally|setTimeout|setInterval|setImmediate|queueMicrotask)$/;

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
  return CALLED_AT_ONCE.test(builtInGiven(context, argument) ?? "");
}

/** Whether a function is handed to code that only calls it, and so cannot tell it from another that does the same. */
export function isOnlyCalled(context: DraftContext, argument: ts.Node): boolean {
  const call = argument.parent;
  if (!ts.isCallExpression(call) || call.expression === argument) return false;
  const builtIn = builtInGiven(context, argument);
  if (builtIn !== undefined) return CALLED_AT_ONCE.test(builtIn) || CALLED_LATER.test(builtIn);

  const signature = checkerAt(context, call).getResolvedSignature(call).declaration?.resolve() as ts.Node | undefined;
  const name = signature && ts.isFunctionDeclaration(signature) ? signature.name : undefined;
  // The implementation comes after its overloads.
  const callee = (name && variableOf(name)?.declarations.at(-1)?.parent) ?? signature;
  if (!callee || !ts.isFunctionLikeDeclaration(callee) || ts.isMethodDeclaration(callee) || !callee.body) return false;
  const parameter = valueParametersOf(callee)[call.arguments.indexOf(argument as ts.Expression)];
  const variable = parameter && !parameter.dotDotDotToken && variableOf(parameter.name);
  return !!variable && variable.uses.every(({ node, inType }) => inType || callOf(node));
}

/** The parameters that arguments fill, which `this` is not. */
export function valueParametersOf({ parameters }: ts.SignatureDeclaration): ts.ParameterDeclaration[] {
  return parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== "this");
}
