import * as ts from "typescript/ast";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../language.js";
import { statementOf } from "../../behaviour/order.js";
import { declares as declaresMember, traceAssignedMember } from "../../bindings/assigned-members.js";
import type { Occurrence } from "../../bindings/occurrences.js";
import { findReferences, occurrenceAt, occurrencesOf } from "../../bindings/references.js";
import { isUntyped, reportUntyped } from "../../bindings/untyped.js";
import { viewOf } from "../../compiler/compiler.js";
import type { CompilerView } from "../../compiler/view.js";
import { guardMentions, guardProjectsOf } from "../../guards.js";
import { importBindingsOf } from "../../imports/import-bindings.js";
import { hasModifier, isExportsObject, nameChildOf, walk } from "../../syntax/nodes.js";
import { cannot, objectTo } from "../editing/objections.js";
import { followShapes } from "../rename/members.js";
import { computedReadsOf, escapesOfLiterals, wholeUsesOfModules } from "./escapes.js";
import { assignedValueOf } from "./signatures.js";

/** Everything that refers to a symbol, under any name, in any project. */
export interface SymbolUses {
  /** With its overloads, and the members that it overrides, implements or meets by shape. */
  declarations: ts.Node[];
  /** Some of those are in a dependency or the standard library, or all only describe code that is elsewhere. */
  isTiedToForeign: boolean;
  /** The expressions that give its value, such as `f`, `ns.f` and `a.m`, and the names that take it apart. */
  uses: ts.Node[];
  /** Its names in imports and exports. */
  links: ts.Node[];
  /** Accesses by its name on values of no known type. */
  untyped: ts.Node[];
  /** Where it may be reached without its name, as by a computed key. */
  escapes: ts.Node[];
}

/** Finds the uses of the name at a span, and guards the plan against new ones. */
export async function findUses(context: DraftContext, { path, start }: FileSpan): Promise<SymbolUses> {
  const view = viewOf(context);
  const found = noUses();
  const first = occurrenceAt(view, { path, offset: start });
  const seen = new Set<ts.Node>();
  const origins = first ? [first] : [];
  for (const origin of origins) {
    if (seen.has(origin.node)) continue;
    await context.task.checkpoint(`Finding the uses of ${origin.node.text}`);
    const references = findReferences(view, origin);
    const assigned = traceAssignedMember(view, references);
    if (!assigned && origin === first && origin.local.length === 0) throw notAMember(context, origin.node);
    if (origin.isMember) {
      await followShapes(context, references, "");
      const unknown = assigned?.untraced ?? references.candidates.filter(({ local }) => local.length === 0);
      found.untyped.push(...unknown.map(({ node }) => referenceAt(node)).filter(ts.isAccessExpression));
      // A key in a literal that is handed to untyped code may come to override it.
      const keys = references.candidates.filter(({ node }) => ts.isObjectLiteralElement(node.parent));
      reportUntyped(
        context,
        references.name,
        keys.filter((key) => isUntyped(key, references)),
      );
    }
    for (const occurrence of assigned?.uses ?? []) {
      seen.add(occurrence.node);
      (declaresMember(occurrence) ? found.declarations : found.uses).push(referenceAt(occurrence.node));
    }
    found.isTiedToForeign ||= assigned !== undefined && assigned.foreignBases.length > 0;
    if (!references.isFileLocal) guardMentions(context, [references.name]);
    const { members } = references.family;
    const declarations = members.flatMap(({ path, handle }) => (path === undefined ? [] : (handle.resolve() ?? [])));
    found.isTiedToForeign ||= members.some((member) => member.path === undefined);

    for (const occurrence of occurrencesOf(references)) {
      const { node } = occurrence;
      if (seen.has(node) || node.flags & ts.NodeFlags.JSDoc) continue;
      seen.add(node);
      const required = nameRequiredAt(node);
      if (required) origins.push(...occurrencesAt(view, required));
      else if (isLink(occurrence)) found.links.push(node);
      else if (declares(occurrence, declarations)) found.declarations.push(node.parent);
      else found.uses.push(referenceAt(node));
      origins.push(...aliasesAt(view, occurrence, first ?? origin));
    }
  }
  guardProjectsOf(context, new Set([...seen].flatMap((node) => view.spanOf(node)?.path ?? [])));
  found.isTiedToForeign ||= found.declarations.length > 0 && found.declarations.every(isOnlyDeclared);
  found.escapes = [
    ...escapesOfLiterals(context, found.declarations),
    ...(first?.isMember ? computedReadsOf(context, first.node.text, found.declarations) : []),
    ...wholeUsesOfModules(context, exportersOf(view, found)).filter((node) => !found.uses.includes(node)),
  ];
  return found;
}

function notAMember(context: DraftContext, name: ts.Node): Error {
  const concern = {
    problem: `The compiler does not know ${name.getText()} as a member of anything, so its uses cannot be found.`,
    remedy: "Write it as a method of a class or of an object literal first.",
  };
  return cannot(context, concern, [name, "is only assigned here"]);
}

export function noUses(): SymbolUses {
  return { declarations: [], isTiedToForeign: false, uses: [], links: [], untyped: [], escapes: [] };
}

/** Objects to calls that cannot be found because they do not go by the name. */
export function objectToEscapes(context: DraftContext, name: string, { escapes }: SymbolUses): void {
  const concern = {
    problem: `${name} can be reached without its name, so not all of its uses can be found.`,
    remedy: "Give its object a type that declares it, and read it by name.",
  };
  for (const node of escapes) objectTo(context, concern, [node, "does not go by the name"]);
}

