import * as ts from "typescript/ast";
import { type Checker, SignatureKind, SymbolFlags, type Type } from "typescript/sync";
import type { CompilerView } from "../compiler/view.js";
import { declarationsOf, type Subject } from "./subject.js";

const MAX_DEPTH = 4;

/** The declarations of a value's type. For a function that is its result; for `User[]` or `Promise<User>`, `User`. */
export function typeDeclarationsOf(view: CompilerView, { symbol, node, project, declarations }: Subject): ts.Node[] {
  if (!(symbol.flags & (SymbolFlags.Variable | SymbolFlags.Function | SymbolFlags.ClassMember))) return declarations;
  return declarationsBehind(view, project.checker, project.checker.getTypeOfSymbolAtLocation(symbol, node), 0);
}

function declarationsBehind(view: CompilerView, checker: Checker, type: Type, depth: number): ts.Node[] {
  const behind = (types: readonly Type[]): ts.Node[] =>
    depth < MAX_DEPTH ? types.flatMap((each) => declarationsBehind(view, checker, each, depth + 1)) : [];
  const alias = type.getAliasSymbol();
  const own = declarationsOf(alias ?? type.getSymbol()).filter((node) => !ts.isVariableDeclaration(node));
  const isOurs = own.some((node) => view.sourcePathOf(node.getSourceFile().fileName) !== undefined);
  if (own.length === 0 && (type.isUnionType() || type.isIntersectionType())) return behind(type.getTypes());
  if (!alias && own.some(ts.isFunctionLike)) {
    return behind(checker.getSignaturesOfType(type, SignatureKind.Call).map((signature) => signature.getReturnType()));
  }
  if (isOurs) return own;
  const held = behind(
    alias ? type.getAliasTypeArguments() : type.isTypeReference() ? checker.getTypeArguments(type) : [],
  );
  return held.length > 0 ? held : own;
}
