import type { Citation } from "../../../../plan/draft.js";
import { isKept, type Slot } from "../../../api/signature.js";
import type { ListEditor, ListItem, Part } from "../../../shared/text/list-editor.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { EXCEPTION, effectsOf, firstClash } from "../../semantics/effects/effects.js";
import type { Call, FunctionSite } from "../../semantics/uses/callable.js";
import { argumentsOf, isByName, isPositional, type Parameter } from "../../syntax/signature.js";
import type { Dataclass } from "./dataclass.js";
import { isForwarding } from "./hidden-callers.js";
import { counterpartIn, type Layout, passedParametersOf } from "./layout.js";
import type { Supplier } from "./supplier.js";

/** A new argument, and the old ones that it evaluates. */
interface Argument extends ListItem {
  nodes: readonly TreeNode[];
}

/** The arguments of one call, by what they fill. */
interface Given {
  call: Call;
  /** By old position. */
  bound: (TreeNode | undefined)[];
  /** The positional ones past those. */
  extras: TreeNode[];
  /** All but the receiver, in source order. */
  all: readonly TreeNode[];
}

/** Rewrites the arguments of calls. Where their places would leave a gap or swap effects, they are passed by name. */
export class ArgumentRewriter {
  /** The arguments that are gone. */
  readonly dropped: TreeNode[] = [];
  hasEdits = false;
  readonly #lists: ListEditor;
  readonly #layout: Layout;
  readonly #signatures: readonly Parameter[][];
  readonly #supplier: Supplier;
  readonly #dataclass: Dataclass | undefined;

  constructor(
    lists: ListEditor,
    layout: Layout,
    definitions: readonly FunctionSite[],
    supplier: Supplier,
    dataclass: Dataclass | undefined,
  ) {
    this.#lists = lists;
    this.#layout = layout;
    this.#signatures = definitions.map(({ node }) => passedParametersOf(node));
    this.#supplier = supplier;
    this.#dataclass = dataclass;
  }

  /** Returns what prevents it. A forwarder's own call passes on arguments that are rewritten where they come from. */
  rewrite(call: Call, forwarders: readonly FunctionSite[]): Citation[] {
    const { file, node, passesReceiver } = call;
    const old = argumentsOf(node);
    const receivers = Number(passesReceiver);
    const isInForwarder = forwarders.some((site) => site.file === file && contains(site.node, node));
    if (isInForwarder && isForwarding(node, receivers)) return [];
    const given = this.#bind(call, old.slice(receivers));
    const obstacles = this.#obstaclesIn(given);
    if (obstacles.length > 0) return obstacles;

    const ways = [Number.POSITIVE_INFINITY, this.#layout.firstChanged].map((limit) => this.#arrange(given, limit));
    const fresh = ways.find(
      (way) =>
        way &&
        !swapsEffects(
          file,
          given.all,
          way.flatMap(({ nodes }) => nodes),
        ),
    );
    if (!fresh) {
      const culprit = given.extras[0] ?? given.all[this.#layout.firstChanged] ?? node;
      return [file.cite(culprit, "this can neither change its place nor be passed by name")];
    }
    const items = [...old.slice(0, receivers).map(asItIs), ...fresh];
    const list = node.field("arguments");
    if (
      !list ||
      (items.length === old.length && items.every(({ parts }, at) => parts.length === 1 && parts[0] === old[at]))
    )
      return [];
    this.hasEdits = true;
    this.dropped.push(...given.all.filter((each) => !fresh.some(({ nodes }) => nodes.includes(each))));
    if (list.is("argument_list")) this.#lists.refill(file.path, list, old, items);
    else this.#lists.replace(file.path, list, ["(", ...joined(items), ")"]);
    return [];
  }

  #bind(call: Call, all: readonly TreeNode[]): Given {
    const { positionalCount, parameters } = this.#layout;
    const positional = all.filter((each) => !isByName(each));
    const spread = positional.findIndex((each) => each.is("list_splat"));
    const known = Math.min(positionalCount, spread < 0 ? positional.length : spread);
    const bound = parameters.map((_, from) => {
      const names = this.#signatures.flatMap((own) => {
        const parameter = counterpartIn(own, this.#layout, from);
        return parameter && parameter.kind !== "positional-only" ? [parameter.name] : [];
      });
      if (from < known) return positional[from];
      const named = all.filter((each) => names.includes(keywordOf(each) ?? ""));
      // Overrides may use one name for different positions, and then that of the target counts.
      const isAnothers = (each: TreeNode): boolean =>
        parameters.some(({ name }, at) => at !== from && name === keywordOf(each));
      return named.find((each) => !isAnothers(each));
    });
    return { call, bound, extras: positional.slice(known), all };
  }

