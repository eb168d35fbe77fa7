import * as ts from "typescript/ast";
import type { Location, Reference } from "../../api/navigation.js";
import type { CompilerView } from "../compiler/view.js";
import type { Occurrence } from "../semantics/bindings/occurrences.js";
import { occurrenceAt } from "../semantics/bindings/references.js";
import { defaultImportsOf } from "../semantics/uses/aliases.js";
import { searchUses } from "../semantics/uses/search.js";
import { hasModifier, isExportsObject, spanOf, walk } from "../syntax/nodes.js";
import { locate, locateDeclaration, locateOccurrence, qualifiedBy, type Subject, subjectAt } from "./subject.js";

export function referencesTo(view: CompilerView, subject: Subject): Reference[] {
  const declared = subject.declarations.map((node) => locateDeclaration(view, node));
  const owner = classOfConstructor(view, subject);
  const uses = owner ? constructionsOf(view, owner) : usesOf(view, subject).map((use) => locateOccurrence(view, use));
  // Of two entries for one place the later stands.
  return [
    ...uses.map((use) => ({ ...use, isDeclaration: false })),
    ...declared
      .filter(({ path, start, end }) => start < end && view.layout.ownerOf(path))
      .map((location) => ({ ...location, isDeclaration: true })),
  ];
}

/** Each place that names the subject in any project, under its own name or one that an import or export gave it. */
export function usesOf(view: CompilerView, subject: Subject): Occurrence[] {
  const origins = subject.occurrence ? [subject.occurrence] : [];
  for (const declaration of subject.declarations) {
    const { path, start } = locateDeclaration(view, declaration);
    if (!view.layout.ownerOf(path)) continue;
    // A default export need have no name of its own.
    if (isDefaultExport(declaration)) origins.push(...defaultImportsOf(view, path, subject.refs));
    // Asked at an alias, the search starts from the declaration too.
    const original =
      subject.occurrence?.node.text === subject.symbol.name ? undefined : occurrenceAt(view, { path, offset: start });
    if (original) origins.push(original);
  }
  const found = new Set<Occurrence>();
  for (const origin of origins) {
    const uses = found.has(origin) ? undefined : searchUses(view, origin);
    for (const use of uses ? [...uses.named, ...uses.traced] : []) found.add(use);
  }
  return [...found];
}

export function classOfConstructor(view: CompilerView, { node }: Subject): Subject | undefined {
  return ts.isConstructorDeclaration(node) ? subjectOfClass(view, node.parent) : undefined;
}

/** A class expression goes by the variable that holds it. */
function subjectOfClass(view: CompilerView, node: ts.Node): Subject | undefined {
  const { path, start } = locateDeclaration(view, ts.isVariableDeclaration(node.parent) ? node.parent : node);
  return subjectAt(view, { path, offset: start });
}

/** Each `new` and `super(…)` that runs a class's constructor, also through an heir that has none of its own. */
export function constructionsOf(view: CompilerView, owner: Subject, seen = new Set<ts.Node>()): Location[] {
  return usesOf(view, owner).flatMap((use) => {
    const whole = qualifiedBy(use.node);
    const { parent } = whole;
    if (ts.isNewExpression(parent) && parent.expression === whole) return [locateOccurrence(view, use)];
    const clause = parent.parent;
    const isBase = clause && ts.isHeritageClause(clause) && clause.token === ts.SyntaxKind.ExtendsKeyword;
    const heir = clause?.parent;
    if (!isBase || !heir || !ts.isClassLikeDeclaration(heir) || seen.has(heir)) return [];
    seen.add(heir);
    if ([...heir.members].some(ts.isConstructorDeclaration)) return superCallsIn(view, heir);
    const inheriting = subjectOfClass(view, heir);
    return inheriting?.declarations.some((node) => node === heir || node === heir.parent)
      ? constructionsOf(view, inheriting, seen)
      : [];
  });
}

function superCallsIn(view: CompilerView, heir: ts.ClassLikeDeclaration): Location[] {
  const calls: Location[] = [];
  for (const member of [...heir.members].filter(ts.isConstructorDeclaration)) {
    walk(member, (node) => {
      if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword) {
        calls.push(locate(view, node.getSourceFile(), spanOf(node.expression)));
      }
      return !ts.isClassLikeDeclaration(node);
    });
  }
  return calls;
}

function isDefaultExport(declaration: ts.Node): boolean {
  const assignment = ts.isBinaryExpression(declaration) ? declaration : declaration.parent;
  if (assignment && ts.isBinaryExpression(assignment) && isExportsObject(assignment.left)) return true;
  return ts.isExportAssignment(declaration) || hasModifier(declaration, ts.SyntaxKind.DefaultKeyword);
}
