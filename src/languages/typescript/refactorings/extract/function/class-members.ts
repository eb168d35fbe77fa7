import * as ts from "typescript/ast";
import type { Type } from "typescript/sync";
import { findMentions } from "../../../../../workspace/mentions.js";
import type { CompilerView, OpenFile } from "../../../compiler/view.js";
import { accessOf } from "../../../scopes/access.js";
import { findOccurrences } from "../../../semantics/bindings/occurrences.js";
import { hasModifier, nameChildOf } from "../../../syntax/nodes.js";
import { nameTaken, type Obstacle } from "../obstacles.js";
import { isStatic } from "./placement.js";

/** The language calls these by name, on any object that has them. */
const CALLED_IMPLICITLY = new Set(["then", "toJSON", "constructor", "prototype"]);

/** The members that a new method beside `sibling` would clash with, override, or be overridden by. */
export function memberConflicts(view: CompilerView, file: OpenFile, sibling: ts.Node, name: string): Obstacle[] {
  const owner = sibling.parent as ts.ClassLikeDeclaration;
  const { checker } = file.project;
  const symbol = checker.getSymbolOfDeclaration(owner);
  const type = isStatic(sibling) ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol);
  const isOwn = owner.members.some((member) => nameChildOf(member)?.getText() === name);
  if (isOwn || CALLED_IMPLICITLY.has(name) || checker.getPropertyOfType(type, name))
    return nameTaken(name, [[owner.name ?? owner, `${name} already means something on this class`]]);
  if (name.startsWith("#")) return [];

  const overriding = findOccurrences(view, name, view.layout.sources).flatMap(({ path, node }) => {
    const { parent } = node;
    const isAssigned =
      ts.isPropertyAccessExpression(parent) && ts.isThisExpression(parent.expression) && accessOf(parent).writes;
    const isMember = nameChildOf(parent) === node && (ts.isClassElement(parent) || ts.isParameterDeclaration(parent));
    const isMethodParameter =
      ts.isParameterDeclaration(parent) && !ts.isParameterPropertyDeclaration(parent, parent.parent);
    const heir = (isAssigned || isMember) && !isMethodParameter && ts.findAncestor(node, ts.isClassLikeDeclaration);
    if (!heir) return [];
    const theirs = view.projectOf(path).checker;
    const derives = derivesFrom(theirs.getDeclaredTypeOfSymbol(theirs.getSymbolOfDeclaration(heir)), owner);
    return derives ? [[node, `a subclass has its own ${name}`] as const] : [];
  });
  return nameTaken(name, overriding);
}

/** Until a class has a private member, other classes and literals can stand in for it, and a new method breaks those. */
export function filesThatMayImitate(view: CompilerView, file: OpenFile, owner: ts.Node): string[] {
  if (!ts.isClassLikeDeclaration(owner) || !owner.name) return [];
  const isHidden = (member: ts.Node): boolean =>
    !isStatic(member) &&
    !ts.isConstructorDeclaration(member) &&
    (hasModifier(member, ts.SyntaxKind.PrivateKeyword) || hasModifier(member, ts.SyntaxKind.ProtectedKeyword));
  if (owner.members.some(isHidden)) return [];
  const mentioning = findMentions(view.snapshot, view.graph.dependentsOf([file.path]), owner.name.text);
  return [...mentioning.keys()].filter((path) => path !== file.path);
}

function derivesFrom(type: Type, base: ts.Node): boolean {
  if (type.isIntersectionType()) return type.getTypes().some((part) => derivesFrom(part, base));
  const isBase = (type.getSymbol()?.declarations ?? []).some((handle) => {
    const node = handle.resolve();
    return node?.pos === base.pos && node.getSourceFile().fileName === base.getSourceFile().fileName;
  });
  const generic = type.isTypeReference() ? type.getTarget() : type;
  return isBase || (generic.getBaseTypes() ?? []).some((each) => derivesFrom(each, base));
}