  #obstaclesIn({ call: { file }, bound, extras, all }: Given): Citation[] {
    const { arrangement, keepsPositions, positional, positionalCount, removedStars } = this.#layout;
    const { removed, gathered, added, names } = arrangement;
    const lost = [...removed, ...gathered];
    const spread = extras.find((each) => each.is("list_splat"));
    const known = bound.slice(0, positionalCount).filter((each) => each && !isByName(each)).length;
    // The slots that a spread may fill must be the last ones, and in their old order.
    const open = positionalCount - known;
    const isSettled =
      (keepsPositions && !this.#takesExtras) ||
      Array.from({ length: open }).every((_, index) => isKept(positional.at(index - open), known + index));
    if (spread && !isSettled) return [file.cite(spread, "this may fill a parameter that moves")];
    const mapping = all.find((each) => each.is("dictionary_splat"));
    const hidden = lost.find((from) => !bound[from]);
    if (mapping && hidden !== undefined) return [file.cite(mapping, `this may pass ${names[hidden]}`)];
    const clash = all.find((each) => added.some(({ name }) => name === keywordOf(each)) && !bound.includes(each));
    if (clash) return [file.cite(clash, "this would go to the new parameter")];

    const unbound = (kind: string): readonly TreeNode[] =>
      kind === "rest" ? extras : all.filter((each) => isByName(each) && !bound.includes(each));
    const starred = removedStars.flatMap(({ kind, name }) =>
      unbound(kind).map((each) => file.cite(each, `this may go to ${name}`)),
    );
    const acting = removed
      .flatMap((from) => bound[from] ?? [])
      .filter((each) =>
        effectsOf(file, passedValueOf(each)).some(({ changes, state }) => changes || state === EXCEPTION),
      );
    return [...starred, ...acting.map((each) => file.cite(each, "this has an effect, and would no longer run"))];
  }