/** The files that offer the symbol to their importers. */
function exportersOf(view: CompilerView, { declarations, links }: SymbolUses): string[] {
  const isExporting = (link: ts.Node): boolean =>
    !importBindingsOf(link.getSourceFile()).some(({ name }) => name.parent === link.parent);
  const exported = declarations.filter((declaration) => {
    if (ts.isPropertyAccessExpression(declaration)) return isExportsObject(declaration.expression);
    return (
      ts.getCombinedModifierFlags(declaration as ts.Declaration) & ts.ModifierFlags.Export &&
      !ts.isModuleBlock(statementOf(declaration)?.parent ?? declaration)
    );
  });
  return [...exported, ...links.filter(isExporting)].flatMap((node) => view.spanOf(node)?.path ?? []);
}

function isOnlyDeclared(declaration: ts.Node): boolean {
  return (declaration.flags & ts.NodeFlags.Ambient) !== 0 && !assignedValueOf(declaration);
}

function referenceAt(name: ts.Node): ts.Node {
  const { parent } = name;
  if (ts.isPropertyAccessExpression(parent) && parent.name === name) return parent;
  if (ts.isQualifiedName(parent) && parent.right === name) return parent;
  const isKey = ts.isElementAccessExpression(parent) && parent.argumentExpression === name && !ts.isIdentifier(name);
  return isKey ? parent : name;
}

function declares({ node, shorthand }: Occurrence, declarations: readonly ts.Node[]): boolean {
  const { parent } = node;
  if (nameChildOf(parent) !== node || ts.isShorthandPropertyAssignment(parent)) return false;
  if (!ts.isPropertyAccessExpression(parent)) return !shorthand || declarations.includes(parent);
  const assignment = parent.parent;
  const isAssigned = ts.isBinaryExpression(assignment) && assignment.left === parent;
  return isAssigned && (declarations.includes(parent) || declarations.includes(assignment));
}

function isLink({ node, tie }: Occurrence): boolean {
  const { parent } = node;
  if (tie !== undefined || ts.isImportOrExportSpecifier(parent) || ts.isExportAssignment(parent)) return true;
  if (ts.isBinaryExpression(parent)) return parent.right === node && isExportsObject(parent.left);
  // The key of `exports.a = a` and `module.exports = { a: a }`, and that of `const { a: b } = require(…)`.
  const value = ts.isPropertyAssignment(parent) ? parent.initializer : (parent.parent as { right?: ts.Node }).right;
  if (nameChildOf(parent) === node && value && ts.isIdentifier(value) && value.text === node.text) {
    const holder = ts.isPropertyAccessExpression(parent) ? parent.expression : parent.parent.parent;
    return isExportsObject(ts.isBinaryExpression(holder) ? holder.left : holder);
  }
  const isBound = ts.isBindingElement(parent) || nameChildOf(parent) === node;
  return isBound && importBindingsOf(node.getSourceFile()).some(({ name }) => name.parent === parent);
}

/** The other names that an import or export gives the symbol. */
function aliasesAt(view: CompilerView, { node, path }: Occurrence, root: Occurrence): Occurrence[] {
  const { parent } = node;
  const at = (name: ts.Node): Occurrence[] => occurrencesAt(view, name);
  const isAliased = ts.isImportOrExportSpecifier(parent) || ts.isBindingElement(parent);
  const alias = isAliased && parent.propertyName === node ? parent.name : undefined;
  if (alias && ts.isBindingElement(parent)) {
    return importBindingsOf(node.getSourceFile()).some(({ name }) => name === alias) ? at(alias) : [];
  }
  const isDefault =
    ts.isExportAssignment(parent) ||
    (ts.isBinaryExpression(parent) && isExportsObject(parent.left)) ||
    (ts.isExportSpecifier(parent) && parent.name.text === "default") ||
    (nameChildOf(parent) === node && hasModifier(parent, ts.SyntaxKind.DefaultKeyword));
  if (!isDefault) return alias ? at(alias) : [];

  const keys = new Set(root.meanings.flat().map(({ key }) => key));
  return view
    .openAll(view.graph.importersOf(path).filter((file) => view.layout.ownerOf(file)))
    .flatMap(({ sourceFile }) => namesOfDefaults(sourceFile).flatMap(at))
    .filter(({ meanings }) => meanings.flat().some(({ key }) => keys.has(key)));
}

function occurrencesAt(view: CompilerView, name: ts.Node): Occurrence[] {
  const span = view.spanOf(name);
  const occurrence = span && occurrenceAt(view, { path: span.path, offset: span.start });
  return occurrence ? [occurrence] : [];
}

/** For the `b` of `const a = require("x").b`, the `a`. */
function nameRequiredAt({ parent }: ts.Node): ts.Node | undefined {
  if (!ts.isPropertyAccessExpression(parent) || !ts.isVariableDeclaration(parent.parent)) return undefined;
  return importBindingsOf(parent.getSourceFile()).find(({ name }) => name.parent === parent.parent)?.name;
}

function namesOfDefaults(sourceFile: ts.SourceFile): ts.Node[] {
  const names: ts.Node[] = importBindingsOf(sourceFile)
    .filter(({ imported }) => imported === "default" || imported === "=")
    .map(({ name }) => name);
  walk(sourceFile, (node) => {
    if (ts.isIdentifier(node) && node.text === "default") names.push(node);
  });
  return names;
}
