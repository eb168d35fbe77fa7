import type { FileSymbol } from "../../model/file-symbols.js";
import { ChangeSet } from "../../plan/change-set.js";
import type { Citation } from "../../plan/draft.js";
import type { Context, DraftContext } from "../api/language.js";
import type { ExtractRequest } from "../api/refactorings.js";
import { hasEffect } from "../shared/server/actions/evaluation.js";
import { serverExtract } from "../shared/server/actions/extract.js";
import { contains, type TreeNode, treeOf } from "../shared/tree/tree.js";
import { callLikeMacrosIn, refactorPrepared, showAsCall } from "./macro-calls.js";
import { leavesOf, nameBoundBy } from "./paths.js";
import { rustProfile } from "./profile.js";

/** Refuses what rust-analyzer would extract wrongly, and leaves the rest to it. */
export async function extract(context: DraftContext, request: ExtractRequest): Promise<void> {
  const { snapshot, draft } = context;
  const { selection, kind } = request;
  const selected = treeOf("rust", snapshot.document(selection.path)).covering(selection);
  const places = kind === "function" ? [...localItemsUsed(request, selected), ...guardsIn(request, selected)] : [];
  if (places.length > 0) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "The code depends on the function that it is in.",
      remedy: "Move a declaration out of the function first, or select it together with all that needs it.",
      places,
    });
  }
  const preparation = new ChangeSet(snapshot);
  const macro = selected.closest("token_tree")?.closest("macro_invocation");
  if (macro && callLikeMacrosIn(macro).length > 0) showAsCall(preparation, selection.path, macro);
  await refactorPrepared(context, preparation, (prepared) => serverExtract(rustProfile, mendStars)(prepared, request));
}

/** For a variable in a macro that became a `&mut` parameter, the server dereferences the macro and not the variable. */
async function mendStars({ snapshot }: Context, { path, span }: FileSymbol): Promise<ChangeSet> {
  const changes = new ChangeSet(snapshot);
  const declaration = treeOf("rust", snapshot.document(path)).covering(span);
  const borrowed = (declaration.field("parameters")?.parts ?? []).flatMap((parameter) =>
    parameter.field("type")?.text.startsWith("&mut ") ? (parameter.field("pattern")?.text ?? []) : [],
  );
  for (const macro of borrowed.length > 0 ? declaration.descendants("macro_invocation") : []) {
    const stars = /\**$/.exec(macro.source.slice(declaration.start, macro.start))?.[0].length ?? 0;
    if (stars === 0) continue;
    changes.remove({ path, start: macro.start - stars, end: macro.start });
    for (const { start, text, previous, next } of macro.descendants("identifier")) {
      const isValue = borrowed.includes(text) && previous?.text !== "." && !/^[.[:]/.test(next?.text ?? "");
      if (isValue) changes.insert({ path, offset: start }, "*");
    }
  }
  return changes;
}

/** The new function goes beside the old one, from where the items in that one cannot be seen. */
function localItemsUsed({ selection }: ExtractRequest, selected: TreeNode): Citation[] {
  const items = selected
    .lineage()
    .flatMap((node) => (node.is("block") ? node.parts : []))
    .filter((part) => /_item$|^(macro_definition|use_declaration)$/.test(part.kind) && !contains(selection, part));
  const names = items.flatMap((item) =>
    item.is("use_declaration") ? leavesOf(item).map(nameBoundBy) : item.field("name")?.text,
  );
  return selected
    .descendants("identifier", "type_identifier")
    .filter((node) => contains(selection, node) && names.includes(node.text))
    .map(({ start, text }) => ({ path: selection.path, offset: start, reason: `${text} is declared in the function` }));
}

/** A value that only waits to be dropped, as a lock does, would be dropped when the new function ends. */
function guardsIn({ selection }: ExtractRequest, selected: TreeNode): Citation[] {
  const parts = selected.closest("block")?.parts ?? [];
  const rest = parts.filter(({ start }) => start >= selection.end);
  const dropped = [...selected.source.matchAll(/\bDrop\s+for\s+(\w+)/g)].map(([, type]) => type);
  return parts.flatMap((part) => {
    const [name, value] = [part.field("pattern")?.text ?? "_", part.field("value")];
    if (!part.is("let_declaration") || !contains(selection, part) || !value || name === "_" || rest.length === 0)
      return [];
    const isGuard =
      (name.startsWith("_") && hasEffect(value)) ||
      /\.(lock|borrow|borrow_mut)\(\)(\.unwrap\(\)|\?)?$/.test(value.text) ||
      dropped.includes(/^\w+/.exec(value.text)?.[0]);
    const isReturned = rest.some((node) => node.descendants("identifier").some(({ text }) => text === name));
    return isGuard && !isReturned
      ? { path: selection.path, offset: part.start, reason: `${name} would be dropped sooner` }
      : [];
  });
}
