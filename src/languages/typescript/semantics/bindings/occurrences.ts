import * as ts from "typescript/ast";
import { type Checker, SymbolFlags, type Symbol as TsSymbol } from "typescript/sync";
import { findMentions } from "../../../../workspace/mentions.js";
import type { FileSpan } from "../../../../workspace/text-file.js";
import { findWords } from "../../../shared/text/word-search.js";
import type { LoadedProject } from "../../compiler/loaded-project.js";
import { askEach, type Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import {
  isAssignmentPattern,
  isExportsObject,
  isNameNode,
  type NameNode,
  nameChildOf,
  nameSpanOf,
  nodeAt,
} from "../../syntax/nodes.js";
import { type DeclarationRef, finalSymbol, isAlias, refsOf } from "./declaration-refs.js";
import { mayHaveRelatedMembers, relatedMembers } from "./related-members.js";

/** Where one word stands for two names, which a rename may have to spell out: `{ a }` is `{ a: a }`. */
export type Shorthand = "property" | "import" | "export";

/**
 * How an occurrence ties `local` to `outer`. An "import" takes its name from what it imports, and an "export" gives
 * its name to importers. A "namesake", such as a default import, is free to differ but happens to be called the same.
 */
export type Tie = "import" | "export" | "namesake";

/** One place where a name is written, and the declarations that it leads to. */
export interface Occurrence extends FileSpan {
  node: NameNode;
  project: LoadedProject;
  /** What the name stands for in its scope, one step only: for a use of an import, that import. */
  local: DeclarationRef[];
  /** The other side of a shorthand, import or export: the key, the imported name, or the exported one. */
  outer: DeclarationRef[];
  shorthand: Shorthand | undefined;
  tie: Tie | undefined;
  /** What it finally means, through every import: one list, or two for a shorthand property. */
  meanings: DeclarationRef[][];
  /** It is the name of a property, method or enum member. */
  isMember: boolean;
  /** It names or fills a key that a type computes, as in `Record<keyof User, string>`, and that nothing declares. */
  isComputedKey: boolean;
}

/** What the checker says about one name node. */
interface Reading {
  local: (TsSymbol | undefined)[];
  outer?: (TsSymbol | undefined)[];
  shorthand?: Shorthand;
  tie?: Tie | undefined;
}

const MEMBER = SymbolFlags.Property | SymbolFlags.Method | SymbolFlags.Accessor | SymbolFlags.EnumMember;

const cache = new WeakMap<CompilerView, Map<string, Occurrence[]>>();

const indexes = new WeakMap<CompilerView, Map<string, Map<string, number[]>>>();

/** Reads the sources once for many names, which spares each later search for one of them a pass of its own. */
export function indexMentions(view: CompilerView, names: readonly string[]): void {
  const index = new Map(names.map((name) => [name, new Map<string, number[]>()]));
  for (const { word, path, offsets } of findWords(view.snapshot, view.layout.sources, names))
    index.get(word)?.set(path, offsets);
  indexes.set(view, index);
}

/** Where those of `files` that are sources spell a name. */
export function mentionsOf(view: CompilerView, name: string, files: Iterable<string>): Map<string, number[]> {
  const indexed = indexes.get(view)?.get(name);
  if (indexed && files === view.layout.sources) return indexed;
  const searched = [...files].filter((file) => (indexed ? indexed.has(file) : view.layout.ownerOf(file)));
  return findMentions(view.snapshot, searched, name);
}

/** Each occurrence of `name` in those of `files` that are sources, in file order. Only their projects are loaded. */
export function findOccurrences(view: CompilerView, name: string, files: Iterable<string>): Occurrence[] {
  const known = cache.get(view) ?? new Map<string, Occurrence[]>();
  cache.set(view, known);
  const mentions = mentionsOf(view, name, files);
  const keyOf = (path: string): string => `${name}\n${path}`;

  const nodesByProject = new Map<LoadedProject, { path: string; node: NameNode }[]>();
  for (const { path, sourceFile, project } of view.openAll(
    [...mentions.keys()].filter((file) => !known.has(keyOf(file))),
  )) {
    known.set(keyOf(path), []);
    const nodes = nodesByProject.get(project) ?? [];
    nodesByProject.set(project, nodes);
    for (const offset of mentions.get(path) ?? []) {
      const node = nodeAt(sourceFile, offset);
      if (isNameNode(node) && node.text === name && nameSpanOf(node).start === offset && !isModuleSpecifier(node))
        nodes.push({ path, node });
    }
  }
  for (const [project, nodes] of nodesByProject) {
    for (const occurrence of bindAll(view, project, nodes)) known.get(keyOf(occurrence.path))?.push(occurrence);
  }
  return [...mentions.keys()].flatMap((path) => known.get(keyOf(path)) ?? []);
}

/** What it leads to as a key or an exported name, which for a shorthand is its outer side. */
export function keySideOf({ shorthand, local, outer }: Occurrence): DeclarationRef[] {
  return shorthand ? outer : local;
}

/** The `a` of `{ a }` as the member, and not the variable. */
export function asKey(occurrence: Occurrence): Occurrence {
  const { local, outer, shorthand } = occurrence;
  return shorthand === "property" ? { ...occurrence, local: outer, outer: local, isMember: true } : occurrence;
}

function isModuleSpecifier(node: ts.Node): boolean {
  return ts.isStringLiteral(node) && node.getSourceFile().imports.includes(node);
}

function bindAll(view: CompilerView, project: LoadedProject, sites: { path: string; node: NameNode }[]): Occurrence[] {
  const { checker } = project;
  const { api } = view.compiler;
  const symbols = sites.length > 0 ? checker.getSymbolAtLocation(sites.map(({ node }) => node)) : [];
  const readings = askEach(api, [...sites.entries()], ([index, { node }]) => read(checker, node, symbols[index]));

  const aliases = [...new Set(readings.flatMap(({ local, outer = [] }) => [...local, ...outer]))].filter(isAlias);
  const targets = askEach(api, aliases, (alias) => finalSymbol(checker, alias));
  const targetOf = new Map(aliases.map((alias, index) => [alias, targets[index]]));
  const finals = (side: readonly (TsSymbol | undefined)[]): (TsSymbol | undefined)[] =>
    side.map((each) => (isAlias(each) ? targetOf.get(each) : each));

  return sites.map(({ path, node }, index) => {
    const { local, outer = [], shorthand, tie } = readings[index] as Reading;
    const sides = shorthand === "property" ? [local, outer] : [local];
    return {
      path,
      ...nameSpanOf(node),
      node,
      project,
      local: refsOf(view, local),
      outer: refsOf(view, tie === "namesake" ? finals(outer) : outer),
      shorthand,
      tie,
      meanings: sides.map((side) => refsOf(view, finals(side))),
      isMember: local.some((symbol) => (symbol ? symbol.flags & MEMBER : isPropertyName(node))),
      isComputedKey: [...local, ...outer].some(
        (symbol) => symbol && symbol.flags & MEMBER && symbol.declarations.length === 0,
      ),
    };
  });
}

function isPropertyName(node: NameNode): boolean {
  return ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
}

function* read(checker: Checker, node: NameNode, symbol: TsSymbol | undefined): Query<Reading> {
  const { parent } = node;
  const isDeclaredName = nameChildOf(parent) === node;
  if (ts.isImportOrExportSpecifier(parent) && !parent.propertyName && isAlias(symbol)) {
    const target = yield* checker.getImmediateAliasedSymbol.gen(symbol);
    return ts.isImportSpecifier(parent)
      ? { local: [symbol], outer: [target], shorthand: "import", tie: "import" }
      : { local: [target], outer: [symbol], shorthand: "export", tie: "export" };
  }
  const related = mayHaveRelatedMembers(node) ? yield* relatedMembers(checker, node) : [];
  if (ts.isShorthandPropertyAssignment(parent) && isDeclaredName) {
    const value = yield* checker.getShorthandAssignmentValueSymbol.gen(parent);
    const key = isAssignmentPattern(parent.parent) ? related : [symbol, ...related];
    return {
      local: [value],
      outer: key,
      shorthand: "property",
      tie: isExportedLiteral(parent.parent) ? "export" : undefined,
    };
  }
  if (
    ts.isBindingElement(parent) &&
    isDeclaredName &&
    !parent.propertyName &&
    !parent.dotDotDotToken &&
    ts.isObjectBindingPattern(parent.parent)
  ) {
    const readsModule = isAlias(symbol) || (related.length > 0 && related.every(({ flags }) => !(flags & MEMBER)));
    // The `require` that `createRequire` makes has no type to read the export from.
    const outer =
      isAlias(symbol) && related.length === 0 ? [yield* checker.getImmediateAliasedSymbol.gen(symbol)] : related;
    return { local: [symbol], outer, shorthand: "property", tie: readsModule ? "import" : undefined };
  }
  if (isDeclaredName && isAlias(symbol) && isFreelyNamedImport(parent))
    return { local: [symbol], outer: [symbol], tie: "namesake" };

  const exportedAs = commonJsExportOf(node);
  if (exportedAs)
    return { local: [symbol], outer: [yield* checker.getSymbolAtLocation.gen(exportedAs)], tie: "export" };
  const readsProperty = isDeclaredName && ts.isPropertyAssignment(parent) && isAssignmentPattern(parent.parent);
  return { local: readsProperty ? related : [symbol, ...related] };
}

function isFreelyNamedImport(node: ts.Node): boolean {
  return ts.isImportClause(node) || ts.isImportEqualsDeclaration(node) || ts.isVariableDeclaration(node);
}

function isExportedLiteral({ parent }: ts.Node): boolean {
  return ts.isBinaryExpression(parent) && isExportsObject(parent.left);
}

/** For the value in `exports.a = a` or `module.exports = { a: a }`, the key that repeats it. */
function commonJsExportOf(value: NameNode): ts.Node | undefined {
  const { parent } = value;
  let key: ts.Node | undefined;
  if (ts.isPropertyAssignment(parent) && parent.initializer === value && isExportedLiteral(parent.parent))
    key = parent.name;
  if (
    ts.isBinaryExpression(parent) &&
    parent.right === value &&
    ts.isPropertyAccessExpression(parent.left) &&
    isExportsObject(parent.left.expression)
  ) {
    key = parent.left.name;
  }
  return key && ts.isIdentifier(value) && ts.isIdentifier(key) && key.text === value.text ? key : undefined;
}
