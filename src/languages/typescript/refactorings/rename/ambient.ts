import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { accessOf } from "../../scopes/access.js";
import type { Occurrence } from "../../semantics/bindings/occurrences.js";
import { occurrencesOf, type References } from "../../semantics/bindings/references.js";
import { isQuoted, nameChildOf } from "../../syntax/nodes.js";

const ENVIRONMENT = /^(ProcessEnv|ImportMetaEnv)$/;
/** The global interfaces that a declaration file adds to, for what a script tag or a bundler supplies. */
const OF_THE_HOST = /^(Window|Navigator|Document|ImportMeta|ProcessEnv|ImportMetaEnv)$/;

/** `declare const gtag` only describes what is made elsewhere, which keeps its name. */
export function objectToAmbientNames({ draft }: DraftContext, references: References): void {
  const occurrences = occurrencesOf(references);
  const described = occurrences.filter(({ node }) => nameChildOf(node.parent) === node && describesValue(node.parent));
  if (described.length === 0) return;
  if (occurrences.some(makesValue) && !described.some(({ node }) => isSetOutside(node.parent))) return;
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

/** An environment variable, or an option of a package's function, keeps its name whoever else writes it. */
function isSetOutside(member: ts.Node): boolean {
  if (ts.isInterfaceDeclaration(member.parent) && ENVIRONMENT.test(member.parent.name.text)) return true;
  const module = ts.findAncestor(member, (node) => ts.isModuleDeclaration(node) && isQuoted(node.name));
  // In a file that is a module, such a block adds to the package's own types.
  return module !== undefined && !ts.isExternalModule(member.getSourceFile());
}

function describesValue(declaration: ts.Node): boolean {
  const isValue = (node: ts.Node): boolean =>
    ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node);
  if (!(declaration.flags & ts.NodeFlags.Ambient)) return false;
  // A unique symbol brands a type, and never exists.
  if (isValue(declaration)) return !/\bunique symbol\b/.test(declaration.getText());
  if (!ts.isClassOrTypeElement(declaration)) return false;
  const isForeign = (node: ts.Node): boolean =>
    (ts.isModuleDeclaration(node) && /^(global$|["'][^.])/.test(node.name.getText())) ||
    (ts.isInterfaceDeclaration(node) && OF_THE_HOST.test(node.name.text) && !ts.isExternalModule(node.getSourceFile()));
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
