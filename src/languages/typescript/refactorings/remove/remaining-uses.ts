import * as ts from "typescript/ast";
import type { Place } from "../../../../plan/change-set.js";
import type { Citation } from "../../../../plan/draft.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../language.js";
import { searchableFiles, warnOfLeftovers } from "../../../leftovers.js";
import { accessOf } from "../../behaviour/access.js";
import type { Occurrence } from "../../bindings/occurrences.js";
import { findReferences, occurrenceAt, occurrencesOf, type References } from "../../bindings/references.js";
import { viewOf } from "../../compiler/compiler.js";
import { isJavaScript } from "../../file-types.js";
import { guardMentions } from "../../guards.js";
import { isCommonJs } from "../../imports/module-format.js";
import { linkFiles } from "../../imports/resolution.js";
import { isQuoted, nameChildOf, walk } from "../../syntax/nodes.js";
import { removalSpans } from "../../syntax/removal.js";
import { declaredEntriesOf } from "../../usage/entry-points.js";
import { isStarExport, takingsOf, WHOLE_MODULE } from "../../usage/module-links.js";
import { embeddedImports } from "../../usage/path-mentions.js";
import { followShapes } from "../rename/members.js";
import type { Doomed } from "./doomed.js";
import { wholeUsesOf } from "./whole-uses.js";

/** The uses that would outlive a symbol, each once. What only may be one becomes a warning. */
export async function findRemainingUses(context: DraftContext, doomed: Doomed): Promise<Citation[]> {
  const { symbol, nodes } = doomed;
  const spans = removalSpans(nodes);
  const remains = ({ path, offset }: Place): boolean =>
    path !== symbol.path || !spans.some(({ start, end }) => start <= offset && offset < end);
  const places = [...usesOfExports(context, doomed), ...(await usesByName(context, doomed, remains))].filter(remains);
  return [...new Map(places.map((place) => [`${place.path}@${place.offset}`, place])).values()];
}

async function usesByName(
  context: DraftContext,
  { symbol, declarations: [declaration] }: Doomed,
  remains: (place: Place) => boolean,
): Promise<Citation[]> {
  const view = viewOf(context);
  const isConstructor = declaration !== undefined && ts.isConstructorDeclaration(declaration);
  const named = isConstructor ? symbol.parent : symbol;
  const origin = named && occurrenceAt(view, { path: named.path, offset: named.nameSpan.start });
  if (!origin) return [];
  const references = findReferences(view, origin);
  // A method may fill an optional member of a type that its class never names. There is no new name to clash.
  if (origin.isMember) await followShapes(context, references, "");
  const cite = ({ path, start }: Occurrence, reason: string): Citation => ({ path, offset: start, reason });
  if (!references.isFileLocal) guardMentions(context, [references.name]);
  const occurrences = occurrencesOf(references).filter(({ node, path }) => !isDocLink(node, path));
  if (isConstructor) {
    const constructs = ({ node: { parent } }: Occurrence): boolean =>
      !ts.isTypeReferenceNode(parent) && !ts.isImportOrExportSpecifier(parent);
    return occurrences
      .filter((each) => !declares(each) && constructs(each))
      .map((each) => cite(each, "may construct the class"));
  }

  const untyped = origin.isMember ? references.candidates.filter(isUntypedAccess) : [];
  const overridesLibrary = references.family.members.some(({ path }) => path === undefined) && origin.isMember;
  warnOfMentions(context, references, remains);
  return [
    ...occurrences.filter((each) => !declares(each)).map((each) => cite(each, reasonFor(each.node))),
    ...untyped.map((each) => cite(each, "untyped code may use it")),
    ...(overridesLibrary && declaration
      ? [
          {
            path: symbol.path,
            offset: declaration.parent.getStart(),
            reason: "a library's type declares it, and may call it",
          },
        ]
      : []),
  ];
}

