import * as ts from "typescript/ast";
import type { Place } from "../../../../plan/change-set.js";
import type { CompilerView } from "../../compiler/view.js";
import { hasModifier, isParameterProperty, nameAt, nameSpanOf } from "../../syntax/nodes.js";
import type { DeclarationRef } from "./declaration-refs.js";
import { NameFamily } from "./name-family.js";
import { findOccurrences, type Occurrence } from "./occurrences.js";
import { counterpartsOf, linkTypings } from "./typings.js";

/** The places that share a name with a symbol, in every project. */
export interface References {
  name: string;
  /** The occurrence that was asked about. */
  origin: Occurrence;
  family: NameFamily;
  /** Every occurrence of the name that was looked at, those of other symbols included. */
  candidates: Occurrence[];
  /** No other file can refer to it, so no other was searched. */
  isFileLocal: boolean;
}

export function occurrenceAt(view: CompilerView, { path, offset }: Place): Occurrence | undefined {
  const node = nameAt(view.open(path).sourceFile, offset);
  return node && findOccurrences(view, node.text, [path]).find(({ start }) => start === nameSpanOf(node).start);
}

/**
 * Finds the family of the name at `origin`, through imports and re-exports that keep the name. An alias, as in
 * `import { a as b }`, ends the search: ask again at `b` for its uses.
 */
export function findReferences(view: CompilerView, origin: Occurrence, stopAtExports = false): References {
  const name = origin.node.text;
  const seeds = origin.local.length > 0 ? origin.local : origin.outer;
  const nearby = findOccurrences(view, name, [origin.path]);
  const family = new NameFamily(nearby, seeds, stopAtExports);
  const mayBeNamesake = nearby.some(({ tie, local }) => tie === "namesake" && family.includes(local));
  if (
    !mayBeNamesake &&
    !(origin.isMember && seeds.length === 0) &&
    family.members.every((ref) => ref.path === origin.path && isConfined(ref)) &&
    !isDefaultExported(nearby, family)
  ) {
    return { name, origin, family, candidates: nearby, isFileLocal: true };
  }
  const candidates = findOccurrences(view, name, filesThatCanSee(view, origin, family));
  const references = {
    name,
    origin,
    family: new NameFamily(candidates, seeds, stopAtExports),
    candidates,
    isFileLocal: false,
  };
  linkTypings(view, references.family, candidates);
  if (origin.isMember) widenSearch(view, references);
  return references;
}

/** A member that has joined the family may have users in projects that were not searched yet. */
export function widenSearch(view: CompilerView, references: References): void {
  const { name, origin, family } = references;
  for (;;) {
    const known = new Set(references.candidates);
    references.candidates = findOccurrences(view, name, filesThatCanSee(view, origin, family));
    const fresh = references.candidates.filter((occurrence) => !known.has(occurrence));
    if (fresh.length === 0) return;
    family.learnFrom(fresh);
    linkTypings(view, family, references.candidates);
  }
}

/** The occurrences that name the symbol, its declarations included. */
export function occurrencesOf({ candidates, family }: References): Occurrence[] {
  return candidates.filter(({ local, outer }) => family.includes(local) || family.includes(outer));
}

/** Leaving out the projects that a symbol cannot reach spares loading them. */
function filesThatCanSee(view: CompilerView, origin: Occurrence, family: NameFamily): Iterable<string> {
  const { layout, graph } = view;
  const declarations = [...origin.meanings.flat(), ...family.members];
  const paths = declarations.flatMap(({ path }) => path ?? []);
  const hasOneProject = layout.projects.filter(({ isInferred }) => !isInferred).length <= 1;
  if (hasOneProject || paths.length === 0 || paths.length < declarations.length) return layout.sources;
  const users = graph.dependentsOf([origin.path, ...paths]);
  const counterparts = counterpartsOf(view, users);
  const dependents =
    counterparts.length > 0 ? graph.dependentsOf([...users, ...graph.dependenciesOf(counterparts)]) : users;
  // A user can hand an object on to anything that it imports.
  const reached = origin.isMember ? graph.dependenciesOf(dependents) : dependents;
  const projects = new Set([...reached].map((file) => layout.ownerOf(file)));
  return layout.sources.filter((file) => projects.has(layout.ownerOf(file)));
}

function isDefaultExported(occurrences: readonly Occurrence[], family: NameFamily): boolean {
  return occurrences.some(({ node: { parent }, local }) => {
    const isExported =
      ts.isExportAssignment(parent) ||
      ts.isExportSpecifier(parent) ||
      (ts.isBinaryExpression(parent) && /exports$/.test(parent.left.getText()));
    return isExported && family.includes(local);
  });
}

/** Whether a declaration can be named only inside its file. */
function isConfined({ handle }: DeclarationRef): boolean {
  let node = handle.resolve() as ts.Node | undefined;
  while (node && ts.isBindingElement(node)) node = node.parent.parent;
  if (!node || isParameterProperty(node)) return false;
  if (
    ts.isParameterDeclaration(node) ||
    ts.isTypeParameterDeclaration(node) ||
    ts.isFunctionExpression(node) ||
    ts.isClassExpression(node)
  )
    return true;
  if (ts.isClassElement(node)) return ts.isPrivateIdentifier((node as { name?: ts.Node }).name ?? node);
  if (ts.isNamespaceImport(node) || ts.isImportClause(node) || ts.isImportSpecifier(node)) return true;

  const statement = ts.isVariableDeclaration(node) ? node.parent.parent : node;
  if (
    !ts.isStatement(statement) ||
    hasModifier(statement, ts.SyntaxKind.ExportKeyword) ||
    statement.flags & ts.NodeFlags.Ambient
  )
    return false;
  const sourceFile = statement.getSourceFile();
  const isModule = Boolean(sourceFile.externalModuleIndicator ?? sourceFile.commonJsModuleIndicator);
  return isModule || ts.findAncestor(statement.parent, ts.isFunctionLike) !== undefined;
}
