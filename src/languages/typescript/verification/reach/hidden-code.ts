import * as ts from "typescript/ast";
import { findWord } from "../../../../workspace/mentions.js";
import { nodeAt } from "../../syntax/nodes.js";

/**
 * Whether no type outside a node depends on it, because a written type stands in front of it.
 *
 *   function total(): number { … }     the body
 *   class Cart { lines: Line[] = … }   the initializer
 *
 * This holds for TypeScript alone. In JavaScript an assignment in any method declares a member.
 */
export function isHidden(node: ts.Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (ts.isFunctionLikeDeclaration(parent) && parent.body === node) {
    if (ts.isConstructorDeclaration(parent)) return !infersFields(parent.parent);
    return parent.type !== undefined || ts.isSetAccessorDeclaration(parent);
  }
  if (ts.isPropertyDeclaration(parent)) return parent.initializer === node && parent.type !== undefined;
  return ts.isVariableDeclaration(parent) && parent.initializer === node && keepsWrittenType(parent);
}

/** A field with neither type nor initializer has the type of what the constructor assigns. */
function infersFields(holder: ts.Node): boolean {
  return (
    !ts.isClassLikeDeclaration(holder) ||
    holder.members.some((member) => ts.isPropertyDeclaration(member) && !member.type && !member.initializer)
  );
}

/** An initializer narrows a union for the code that follows, and a named type may be one. */
function keepsWrittenType({ type, name }: ts.VariableDeclaration): boolean {
  if (!type || !ts.isIdentifier(name)) return false;
  if (ts.isFunctionTypeNode(type) || ts.isTypeLiteralNode(type) || ts.isArrayTypeNode(type)) return true;
  const sourceFile = name.getSourceFile();
  return findWord(sourceFile.text, name.text).every((offset) => {
    const { parent } = nodeAt(sourceFile, offset);
    return offset === name.getStart() || (parent !== undefined && ts.isExportSpecifier(parent));
  });
}
