import * as ts from "typescript/ast";
import type { NodeHandle } from "typescript/sync";
import type { CompilerView } from "../../compiler/view.js";
import { variableOf } from "../../scopes/variables.js";
import { bare, isReparsed, nameChildOf } from "../../syntax/nodes.js";
import { declarationAt } from "../bindings/declaration-refs.js";

/**
 * The signatures that a declaration writes out: its own, or those of its type and value. Undefined where it takes
 * one from elsewhere, as `const f: Handler = …` and `{ f: other }` do.
 */
export function signaturesOf(declaration: ts.Node): ts.SignatureDeclaration[] | undefined {
  if (ts.isAccessorDeclaration(declaration)) return undefined;
  if (ts.isSignatureDeclaration(declaration)) return [declaration];
  if (ts.isModuleDeclaration(declaration) || ts.isInterfaceDeclaration(declaration)) return [];
  if (ts.isTypeAliasDeclaration(declaration)) return [];
  if (ts.isParameterDeclaration(declaration)) return undefined;

  const { type } = declaration as { type?: ts.Node };
  const assigned = assignedValueOf(declaration);
  const value = assigned && bare(assigned);
  const isFunction = value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value));
  const typed = type && signaturesOfType(type);
  if ((value && !isFunction) || (type && !typed) || (!type && !value)) return undefined;
  return [...(isFunction ? [value] : []), ...(typed ?? [])];
}

/** What a variable, field, property or `a.b = …` is given where it is declared. */
export function assignedValueOf(declaration: ts.Node): ts.Node | undefined {
  const assignment = ts.isPropertyAccessExpression(declaration) ? declaration.parent : declaration;
  return ts.isBinaryExpression(assignment) ? assignment.right : (declaration as { initializer?: ts.Node }).initializer;
}

/** In `const a = function b() { b(); }`, the uses of `b`. */
export function usesOfOwnName(node: ts.Node): ts.Node[] {
  const name = ts.isFunctionExpression(node) || ts.isClassExpression(node) ? nameChildOf(node) : undefined;
  return (name && variableOf(name)?.uses.map((use) => use.node)) ?? [];
}

function signaturesOfType(type: ts.Node): ts.SignatureDeclaration[] | undefined {
  if (isReparsed(type)) return undefined;
  if (ts.isParenthesizedTypeNode(type)) return signaturesOfType(type.type);
  if (ts.isFunctionTypeNode(type)) return [type];
  if (ts.isTypeLiteralNode(type)) return type.members.filter(ts.isCallSignatureDeclaration);
  if (!ts.isUnionTypeNode(type)) return undefined;
  const present = type.types.filter((each) => !/^(?:null|undefined)$/.test(each.getText())).map(signaturesOfType);
  return present.every((each) => each !== undefined) ? present.flat() : undefined;
}

/** The implementation comes after its overloads. */
export function implementationOf(signature: ts.Node): ts.FunctionLikeDeclaration | undefined {
  const name = ts.isFunctionDeclaration(signature) ? signature.name : undefined;
  const callee = (name && variableOf(name)?.declarations.at(-1)?.parent) ?? signature;
  return ts.isFunctionLikeDeclaration(callee) && callee.body ? callee : undefined;
}

/** Undefined for a signature of a dependency or the platform. */
export function ownSignatureOf(view: CompilerView, handle: NodeHandle | undefined): ts.Node | undefined {
  return handle && view.sourcePathOf(handle.path) !== undefined ? declarationAt(view, handle) : undefined;
}

export function ownImplementationOf(
  view: CompilerView,
  handle: NodeHandle | undefined,
): ts.FunctionLikeDeclaration | undefined {
  const signature = ownSignatureOf(view, handle);
  return signature && implementationOf(signature);
}

/** The parameters that arguments fill, which `this` is not. */
export function valueParametersOf({ parameters }: ts.SignatureDeclaration): ts.ParameterDeclaration[] {
  return parameters.filter(({ name }) => !ts.isIdentifier(name) || name.text !== "this");
}
