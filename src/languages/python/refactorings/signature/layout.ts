import { MortiseError } from "../../../../workspace/errors.js";
import { Arrangement, isKept, type SignatureRequest, type Slot } from "../../../api/signature.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { FunctionSite } from "../../semantics/uses/callable.js";
import { hasReceiver, isPositional, type Parameter, parametersOf } from "../../syntax/signature.js";

export type Kind = Parameter["kind"];

/** In the order in which a signature must have them. */
export const KINDS: readonly Kind[] = ["positional-only", "plain", "rest", "keyword-only", "keywords"];

/** The new parameters of a function, each on its side of the `/` and the `*`. */
export class Layout {
  readonly arrangement: Arrangement;
  /** By old position, without the receiver, `*args` and `**options`. */
  readonly parameters: readonly Parameter[];
  /** How many of those can be passed by position. */
  readonly positionalCount: number;
  /** The slots that can be. */
  readonly positional: readonly Slot[];
  /** Those of `*args` and `**options` that go. */
  readonly removedStars: readonly Parameter[];
  readonly #kinds = new Map<Slot, Kind>();

  constructor(definition: TreeNode, request: SignatureRequest) {
    const all = passedParametersOf(definition);
    const stars = all.filter(isStarred);
    this.parameters = all.filter((each) => !isStarred(each));
    this.positionalCount = this.parameters.filter(isPositional).length;
    const bare = (name: string): string => name.replace(/^\*+/, "");
    const starNamed = (name = ""): Parameter | undefined => stars.find((each) => each.name === bare(name));
    this.removedStars = request.remove?.flatMap((name) => starNamed(name) ?? []) ?? [];

    const receiver = parametersOf(definition).slice(0, -all.length || undefined)[0];
    if (receiver && (request.order?.indexOf(receiver.name) ?? 0) > 0)
      throw invalid(`${receiver.name} has to stay first.`);
    const firstNamed = this.parameters[this.positionalCount]?.name;
    const precedesRest = (before: string | undefined): boolean => starNamed(before)?.kind === "rest";
    const add = request.add?.map((each) => {
      return starNamed(each.before) ? { ...each, before: precedesRest(each.before) ? firstNamed : undefined } : each;
    });
    this.arrangement = new Arrangement(this.parameters, {
      ...request,
      add,
      remove: request.remove?.filter((name) => !starNamed(name)),
      order: request.order?.filter((name) => !starNamed(name) && !["", "/", receiver?.name].includes(bare(name))),
    });

    const { slots } = this.arrangement;
    const hasStar = all.some((each) => /^(rest|keyword-only)$/.test(each.kind) && !this.removedStars.includes(each));
    let following: Kind = hasStar ? "keyword-only" : "plain";
    for (const slot of slots.toReversed()) {
      const asked = slot.kind === "added" ? request.add?.[add?.indexOf(slot.parameter) ?? -1] : undefined;
      if (precedesRest(asked?.before)) following = "plain";
      if (slot.kind !== "added") following = this.parameters[[slot.from].flat()[0] ?? 0]?.kind ?? following;
      this.#kinds.set(slot, following);
    }
    this.#starRequiredTail();
    const stray = slots.find((slot, index) =>
      slots.slice(0, index).some((each) => this.#rankOf(each) > this.#rankOf(slot)),
    );
    if (stray) throw invalid(`${this.#nameOf(stray)} cannot pass the / or * of the signature. Keep it on its side.`);
    this.positional = slots.filter((slot) => this.kindOf(slot) !== "keyword-only");
  }

  get changesNothing(): boolean {
    return this.arrangement.changesNothing && this.removedStars.length === 0;
  }

  get onlyReorders(): boolean {
    return this.arrangement.onlyReorders && this.removedStars.length === 0;
  }

  /** Each parameter that could be passed by position stays where it was. */
  get keepsPositions(): boolean {
    return this.firstChanged >= this.positionalCount;
  }

  get firstChanged(): number {
    const changed = this.positional.findIndex((slot, index) => !isKept(slot, index));
    return changed < 0 ? this.positional.length : changed;
  }

  /** A call that passes fewer arguments by position, and no name that goes, needs no edit. */
  get leastAffected(): number {
    return this.arrangement.leastAffected === 0 || this.removedStars.length > 0 ? 0 : this.firstChanged + 1;
  }

  kindOf(slot: Slot): Kind {
    return this.#kinds.get(slot) ?? "plain";
  }

  /** Whether a call that is left as it is does what it did. */
  keepsCallsWorking(definitions: readonly FunctionSite[]): boolean {
    const { added, removed, gathered } = this.arrangement;
    const takesMore = ({ node }: FunctionSite): boolean =>
      passedParametersOf(node).filter((each) => isPositional(each) || each.kind === "rest").length >
      this.positionalCount;
    return (
      this.keepsPositions &&
      removed.length + gathered.length + this.removedStars.length === 0 &&
      added.every((each) => each.default !== undefined) &&
      (this.positional.length === this.positionalCount || !definitions.some(takesMore))
    );
  }

  /** A new last parameter without a default can follow one with a default only by being keyword-only. */
  #starRequiredTail(): void {
    const { slots } = this.arrangement;
    const hasDefault = (slot: Slot): boolean =>
      slot.kind === "added"
        ? slot.parameter.default !== undefined
        : slot.kind === "kept" && !!this.parameters[slot.from]?.fallback;
    const optional = slots.findIndex(hasDefault);
    const stranded = slots.findIndex((slot, index) => optional >= 0 && index > optional && !hasDefault(slot));
    const tail = stranded < 0 ? [] : slots.slice(stranded);
    if (tail.every((slot) => slot.kind !== "kept" || this.kindOf(slot) === "keyword-only"))
      for (const slot of tail) this.#kinds.set(slot, "keyword-only");
  }

  #rankOf(slot: Slot): number {
    return KINDS.indexOf(this.kindOf(slot));
  }

  #nameOf(slot: Slot): string {
    return slot.kind === "added" ? slot.parameter.name : (this.arrangement.names[[slot.from].flat()[0] ?? 0] ?? "");
  }
}

export function passedParametersOf(definition: TreeNode): Parameter[] {
  const all = parametersOf(definition);
  return hasReceiver(definition) && all[0]?.kind !== "rest" ? all.slice(1) : all;
}

/** What a definition of the same family has for an old parameter: by its position, or else by its name. */
export function counterpartIn(own: readonly Parameter[], layout: Layout, from: number): Parameter | undefined {
  if (from < layout.positionalCount) return own.filter(isPositional)[from];
  return own.find(({ name }) => name === layout.parameters[from]?.name);
}

function isStarred({ kind }: Parameter): boolean {
  return kind === "rest" || kind === "keywords";
}

function invalid(message: string): MortiseError {
  return new MortiseError("E_INVALID_ARGUMENT", message);
}