/** By another name than its own, or as part of the whole module: what a search for its name cannot find. */
function usesOfExports(context: DraftContext, doomed: Doomed): Citation[] {
  const { symbol, exportedNames } = doomed;
  if (exportedNames.length === 0) return [];
  const { graph, layout, snapshot } = viewOf(context);
  const places = usesThroughThis(context, doomed);
  const offering = new Set([symbol.path]);
  for (const module of offering) {
    for (const { path, references } of linkFiles(context, graph.importersOf(module))) {
      for (const reference of references.filter(({ targets }) => targets.includes(module))) {
        if (isStarExport(reference) && exportedNames.some((name) => name !== "default")) offering.add(path);
        for (const { name, node } of takingsOf(reference)) {
          const offset = node.getStart();
          if (exportedNames.includes(name)) places.push({ path, offset, reason: reasonFor(node) });
          else if (name === WHOLE_MODULE && reference.kind !== "url")
            places.push(...usesOfWholeModule(context, path, node));
        }
      }
    }
  }
  for (const { path, offset, target } of embeddedImports(context)) {
    const isTaken = (name: string): boolean => name === "default" || findWord(snapshot.text(path), name).length > 0;
    if (offering.has(target) && exportedNames.some(isTaken)) places.push({ path, offset, reason: "imports it" });
  }
  const home = layout.packageOf(symbol.path);
  const entry =
    home && declaredEntriesOf(layout, home).find(({ sources }) => sources.some((each) => offering.has(each)));
  if (entry) {
    const message = `${symbol.name} is public through ${entry.written}, so code outside this workspace may use it.`;
    context.draft.warn("public_export", message, { path: symbol.path, offset: symbol.nameSpan.start });
  }
  guardMentions(
    context,
    exportedNames.filter((name) => name !== "default"),
  );
  return places;
}

/** A function that is called as `module.a()` reaches its neighbours through `this`. */
function usesThroughThis(context: DraftContext, { file: { path, sourceFile }, exportedNames }: Doomed): Citation[] {
  const places: Citation[] = [];
  if (!isCommonJs(viewOf(context).layout, path, sourceFile)) return places;
  walk(sourceFile, (node) => {
    const isOwn = ts.isPropertyAccessExpression(node) && node.expression.kind === ts.SyntaxKind.ThisKeyword;
    if (isOwn && exportedNames.includes(node.name.text) && accessOf(node).reads)
      places.push({ path, offset: node.name.getStart(), reason: "uses it, where this is the module" });
    return !ts.isClassLikeDeclaration(node);
  });
  return places;
}

function usesOfWholeModule(context: DraftContext, path: string, node: ts.Node): Citation[] {
  const namespace = ts.isExportDeclaration(node) && node.exportClause && nameChildOf(node.exportClause);
  if (namespace) return wholeUsesOf(context, { path, offset: namespace.getStart() });
  return [{ path, offset: node.getStart(), reason: "takes the whole module, and may use any export" }];
}

function warnOfMentions(
  context: DraftContext,
  { name, origin, candidates, isFileLocal }: References,
  remains: (place: Place) => boolean,
): void {
  const isCode = ({ node, path }: Occurrence): boolean => !isQuoted(node) && !isDocLink(node, path);
  const code = new Set(candidates.filter(isCode).map(({ path, start }) => `${path}@${start}`));
  const files = isFileLocal
    ? [origin.path]
    : searchableFiles(context.snapshot, viewOf(context).layout.outputDirectories);
  const classify = (place: Place): false | undefined =>
    remains(place) && !code.has(`${place.path}@${place.offset}`) ? undefined : false;
  warnOfLeftovers(context, { word: name, files, classify });
}

/** Another declaration of the name, such as an override, is no use of it. A literal's key fills the member. */
function declares({ node }: Occurrence): boolean {
  const { parent } = node;
  if (nameChildOf(parent) !== node) return false;
  const isLocal = ts.isVariableDeclaration(parent) && !/^require\(/.test(parent.initializer?.getText() ?? "");
  return (
    isLocal ||
    ts.isDeclarationStatement(parent) ||
    (ts.isClassOrTypeElement(parent) && !ts.isObjectLiteralExpression(parent.parent))
  );
}

function isDocLink(node: ts.Node, path: string): boolean {
  if (!(node.flags & ts.NodeFlags.JSDoc)) return false;
  return (
    !isJavaScript(path) ||
    ts.findAncestor(node, (each) => ts.isJSDocLinkLike(each) || ts.isJSDocSeeTag(each)) !== undefined
  );
}

function isUntypedAccess({ node, meanings, shorthand, outer }: Occurrence): boolean {
  return (shorthand ? [outer] : meanings).every(({ length }) => length === 0) && isMemberAccess(node);
}

function isMemberAccess(name: ts.Node): boolean {
  const { parent } = name;
  if (ts.isBindingElement(parent))
    return ts.isObjectBindingPattern(parent.parent) && (parent.propertyName ?? parent.name) === name;
  if (ts.isBinaryExpression(parent)) return isQuoted(name) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword;
  return (
    ts.isAccessExpression(parent) && parent.expression !== name && (isQuoted(name) || nameChildOf(parent) === name)
  );
}

function reasonFor(node: ts.Node): string {
  const holder = ts.isIdentifier(node) ? node.parent : node;
  if (ts.isExportSpecifier(holder)) return "re-exports it";
  return ts.isImportSpecifier(holder) || ts.isImportClause(holder) ? "imports it" : "uses it";
}
