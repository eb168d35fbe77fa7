// Reorders parameters on the syntax tree, at each place that the server would rename: so in overrides too.
//
//   fn fence(width: u32, gates: u32)       fn fence(gates: u32, width: u32)
//   fence(5, 1)                            fence(1, 5)

import type { FileSymbol } from "../../../../model/file-symbols.js";
import { declarationOf } from "../../../../model/target.js";
import type { ChangeSet, NewText, Place } from "../../../../plan/change-set.js";
import type { Citation } from "../../../../plan/draft.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { Refactoring, ReorderParametersRequest } from "../../../api/refactorings.js";
import { symbolsOf } from "../../../api/symbols.js";
import { guardMentions } from "../../text/sources.js";
import { textKindAt } from "../../tree/text-kinds.js";
import { type TreeNode, treeOf } from "../../tree/tree.js";
import type { ServerProfile } from "../profile.js";
import { familyOf } from "./family.js";
import { Interference } from "./interference.js";

const LISTS = /^(parameter_list|parameters|formal_parameters|argument_list|arguments|token_tree)$/;

/** A parameter or an argument. */
interface Item extends Span {
  nodes: TreeNode[];
  /** The type that it shares with the next ones, as `a` does in Go's `a, b int`. */
  sharedType?: string | undefined;
}

interface Slot extends Item {
  path: string;
  /** What goes here. */
  source: Item;
}

export function serverReorder(profile: ServerProfile): Refactoring<ReorderParametersRequest> {
  return async (context, { target, order }) => {
    const { snapshot, draft } = context;
    const symbol = declarationOf(target);
    const listAt = ({ path, offset }: Place): TreeNode | undefined =>
      profile.grammar && listAfter(treeOf(profile.grammar, snapshot.document(path)).at(offset));
    const own =
      ["Function", "Method", "Constructor"].includes(symbol.kind) &&
      listAt({ path: symbol.path, offset: symbol.nameSpan.start });
    if (!own)
      throw new MortiseError("E_NOT_CALLABLE", `${symbol.name} has no parameters. Name a function or a method.`);
    const permutation = permutationOf(symbol, itemsOf(own), order);
    // The parameters at the end that keep their places may be left out of a call, passed by name, or many.
    const moving = permutation.findLastIndex((from, to) => from !== to) + 1;
    const takesReceiver = itemsOf(own).length > order.length;
    const isVariadic = itemsOf(own).some(isVariadicItem);

    const slots: Slot[] = [];
    const places: Citation[] = [];
    for (const place of await familyOf(context, profile, symbol)) {
      const declared = (await symbolsOf(context, place.path)).withNameAt(place.offset);
      if (declared?.isImport || textKindAt(profile.grammar, snapshot.document(place.path), place.offset) === "comment")
        continue;
      const list = listAt(place);
      // A receiver comes first where a method is called through its type.
      const all = list ? itemsOf(list) : [];
      const qualifier = /(\w*)\s*\.\s*$/.exec(
        snapshot.text(place.path).slice(Math.max(0, place.offset - 200), place.offset),
      );
      const isThroughType = !qualifier || qualifier[1] === symbol.parent?.name;
      const hasReceiver = takesReceiver ? isThroughType : !isVariadic && all.length > order.length;
      const items = all.slice(Number(hasReceiver)).slice(0, moving);
      const isNamed = (item: Item): boolean =>
        item.nodes[0]?.kind === "argument" && item.nodes[0]?.field("name") !== undefined;
      if (items.length > 0 && items.every(isNamed)) continue;
      const reason = !list
        ? "it is used as a value here, so its callers cannot be followed"
        : items.length < moving || items.some(isNamed)
          ? "this call does not pass each argument by position"
          : (await swapsEffects(await Interference.of(context, profile, place.path), items, permutation)) &&
            "the arguments would be evaluated in another order";
      if (reason) places.push({ ...place, reason });
      if (items.length === moving) {
        slots.push(
          ...items.map((item, index) => ({
            ...item,
            path: place.path,
            source: items[permutation[index] ?? index] ?? item,
          })),
        );
      }
    }
    if (places.length > 0) {
      const remedy = "Change those places first: call it directly, with each argument in a variable.";
      draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem: `Not every use of ${symbol.name} can be reordered safely.`,
        remedy,
        places,
      });
    }
    for (const slot of outermost(slots)) draft.changes.replace(slot, textFor(draft.changes, slot, slots));
    // The new order may select another overload.
    draft.boundNames.add(symbol.name);
    guardMentions(context, profile.spec, [symbol.name]);
  };
}

