import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { accessOf } from "../../scopes/access.js";
import type { Occurrence } from "../../semantics/bindings/occurrences.js";
import { occurrencesOf, type References } from "../../semantics/bindings/references.js";
import { nameChildOf } from "../../syntax/nodes.js";

/** `declare const gtag` only describes what is made elsewhere, which keeps its name. */
export function objectToAmbientNames({ draft }: DraftContext, references: References): void {
  const occurrences = occurrencesOf(references);
  const described = occurrences.filter(({ node }) => nameChildOf(node.parent) === node && describesValue(node.parent));
  if (described.length === 0 || occurrences.some(makesValue)) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `${references.name} is only declared in this workspace, so what provides it at run time would keep the old name.`,
    remedy: "Rename it where it is made, and pass force to rename the declaration and its uses.",
    places: described.map(({ path, start }) => ({
      path,
      offset: start,
      reason: "this describes it, and makes nothing",
    })),
  });
}

function describesValue(declaration: ts.Node): boolean {
  const isValue = (node: ts.Node): boolean =>
    ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node);
  if (!(declaration.flags & ts.NodeFlags.Ambient)) return false;
  // A unique symbol brands a type, and never exists.
  if (isValue(declaration)) return !/\bunique symbol\b/.test(declaration.getText());
  if (!ts.isClassOrTypeElement(declaration)) return false;
  const isForeign = (node: ts.Node): boolean =>
    ts.isModuleDeclaration(node) && /^(global$|["'][^.])/.test(node.name.getText());
  const owner = ts.findAncestor(declaration.parent, (node) => isValue(node) || isForeign(node));
  return owner !== undefined && (owner.flags & ts.NodeFlags.Ambient) !== 0;
}

function makesValue({ node, tie, shorthand }: Occurrence): boolean {
  const { parent } = node;
  if (node.flags & ts.NodeFlags.Ambient) return false;
  if (nameChildOf(parent) !== node) return accessOf(node).writes;
  if (ts.isPropertyAccessExpression(parent)) return accessOf(parent).writes;
  if (ts.isObjectLiteralElement(parent)) return tie === "export" || shorthand === undefined;
  return tie === undefined && !ts.isBindingElement(parent) && !ts.isImportOrExportSpecifier(parent);
}
