import * as ts from "typescript/ast";
import { findMentions, findWord } from "../../../../workspace/mentions.js";
import type { CompilerView } from "../../compiler/view.js";
import { hasModifier, isInDocComment, nodeAt } from "../../syntax/nodes.js";
import type { References } from "../bindings/references.js";
import { moduleUsesOf } from "./whole-modules.js";

/**
 * The sources in which a value may have a member: all that can see one of `homes`. A static member is on its class
 * alone, so while that class is never handed on as a value, there are none.
 */
export function filesWithHolder(view: CompilerView, { family }: References, homes: readonly string[]): string[] {
  const { graph, layout, snapshot } = view;
  const classes = family.members.map(({ path, handle }) => path && staticHolderOf(handle.resolve() as ts.Node));
  const [only] = classes;
  if (only && classes.every((each) => each === only) && isNeverHandedOn(view, only)) return [];
  return [...graph.dependentsOf(homes)].filter((file) => layout.ownerOf(file) && snapshot.tryDocument(file)).sort();
}

function staticHolderOf(member: ts.Node | undefined): ts.ClassDeclaration | undefined {
  const isStatic = member && hasModifier(member, ts.SyntaxKind.StaticKeyword);
  return isStatic && ts.isClassDeclaration(member.parent) ? member.parent : undefined;
}

/** By the syntax alone, so a namesake counts too. */
function isNeverHandedOn(view: CompilerView, holder: ts.ClassDeclaration): boolean {
  const sourceFile = holder.getSourceFile();
  const home = view.sourcePathOf(sourceFile.fileName);
  const isHandedOn =
    hasModifier(holder, ts.SyntaxKind.DefaultKeyword) ||
    holder.heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword) ||
    holder.getModifiers()?.some(ts.isDecorator) ||
    holder.members.some(handsOnThis) ||
    /\.constructor\b|\bnew\.target\b/.test(holder.getText());
  if (!holder.name || home === undefined || isHandedOn) return false;
  const mentions = findMentions(view.snapshot, view.layout.sources, holder.name.text);
  const isConfined = view
    .openAll([...mentions.keys()])
    .every(({ path, sourceFile: file }) => mentions.get(path)?.every((offset) => keepsClass(nodeAt(file, offset))));
  return isConfined && moduleUsesOf(view, home).whole.length === 0;
}

/** In static code `this` is the class, and a decorator there is given it. */
function handsOnThis(member: ts.Node): boolean {
  if (!ts.isClassStaticBlockDeclaration(member) && !hasModifier(member, ts.SyntaxKind.StaticKeyword)) return false;
  const isBare = (offset: number): boolean => {
    const node = nodeAt(member.getSourceFile(), member.getStart() + offset);
    return node.kind === ts.SyntaxKind.ThisKeyword && !ts.isPropertyAccessExpression(node.parent);
  };
  return member.getModifiers()?.some(ts.isDecorator) || findWord(member.getText(), "this").some(isBare);
}

function keepsClass(node: ts.Node): boolean {
  const { parent } = node;
  if (!ts.isIdentifier(node)) return true;
  if (isInDocComment(node)) return !ts.isTypeQueryNode(parent);
  if (ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent)) return parent.propertyName === undefined;
  if (ts.isPropertyAccessExpression(parent) || ts.isNewExpression(parent)) return parent.expression === node;
  if (ts.isBinaryExpression(parent))
    return parent.operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword && parent.right === node;
  return ts.isClassDeclaration(parent) || ts.isTypeReferenceNode(parent);
}