  /** The new arguments, of which at most `limit` go by position. Undefined where that cannot be written. */
  #arrange(given: Given, limit: number): Argument[] | undefined {
    const { bound, extras, all } = given;
    const layout = this.#layout;
    const { arrangement } = layout;
    const isOrdinal = (from: number): boolean => bound[from] !== undefined && !isByName(bound[from]);
    const known = bound.filter((_, from) => isOrdinal(from)).length;
    // A spread fills the slots from the first one that no argument before it does.
    const filled = layout.positional.findIndex((slot) => slot.kind === "kept" && slot.from >= known);
    const endsInSpread = extras[0]?.is("list_splat") && !this.#takesExtras && known >= layout.positionalCount;
    const mustBeOrdinal = (slot: Slot): boolean =>
      layout.kindOf(slot) === "positional-only" ||
      (slot.kind === "kept" && isOrdinal(slot.from) && this.#keywordAt(slot.from) === undefined);
    let needed = layout.positional.findLastIndex((slot) => mustBeOrdinal(slot) && this.#hasArgument(slot, given)) + 1;
    if (extras.length > 0 && !endsInSpread) needed = filled < 0 ? layout.positional.length : filled;

    const ordinals: Argument[] = [];
    for (const [index, slot] of layout.positional.entries()) {
      if (index >= needed && (index >= limit || (extras.length > 0 && !endsInSpread))) break;
      const argument = this.#ordinalFor(slot, given, index < needed);
      if (!argument && index < needed) return undefined;
      if (!argument || (endsInSpread && slot.kind === "added")) break;
      ordinals.push(argument);
    }
    const placed = layout.positional.slice(0, ordinals.length);
    const named = new Map<TreeNode, Argument>();
    const last: Argument[] = [];
    for (const slot of arrangement.slots.filter((each) => !placed.includes(each))) {
      const argument = this.#namedFor(slot, given);
      if (argument === null) return undefined;
      const [first] = argument?.nodes ?? [];
      if (argument && first) named.set(first, argument);
      else if (argument) last.push(argument);
    }
    const keywords = all.flatMap(
      (each) => named.get(each) ?? (isByName(each) && !bound.includes(each) ? asItIs(each) : []),
    );
    const mapping = keywords.findIndex(({ nodes }) => nodes[0]?.is("dictionary_splat"));
    keywords.splice(mapping < 0 ? keywords.length : mapping, 0, ...last);
    return [...ordinals, ...extras.map(asItIs), ...keywords];
  }

  /** Some definition takes more arguments by position than the target names. */
  get #takesExtras(): boolean {
    const counts = this.#signatures.map(
      (own) => own.filter((each) => isPositional(each) || each.kind === "rest").length,
    );
    return Math.max(...counts) > this.#layout.positionalCount;
  }

  #hasArgument(slot: Slot, { call, bound }: Given): boolean {
    if (slot.kind === "kept") return bound[slot.from] !== undefined;
    return slot.kind === "object" || this.#layout.arrangement.valueIn(call.file.path, slot.parameter) !== undefined;
  }

  /** A new parameter with a default goes by name, unless a later argument needs it to be there. */
  #ordinalFor(slot: Slot, given: Given, isNeeded: boolean): Argument | undefined {
    if (slot.kind === "object") return this.#objectFor(given, "");
    if (slot.kind === "kept") {
      const node = given.bound[slot.from];
      if (node && isByName(node))
        return isNeeded ? { parts: [passedValueOf(node)], nodes: [node], old: node } : undefined;
      return node && asItIs(node);
    }
    const { parameter } = slot;
    if (parameter.default !== undefined && !isNeeded) return undefined;
    const value = this.#layout.arrangement.valueIn(given.call.file.path, parameter) ?? parameter.default ?? "";
    return { parts: [this.#supplier.supply(value, given.call)], nodes: [] };
  }

  /** Undefined where nothing is passed, and null where it has no name to be passed by. */
  #namedFor(slot: Slot, given: Given): Argument | undefined | null {
    if (slot.kind === "object") return this.#objectFor(given, `${this.#dataclass?.variable}=`);
    if (slot.kind === "added") {
      const value = this.#layout.arrangement.valueIn(given.call.file.path, slot.parameter);
      return value === undefined
        ? undefined
        : { parts: [`${slot.parameter.name}=${this.#supplier.supply(value, given.call)}`], nodes: [] };
    }
    const node = given.bound[slot.from];
    if (!node || isByName(node)) return node && asItIs(node);
    const keyword = this.#keywordAt(slot.from);
    return keyword === undefined ? null : { parts: byName(keyword, node), nodes: [node], old: node };
  }

  #objectFor({ call, bound, all }: Given, lead: string): Argument {
    const { gathered, names } = this.#layout.arrangement;
    const nodes = all.filter((each) => gathered.includes(bound.indexOf(each)));
    const fields = nodes.map((node) => ({ parts: byName(names[bound.indexOf(node)] ?? "", passedValueOf(node)) }));
    return { parts: [`${lead}${this.#dataclass?.nameAt(call)}(`, ...joined(fields), ")"], nodes, old: nodes[0] };
  }

  /** The name by which every definition takes an old parameter. */
  #keywordAt(from: number): string | undefined {
    const name = this.#layout.parameters[from]?.name;
    const own = this.#signatures.map((each) => counterpartIn(each, this.#layout, from));
    return own.every((each) => each?.kind === "plain" && each.name === name) ? name : undefined;
  }
}

/** Whether two expressions that may affect each other change places. */
export function swapsEffects(file: SourceFile, before: readonly TreeNode[], after: readonly TreeNode[]): boolean {
  return before.some((earlier, index) =>
    before
      .slice(index + 1)
      .filter((later) => after.includes(later) && after.indexOf(later) < after.indexOf(earlier))
      .some((later) => firstClash(effectsOf(file, earlier), effectsOf(file, later))),
  );
}

function asItIs(node: TreeNode): Argument {
  return { parts: [node], nodes: [node], old: node };
}

function byName(keyword: string, value: TreeNode): Part[] {
  return value.is("named_expression") ? [`${keyword}=(`, value, ")"] : [`${keyword}=`, value];
}

function joined(items: readonly ListItem[]): Part[] {
  return items.flatMap(({ parts }, index) => [index > 0 ? ", " : "", ...parts]);
}

function keywordOf(argument: TreeNode): string | undefined {
  return argument.is("keyword_argument") ? argument.field("name")?.text : undefined;
}

function passedValueOf(argument: TreeNode): TreeNode {
  return (argument.is("keyword_argument") && argument.field("value")) || argument;
}
