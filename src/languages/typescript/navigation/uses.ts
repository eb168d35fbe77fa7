import * as ts from "typescript/ast";
import { findMentions } from "../../../workspace/mentions.js";
import { listSome } from "../../../workspace/wording.js";
import type { Location, Reference } from "../../navigation.js";
import type { DeclarationRef } from "../bindings/declaration-refs.js";
import { findOccurrences, type Occurrence } from "../bindings/occurrences.js";
import { findReferences, occurrenceAt, occurrencesOf } from "../bindings/references.js";
import type { CompilerView } from "../compiler/view.js";
import { hasModifier, isExportsObject, nameChildOf, spanOf, unwrap, walk } from "../syntax/nodes.js";
import { locate, locateDeclaration, locateOccurrence, qualifiedBy, type Subject, subjectAt } from "./subject.js";

const EMBEDS_CODE = /\.(vue|svelte|astro|mdx)$/;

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
  const found = new Set<Occurrence>();
  const searchedFiles = new Set<string>();
  const origins = subject.occurrence ? [subject.occurrence] : [];
  const followDefault = (path: string): void => {
    if (!searchedFiles.has(path)) origins.push(...defaultImportsOf(view, path, subject));
    searchedFiles.add(path);
  };
  for (const declaration of subject.declarations) {
    const { path, start } = locateDeclaration(view, declaration);
    if (!view.layout.ownerOf(path)) continue;
    if (isDefaultExport(declaration)) followDefault(path);
    // Asked at an alias, the search starts from the declaration too.
    const original =
      subject.occurrence?.node.text === subject.symbol.name ? undefined : occurrenceAt(view, { path, offset: start });
    if (original) origins.push(original);
  }

  for (const origin of origins) {
    if (found.has(origin)) continue;
    for (const use of [origin, ...occurrencesOf(findReferences(view, origin))]) {
      found.add(use);
      const alias = aliasGivenAt(use);
      const next = alias && occurrenceAt(view, { path: use.path, offset: alias.end - 1 });
      if (next) origins.push(next);
      if (exportsAsDefault(use.node)) followDefault(use.path);
    }
  }
  return [...found];
}

/** What a search for a name could not look into, as sentences. */
export function blindSpots({ snapshot, layout }: CompilerView, name: string): string[] {
  const embedding = snapshot.files().filter((path) => EMBEDS_CODE.test(path));
  const gaps: [string[], string][] = [
    [layout.sources.filter((path) => !snapshot.tryDocument(path)), "Not searched, being too large or not text"],
    [[...findMentions(snapshot, embedding, name).keys()], `Not analysed, though they mention ${name}`],
    [[...snapshot.disk.listing.unreadable], "Not searched, being unreadable"],
  ];
  return gaps.flatMap(([paths, reason]) => (paths.length > 0 ? [`${reason}: ${listSome(paths)}.`] : []));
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

/** The `b` of `import { a as b }`, `export { a as b }` or `const { a: b } = require(…)`, given the `a`. */
function aliasGivenAt({ node, isMember }: Occurrence): ts.Node | undefined {
  const { parent } = node;
  if (ts.isImportOrExportSpecifier(parent)) return parent.propertyName === node ? parent.name : undefined;
  if (!ts.isBindingElement(parent) || parent.propertyName !== node || !parent.name || !ts.isIdentifier(parent.name))
    return undefined;
  return !isMember || isRequireCall((parent.parent.parent as { initializer?: ts.Node }).initializer)
    ? parent.name
    : undefined;
}

function isRequireCall(node: ts.Node | undefined): boolean {
  const call = node && unwrap(node);
  return call !== undefined && ts.isCallExpression(call) && call.expression.getText() === "require";
}

function isDefaultExport(declaration: ts.Node): boolean {
  const assignment = ts.isBinaryExpression(declaration) ? declaration : declaration.parent;
  if (assignment && ts.isBinaryExpression(assignment) && isExportsObject(assignment.left)) return true;
  return ts.isExportAssignment(declaration) || hasModifier(declaration, ts.SyntaxKind.DefaultKeyword);
}

function exportsAsDefault({ parent }: ts.Node): boolean {
  if (ts.isExportSpecifier(parent)) return parent.name.text === "default";
  return ts.isExportAssignment(parent) || (ts.isBinaryExpression(parent) && isExportsObject(parent.left));
}

/** A default export has whatever name each importer likes, so the importers are read for their choices. */
function defaultImportsOf(view: CompilerView, path: string, { refs, declarations }: Subject): Occurrence[] {
  const keys = new Set(refs.map(({ key }) => key));
  // To the checker, `module.exports = function a() {}` declares one symbol for the function and one for the export.
  const isSubject = ({ key, handle }: DeclarationRef): boolean =>
    keys.has(key) ||
    (handle.kind === ts.SyntaxKind.BinaryExpression && declarations.some(({ parent }) => parent === handle.resolve()));
  return view.openAll([...new Set(view.graph.importersOf(path))]).flatMap(({ path: importer, sourceFile }) => {
    const names = new Set(["default"]);
    for (const specifier of sourceFile.imports) {
      const statement = specifier.parent;
      const name = nameChildOf(
        ts.isImportDeclaration(statement) ? (statement.importClause ?? statement) : statement.parent,
      );
      if (name && ts.isIdentifier(name)) names.add(name.text);
    }
    return [...names]
      .flatMap((name) => findOccurrences(view, name, [importer]))
      .filter(({ meanings }) => meanings.flat().some(isSubject));
  });
}
