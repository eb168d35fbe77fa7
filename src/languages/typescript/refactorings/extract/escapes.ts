import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { accessOf, isCallee, withWrappers } from "../../scopes/access.js";
import { contextUsesOf } from "../../scopes/context-uses.js";
import { isExported, isReassigned, variableOf } from "../../scopes/variables.js";
import { builtInCalledBy } from "../../semantics/effects/built-ins.js";
import { isPrimitive } from "../../semantics/effects/primitives.js";

/** The places where an object, or an object inside it, may be changed, kept or compared. */
export function escapesOf(reference: ts.Node, checker: Checker, seen = new Set<ts.Node>()): ts.Node[] {
  if (seen.has(reference)) return [];
  seen.add(reference);
  const node = withWrappers(reference);
  const { parent } = node;
  const follow = (next: ts.Node): ts.Node[] =>
    isPrimitive(checker.getTypeAtLocation(next)) ? [] : escapesOf(next, checker, seen);
  const followName = (name: ts.Node | undefined): ts.Node[] => {
    if (!name) return [];
    if (ts.isBindingPattern(name)) return [...name.elements].flatMap((element) => followName(element.name));
    const variable = variableOf(name);
    if (!variable || isReassigned(variable) || isExported(variable)) return [name];
    return variable.uses.flatMap((use) => (use.inType ? [] : follow(use.node)));
  };

  if (ts.isAccessExpression(parent) && parent.expression === node) {
    if (accessOf(parent).writes) return [parent];
    if (!isCallee(parent)) return follow(parent);
    const call = withWrappers(parent).parent;
    const builtIn = ts.isCallExpression(call) ? builtInCalledBy(call, checker) : undefined;
    if (!builtIn || builtIn.writes) return [call];
    if (holdsOnlyPrimitives(node, checker)) return [];
    return builtIn.callsBack ? [call] : follow(call);
  }
  if (ts.isVariableDeclaration(parent)) return followName(parent.name);
  if (ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer))
    return followName(parent.initializer.declarations[0]?.name);
  if (ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent))
    return holdsOnlyPrimitives(node, checker) ? [] : [parent];
  if (ts.isCallOrNewExpression(parent)) {
    if (isOnlyRead(node, parent, checker)) return [];
    const parameter = parameterFor(node, parent, checker);
    return parameter && followName(parameter.name).length === 0 ? [] : [parent];
  }
  if (ts.isConditionalExpression(parent)) return follow(parent);
  if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword) return [];
  return ts.isTemplateSpan(parent) || ts.isForInStatement(parent) ? [] : [node];
}

/** The parameter that receives an argument, where a plain function of the workspace is called by its name. */
function parameterFor(
  argument: ts.Node,
  call: ts.CallExpression | ts.NewExpression,
  checker: Checker,
): ts.ParameterDeclaration | undefined {
  const args: readonly ts.Node[] = call.arguments ?? [];
  const kind = variableOf(call.expression)?.kind;
  if ((kind !== "function" && kind !== "import") || args.some(ts.isSpreadElement)) return undefined;
  const callee = checker.getResolvedSignature(call).declaration?.resolve();
  if (!callee || !ts.isFunctionDeclaration(callee) || !callee.body || contextUsesOf(callee.body).arguments.length > 0)
    return undefined;
  return callee.parameters.filter(({ name }) => name.getText() !== "this")[args.indexOf(argument)];
}

function isOnlyRead(argument: ts.Node, call: ts.CallExpression | ts.NewExpression, checker: Checker): boolean {
  const builtIn = builtInCalledBy(call, checker);
  if (builtIn) {
    const keepsNothing = isPrimitive(checker.getTypeAtLocation(call)) || holdsOnlyPrimitives(argument, checker);
    const isPattern = checker.getTypeAtLocation(argument).getSymbol()?.name === "RegExp";
    const isSticky = ts.isRegularExpressionLiteral(argument) && /y[a-z]*$/.test(argument.text.split("/").at(-1) ?? "");
    return !builtIn.writes && !builtIn.callsBack && (isPattern ? !isSticky : keepsNothing);
  }
  const wanted = checker.getContextualType(argument as ts.Expression);
  const isReadonly = wanted !== undefined && /^(?:readonly |Readonly)/.test(checker.typeToString(wanted));
  return isReadonly && holdsOnlyPrimitives(argument, checker);
}

function holdsOnlyPrimitives(node: ts.Node, checker: Checker): boolean {
  const type = checker.getTypeAtLocation(node);
  const contents = type.isTypeReference()
    ? checker.getTypeArguments(type)
    : [...checker.getTypeOfSymbol(type.getProperties()), ...type.getIndexInfos().map(({ valueType }) => valueType)];
  return contents.every(isPrimitive);
}
