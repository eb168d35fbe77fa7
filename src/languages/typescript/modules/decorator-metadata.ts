// With `emitDecoratorMetadata`, some annotations are compiled to values, which an injector reads:
//
//   @Controller() class Login { constructor(auth: AuthService) {} }       // needs AuthService as the module loads

import * as ts from "typescript/ast";
import type { ProjectLayout } from "../projects/layout.js";
import type { Use } from "../scopes/variables.js";
import { childrenOf } from "../syntax/nodes.js";

export function emitsMetadata(layout: ProjectLayout, path: string): boolean {
  return layout.ownerOf(path)?.config?.options.emitDecoratorMetadata === true;
}

/** Whether a type is the whole annotation of a decorated member, or of one of its parameters. */
export function isReflected(layout: ProjectLayout, path: string, type: ts.Node): boolean {
  if (!emitsMetadata(layout, path)) return false;
  const holder = ts.findAncestor(type.parent, (each) => !ts.isUnionTypeNode(each) && !ts.isParenthesizedTypeNode(each));
  const member = holder && ts.isParameterDeclaration(holder) ? holder.parent : holder;
  if (!member || !ts.isClassElement(member)) return false;
  const decorated = [member, ...childrenOf(member), ...(ts.isConstructorDeclaration(member) ? [member.parent] : [])];
  return decorated.some((each) => childrenOf(each).some(ts.isDecorator));
}

/** Whether a name is still there when the code runs, if it names a class. */
export function isValueUse(
  layout: ProjectLayout,
  path: string,
  { node, inType }: Pick<Use, "inType"> & { node: ts.Node },
): boolean {
  const type = inType ? ts.findAncestor(node.parent, (each) => !ts.isQualifiedName(each)) : undefined;
  return type === undefined || (ts.isTypeReferenceNode(type) && isReflected(layout, path, type));
}
