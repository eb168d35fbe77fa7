import * as ts from "typescript/ast";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { importBindingsOf } from "../../modules/import-bindings.js";
import { requiredBy } from "../../modules/module-references.js";
import { guardMentions, guardProjectsOf } from "../../projects/guards.js";
import { declares as declaresMember } from "../../semantics/bindings/assigned-members.js";
import { asKey, type Occurrence } from "../../semantics/bindings/occurrences.js";
import { occurrenceAt } from "../../semantics/bindings/references.js";
import { nameRequiredAt } from "../../semantics/uses/aliases.js";
import { escapesOf } from "../../semantics/uses/escapes.js";
import { searchUses } from "../../semantics/uses/search.js";
import { assignedValueOf } from "../../semantics/uses/signatures.js";
import { isExportsObject, nameChildOf, unwrap } from "../../syntax/nodes.js";
import { cannot, objectTo } from "../objections.js";
import { givesOnlyKeys } from "./lookups.js";
import type { Uses } from "./search.js";
import { exportsOneValue, moduleUsesOf } from "./whole-modules.js";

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

/**
 * Sorts the uses of the name at a span by what a rewrite does with them, and guards the plan against new ones.
 * With `isKey`, a shorthand there stands for its member.
 */
export async function findUses(context: DraftContext, { path, start }: FileSpan, isKey = false): Promise<SymbolUses> {
  const view = viewOf(context);
  const found = noUses();
  const pointed = occurrenceAt(view, { path, offset: start });
  if (!pointed) return found;
  const origin = isKey ? asKey(pointed) : pointed;
  await context.task.checkpoint(`Finding the uses of ${origin.node.text}`);
  const search = searchUses(view, origin);
  const { references, assigned, declarations } = search;
  if (!assigned && origin.local.length === 0) throw notAMember(context, origin.node);

  for (const occurrence of assigned?.uses ?? [])
    (declaresMember(occurrence) ? found.declarations : found.uses).push(referenceAt(occurrence.node));
  const named = search.named.filter(
    (each) => !(each.node.flags & ts.NodeFlags.JSDoc) && !assigned?.uses.includes(each),
  );
  for (const occurrence of named) {
    const { node } = occurrence;
    if (nameRequiredAt(node)) continue;
    if (isLink(occurrence)) found.links.push(node);
    else if (declares(occurrence, declarations)) found.declarations.push(node.parent);
    else found.uses.push(referenceAt(node));
  }
  found.uses.push(...requiresOf(search));
  if (origin.isMember) {
    const unknown = assigned?.untraced ?? references.candidates.filter(({ local }) => local.length === 0);
    found.untyped = unknown.map(({ node }) => referenceAt(node)).filter(ts.isAccessExpression);
  }
  found.isTiedToForeign =
    (assigned !== undefined && assigned.foreignBases.length > 0) ||
    references.family.members.some((member) => member.path === undefined) ||
    (found.declarations.length > 0 && found.declarations.every(isOnlyDeclared));
  // The search for gaps reports the other ways, which show the function's name or leave the workspace.
  const isOnPrototype = declarations.every((each) => ts.isFunctionLike(each) && ts.isClassLikeDeclaration(each.parent));
  const ways = isOnPrototype ? ["index"] : ["index", "keys", "values", "unknown"];
  found.escapes = escapesOf(search).flatMap((each) =>
    ways.includes(each.kind) && !givesOnlyKeys(each) ? each.node : [],
  );

  if (!references.isFileLocal) guardMentions(context, new Set([search.name, ...named.map(({ node }) => node.text)]));
  guardProjectsOf(context, new Set([origin.path, ...named.map((each) => each.path)]));
  return found;
}

/** After `module.exports = f`, a `require` that no variable holds is `f` too, as in `require("./f")(app)`. */
function requiresOf({ view, exports }: Uses): ts.Node[] {
  const modules = new Set(
    exports.flatMap(({ path, name }) => (name === "default" && exportsOneValue(view, path) ? path : [])),
  );
  return [...modules]
    .flatMap((path) => moduleUsesOf(view, path).whole)
    .filter((node) => requiredBy(unwrap(node)) !== undefined);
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
