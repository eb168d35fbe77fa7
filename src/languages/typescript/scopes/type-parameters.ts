import * as ts from "typescript/ast";
import { usesIn } from "./variables.js";

export function typeParametersIn(node: ts.Node | undefined): ts.TypeParameterDeclaration[] {
  const declarations = node ? usesIn(node).flatMap(({ variable }) => variable?.declarations[0]?.parent ?? []) : [];
  return declarations.filter(ts.isTypeParameterDeclaration);
}

/** The positions of those that no parameter has. No argument can show that they are right, so they are casts. */
export function uncheckedTypeParametersOf({ parameters, typeParameters }: ts.SignatureDeclaration): number[] {
  const checked = new Set(parameters.flatMap(typeParametersIn));
  return (typeParameters ?? []).flatMap((each, position) => (checked.has(each) ? [] : [position]));
}