/** For each new position, the old one. A receiver has none and stays first, as a variadic parameter stays last. */
function permutationOf(symbol: FileSymbol, items: readonly Item[], order: readonly string[]): number[] {
  const parameters = symbol.children.filter(({ noun }) => noun === "parameter");
  const movable = items.filter(({ nodes }) => !/^(&\s*('\w+\s+)?)?(mut\s+)?self\b|^this\s/.test(nodes[0]?.text ?? ""));
  const names = movable.map(
    ({ start, end }) => parameters.find(({ nameSpan }) => start <= nameSpan.start && nameSpan.end <= end)?.name ?? "_",
  );
  const permutation = order.map((name) => names.indexOf(name));
  if (permutation.includes(-1) || new Set(permutation).size !== names.length || order.length !== names.length) {
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `The order must name each parameter of ${symbol.name} once: ${names.join(", ")}.`,
    );
  }
  if (permutation.every((from, to) => from === to)) {
    throw new MortiseError("E_INVALID_ARGUMENT", `The parameters of ${symbol.name} are in that order already.`);
  }
  if (!movable.some(isVariadicItem) || permutation.at(-1) === names.length - 1) return permutation;
  throw new MortiseError("E_INVALID_ARGUMENT", `${names.at(-1)} takes any number of arguments, so it must stay last.`);
}

function isVariadicItem({ nodes }: Item): boolean {
  return /\.\.\.|^params\b/.test(nodes[0]?.text.replace(/\(.*\)/s, "") ?? "");
}

/** The list in parentheses that follows a name, after any type arguments. */
function listAfter(name: TreeNode): TreeNode | undefined {
  for (const node of name.lineage()) {
    const next = node.parent?.children.find(
      (each) => each.start >= node.end && !/^(::|type_(parameter|argument)(s|_list))$/.test(each.kind),
    );
    if (next) return LISTS.test(next.kind) && next.text.startsWith("(") ? next : undefined;
  }
  return undefined;
}

function itemsOf(list: TreeNode): Item[] {
  const groups: TreeNode[][] = [[]];
  for (const part of list.children.slice(1, -1)) {
    if (part.kind === ",") groups.push([]);
    else if (!part.kind.includes("comment")) groups.at(-1)?.push(part);
  }
  return groups.flatMap((nodes): Item[] => {
    const [first, last] = [nodes[0], nodes.at(-1)];
    if (!first || !last) return [];
    const whole = { start: first.start, end: last.end, nodes };
    const names =
      first.kind === "parameter_declaration" ? first.fields("name").filter((name) => name.is("identifier")) : [];
    const sharing = names
      .slice(0, -1)
      .map((name) => ({ start: name.start, end: name.end, nodes, sharedType: first.field("type")?.text }));
    const final = names.at(-1);
    return final ? [...sharing, { ...whole, start: final.start }] : [whole];
  });
}

async function swapsEffects(
  interference: Interference,
  items: readonly Item[],
  permutation: readonly number[],
): Promise<boolean> {
  // In a macro the arguments are bare tokens, and a group in brackets may be a call.
  const mayCall = ({ nodes }: Item): boolean => nodes.some((node) => node.kind === "token_tree");
  const namesIn = ({ nodes }: Item): string[] =>
    nodes.flatMap((node) => node.descendants("identifier", "self")).map(({ text }) => text);
  for (const [from, item] of items.entries()) {
    const passed = items.filter(
      (_, at) => at !== from && from < at !== permutation.indexOf(from) < permutation.indexOf(at),
    );
    const isTouched = (other: Item): boolean =>
      mayCall(other) || namesIn(item).some((name) => namesIn(other).includes(name));
    if (mayCall(item) && passed.some(isTouched)) return true;
    for (const node of item.nodes)
      if (
        await interference.findConflict(
          passed.flatMap(({ nodes }) => nodes),
          node,
        )
      )
        return true;
  }
  return false;
}

function outermost(slots: readonly Slot[]): Slot[] {
  const holds = (outer: Slot, inner: Slot): boolean =>
    outer !== inner && outer.path === inner.path && outer.start <= inner.start && inner.end <= outer.end;
  return slots.filter((slot) => !slots.some((other) => holds(other, slot))).sort((a, b) => a.start - b.start);
}

/** An argument may hold another call of the same function. */
function textFor(changes: ChangeSet, { path, source }: Slot, slots: readonly Slot[]): NewText {
  const isInside = (slot: Slot): boolean => slot.path === path && source.start < slot.start && slot.end < source.end;
  const pieces: NewText[] = [];
  let start = source.start;
  for (const inner of outermost(slots.filter(isInside))) {
    pieces.push(changes.copyOf({ path, start, end: inner.start }), textFor(changes, inner, slots));
    start = inner.end;
  }
  return [
    ...pieces,
    changes.copyOf({ path, start, end: source.end }),
    source.sharedType ? ` ${source.sharedType}` : "",
  ].flat();
}
