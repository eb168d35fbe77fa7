import type { FileSymbol } from "../../model/file-symbols.js";
import { ChangeSet } from "../../plan/change-set.js";
import { findMentions, findWord } from "../../workspace/mentions.js";
import { baseName } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { DraftContext } from "../api/language.js";
import { symbolsOf } from "../api/symbols.js";
import { declarationsTiedTo, mentionsOfAll } from "../shared/server/actions/family.js";
import { attributesOf, modifiersOf } from "../shared/syntactic/trivia.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";
import { javaDescription } from "./description.js";
import { javaProfile } from "./profile.js";
import { packageOf } from "./source-roots.js";

/** A source file, with its package before and after a move. */
export interface Unit {
  path: string;
  from: string;
  to: string;
}

/**
 * Makes public what files of one package shared, where a move parts them. An override counts as a use: across
 * packages it would still compile, and override nothing.
 */
export async function widenAcrossPackages(context: DraftContext, units: readonly Unit[]): Promise<void> {
  const widened = new Set<TreeNode>();
  for (const { path, from, to } of units) {
    const parted = units.flatMap((other) => (other.from === from && other.to !== to ? other.path : []));
    for (const symbol of parted.length > 0 ? (await symbolsOf(context, path)).all : []) {
      const { name, parent } = symbol;
      const mayBeUsed = [name, parent?.name ?? name].every(
        (word) => findMentions(context.snapshot, parted, word).size > 0,
      );
      if (!needsItsPackage(context, symbol) || !mayBeUsed) continue;
      const { own } = await declarationsTiedTo(context, javaProfile, symbol);
      const uses = await mentionsOfAll(context, javaProfile, name, own);
      if (!uses.some((use) => parted.includes(use.path))) continue;
      // An override may not be less visible than what it overrides.
      for (const place of own) {
        const tied = (await symbolsOf(context, place.path)).withNameAt(place.offset);
        if (tied && needsItsPackage(context, tied)) widen(context, tied, widened);
      }
    }
  }
}

/** The private members that moved ones use stay behind, and must be visible from the destination. */
export async function openPrivateHelpers(
  context: DraftContext,
  current: Snapshot,
  moved: readonly FileSymbol[],
  destination: string,
): Promise<ChangeSet> {
  const changes = new ChangeSet(current);
  const path = moved[0]?.path ?? "";
  const isElsewhere = packageOf(current.document(destination)) !== packageOf(current.document(path));
  const isMoved = (offset: number): boolean => moved.some(({ span }) => span.start <= offset && offset < span.end);
  for (const symbol of (await symbolsOf(context, path)).all) {
    const { name, isLocal, nameSpan, qualifiedName } = symbol;
    const modifier = modifiersOf(javaDescription, declarationOf(context, symbol)).find(
      ({ text }) => text === "private",
    );
    if (isLocal || !modifier || isMoved(nameSpan.start) || !findWord(current.text(path), name).some(isMoved)) continue;
    const place = { path, offset: nameSpan.start };
    const uses = await mentionsOfAll(context, javaProfile, name, [place]);
    if (!uses.some((use) => use.path === path && isMoved(use.offset))) continue;
    changes.replace(
      { path, start: modifier.start, end: modifier.next?.start ?? modifier.parent?.next?.start ?? modifier.end },
      isElsewhere ? "public " : "",
    );
    const message = `${qualifiedName} is no longer private, since the moved code uses it.`;
    context.draft.warn("visibility_widened", message, place);
  }
  return changes;
}

function declarationOf({ snapshot }: DraftContext, { path, span }: FileSymbol): TreeNode {
  const node = treeOf("java", snapshot.document(path)).covering(span);
  return (node.is("variable_declarator") && node.parent) || node;
}

function needsItsPackage(context: DraftContext, symbol: FileSymbol): boolean {
  const { isLocal, isImport, kind, parent } = symbol;
  const isImplied =
    parent?.kind === "Interface" || (parent?.kind === "Enum" && /^(EnumMember|Constructor)$/.test(kind));
  if (isLocal || isImport || isImplied) return false;
  const node = declarationOf(context, symbol);
  return (
    !node.is("formal_parameter") &&
    !modifiersOf(javaDescription, node).some(({ text }) => /^(public|private)$/.test(text))
  );
}

function widen(context: DraftContext, symbol: FileSymbol, widened: Set<TreeNode>): void {
  const { draft } = context;
  const { path, name, qualifiedName, parent } = symbol;
  const node = declarationOf(context, symbol);
  if (widened.has(node)) return;
  widened.add(node);
  const place = { path, offset: symbol.nameSpan.start };
  if (!parent && baseName(path) !== `${name}.java`) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `${name} would be used from another package, and can be public only in a file of its name.`,
      remedy: `Move it to ${name}.java first.`,
      places: [{ ...place, reason: "it is declared here" }],
    });
    return;
  }
  const old = modifiersOf(javaDescription, node).find(({ text }) => text === "protected");
  const annotated = attributesOf(javaDescription, node).at(-1)?.end ?? node.start;
  const start = annotated + node.source.slice(annotated).search(/\S/);
  if (old) draft.changes.replace({ path, start: old.start, end: old.end }, "public");
  else draft.changes.insert({ path, offset: start }, "public ");
  draft.warn("visibility_widened", `${qualifiedName} becomes public, since another package will use it.`, place);
}
