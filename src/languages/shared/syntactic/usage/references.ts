import type { Citation } from "../../../../plan/draft.js";
import { findMentions } from "../../../../workspace/mentions.js";
import type { Context } from "../../../api/language.js";
import { capabilityFor, languageOf, sourceFilesOf } from "../../../api/lookup.js";
import { symbolsOf } from "../../../api/symbols.js";
import { treeOf } from "../../tree/tree.js";
import { codeMentionsIn, isConfined } from "./declarations.js";
import type { DeclarationSite, UsageRules } from "./rules.js";

/** The sources in the language of a file. */
export async function sourcesBeside(context: Context, path: string): Promise<string[]> {
  const language = languageOf(context.workspace, path);
  return language ? (await sourceFilesOf(context, language)).filter((file) => context.snapshot.tryDocument(file)) : [];
}

/**
 * The uses of a declaration, other than at the places that `ignores` accepts. A mention that the server cannot
 * resolve, as in a macro or in code for another platform, counts as one.
 */
export async function findReferences(
  context: Context,
  rules: UsageRules,
  site: DeclarationSite,
  ignores: (path: string, offset: number) => boolean,
): Promise<Citation[]> {
  const { snapshot, workspace } = context;
  const { path, name, nameSpan, parent } = site.symbol;
  const isLocal = isConfined(site.symbol);
  const own =
    rules.exactUsesOf?.(site)?.map((place) => ({ ...place, reason: `${name} is used here` })) ??
    (await rules.referencesOf?.(context, site));
  if (own) return own.filter((place) => !ignores(place.path, place.offset));

  const files = isLocal
    ? [path]
    : (await sourcesBeside(context, path)).filter((file) => rules.isVisibleIn?.(site, file) ?? true);
  const mentions: { path: string; offset: number }[] = [];
  for (const file of findMentions(snapshot, files, name).keys()) {
    const symbols = await symbolsOf(context, file);
    for (const offset of codeMentionsIn(
      rules.description,
      treeOf(rules.description.grammar, snapshot.document(file)),
      name,
    )) {
      const isInScope = !isLocal || !parent || (parent.span.start <= offset && offset < parent.span.end);
      if (isInScope && !ignores(file, offset) && (symbols.withNameAt(offset)?.isImport ?? true))
        mentions.push({ path: file, offset });
    }
  }
  // A constructor is called by its type's name.
  if (mentions.length === 0 && site.symbol.kind !== "Constructor") return [];

  const navigator = await capabilityFor(workspace, path, "navigation");
  const { items } = await navigator.references(context, { path, offset: nameSpan.start });
  const found: Citation[] = [];
  for (const { path: file, start: offset, isDeclaration, isExternal, document } of items) {
    const isComment = (): boolean =>
      treeOf(rules.description.grammar, document)
        .at(offset)
        .lineage()
        .some((node) => node.isComment);
    if (!isDeclaration && !isExternal && !ignores(file, offset) && !isComment())
      found.push({ path: file, offset, reason: `${name} is used here` });
  }
  if (found.length > 0 && !mentions.some((each) => !found.some((use) => use.path === each.path))) return found;
  for (const place of mentions.filter(
    (each) => !found.some((use) => use.path === each.path && use.offset === each.offset),
  )) {
    const { items: definitions, warnings } = await navigator.definitions(context, place);
    const isOurs = definitions.some((each) => each.path === path && each.start === nameSpan.start);
    if (isOurs || definitions.length + warnings.length === 0)
      found.push({ ...place, reason: `this may be a use of ${name}` });
  }
  return found;
}
