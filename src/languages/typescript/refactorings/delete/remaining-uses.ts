import * as ts from "typescript/ast";
import type { Place } from "../../../../plan/change-set.js";
import type { Citation } from "../../../../plan/draft.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { declaredEntriesOf } from "../../modules/declared-entries.js";
import { embeddedImports } from "../../modules/embedded-imports.js";
import { isCommonJs } from "../../modules/module-format.js";
import { isStarExport, takingsOf } from "../../modules/module-links.js";
import { linkFiles } from "../../modules/resolution.js";
import { guardMentions } from "../../projects/guards.js";
import { accessOf } from "../../scopes/access.js";
import type { Occurrence } from "../../semantics/bindings/occurrences.js";
import { occurrenceAt, occurrencesOf } from "../../semantics/bindings/references.js";
import { searchUses } from "../../semantics/uses/search.js";
import { moduleUsesOf } from "../../semantics/uses/whole-modules.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { nameChildOf, walk } from "../../syntax/nodes.js";
import { removalSpans } from "../../syntax/removal.js";
import type { RemovedCode } from "./removed-code.js";

/** The uses that would outlive a symbol, each once. What only may be one is left to the search for gaps. */
export function findRemainingUses(context: DraftContext, removed: RemovedCode): Citation[] {
  const { symbol, nodes } = removed;
  const spans = removalSpans(nodes);
  const remains = ({ path, offset }: Place): boolean =>
    path !== symbol.path || !spans.some(({ start, end }) => start <= offset && offset < end);
  const places = [...usesOfExports(context, removed), ...usesByName(context, removed)].filter(remains);
  return [...new Map(places.map((place) => [`${place.path}@${place.offset}`, place])).values()];
}

function usesByName(context: DraftContext, { symbol, declarations: [declaration] }: RemovedCode): Citation[] {
  const view = viewOf(context);
  const isConstructor = declaration !== undefined && ts.isConstructorDeclaration(declaration);
  const named = isConstructor ? symbol.parent : symbol;
  const origin = named && occurrenceAt(view, { path: named.path, offset: named.nameSpan.start });
  if (!origin) return [];
  const { references } = searchUses(view, origin);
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

  const overridesLibrary = references.family.members.some(({ path }) => path === undefined) && origin.isMember;
  return [
    ...occurrences.filter((each) => !declares(each)).map((each) => cite(each, reasonFor(each.node))),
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
function usesOfExports(context: DraftContext, removed: RemovedCode): Citation[] {
  const { symbol, exportedNames } = removed;
  if (exportedNames.length === 0) return [];
  const view = viewOf(context);
  const { graph, layout, snapshot } = view;
  const places = usesThroughThis(context, removed);
  for (const { path, start } of moduleUsesOf(view, symbol.path).whole.flatMap((use) => view.spanOf(use) ?? []))
    places.push({ path, offset: start, reason: "takes the whole module, and may use any export" });
  const offering = new Set([symbol.path]);
  for (const module of offering) {
    for (const { path, references } of linkFiles(context, graph.importersOf(module))) {
      for (const reference of references.filter(({ targets }) => targets.includes(module))) {
        if (isStarExport(reference) && exportedNames.some((name) => name !== "default")) offering.add(path);
        for (const { name, node } of takingsOf(reference)) {
          const offset = node.getStart();
          if (exportedNames.includes(name)) places.push({ path, offset, reason: reasonFor(node) });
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
function usesThroughThis(
  context: DraftContext,
  { file: { path, sourceFile }, exportedNames }: RemovedCode,
): Citation[] {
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

function reasonFor(node: ts.Node): string {
  const holder = ts.isIdentifier(node) ? node.parent : node;
  if (ts.isExportSpecifier(holder)) return "re-exports it";
  return ts.isImportSpecifier(holder) || ts.isImportClause(holder) ? "imports it" : "uses it";
}
