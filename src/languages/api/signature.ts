// What a change of signature asks for, and the new list of parameters that it comes to in any language.

import type { Target } from "../../model/target.js";
import type { Draft } from "../../plan/draft.js";
import { MortiseError } from "../../workspace/errors.js";

export interface NewParameter {
  name: string;
  type?: string | undefined;
  default?: string | undefined;
  /** What existing calls pass. */
  value?: string | undefined;
  before?: string | undefined;
}

export interface ParameterObject {
  /** Of its type. */
  name: string;
  /** Default: all. */
  parameters?: readonly string[] | undefined;
  /** The file that declares the type, which may not exist yet. Default: the function's. */
  destination?: string | undefined;
}

export interface SignatureRequest {
  target: Target;
  add?: readonly NewParameter[] | undefined;
  remove?: readonly string[] | undefined;
  order?: readonly string[] | undefined;
  toObject?: ParameterObject | undefined;
  /** Whether a file's calls pass the `value` of a parameter that has a default. Default: all do. */
  callsIn?: ((path: string) => boolean) | undefined;
}

/** One place in the new list. Old parameters go by their old positions. */
export type Slot =
  | { kind: "kept"; from: number }
  | { kind: "added"; parameter: NewParameter }
  | { kind: "object"; from: readonly number[] };

export interface OldParameter {
  name: string;
  /** It takes any number of arguments, so it stays last, and an order need not name it. */
  isRest?: boolean;
  /** Only another overload has it, so an order need not name it. */
  isBorrowed?: boolean;
}

/** The new list of parameters, in terms of the old one. */
export class Arrangement {
  readonly request: SignatureRequest;
  /** By old position. */
  readonly names: readonly string[];
  readonly slots: readonly Slot[];
  readonly removed: readonly number[];
  readonly gathered: readonly number[];
  readonly added: readonly NewParameter[];
  /** Then every argument past the old list goes too. */
  readonly removesRest: boolean;
  /** The old positions from here on only follow the others, in their order. */
  readonly reach: number;
  /** The positions before this one stay as they are. */
  readonly firstChanged: number;

  constructor(old: readonly OldParameter[], request: SignatureRequest) {
    this.request = request;
    this.names = old.map(({ name }) => name);
    this.added = request.add ?? [];
    this.removed = positionsOf(old, request.remove ?? [], "remove");
    this.removesRest = this.removed.some((from) => old[from]?.isRest);
    this.gathered = this.#gather(old);
    this.slots = this.#arrange(old);
    let shared = 0;
    while (isKept(this.slots.at(-1 - shared), old.length - 1 - shared)) shared++;
    this.reach = old.length - shared;
    const changed = this.slots.findIndex((slot, index) => !isKept(slot, index));
    this.firstChanged = changed < 0 ? this.slots.length : changed;
  }

  get changesNothing(): boolean {
    return this.firstChanged === this.names.length && this.slots.length === this.names.length;
  }

  get onlyReorders(): boolean {
    return this.added.length + this.removed.length + this.gathered.length === 0;
  }

  /** A call that passes fewer arguments by position, and none of `lostNames`, needs no edit. */
  get leastAffected(): number {
    const needsArgument = this.gathered.length > 0 || this.added.some(({ value }) => value !== undefined);
    return needsArgument ? 0 : this.firstChanged + 1;
  }

  /** The names by which no argument can be passed any more. */
  get lostNames(): string[] {
    return [...this.removed, ...this.gathered].flatMap((from) => this.names[from] ?? []);
  }

  /** The slots for a list of so many items. One that comes from `count` or more is a gap. */
  slotsFor(count: number): Slot[] {
    const head = this.slots.slice(0, this.slots.length - (this.names.length - this.reach));
    const tail = Array.from({ length: Math.max(0, count - this.reach) }, (_, index) => kept(this.reach + index));
    return this.removesRest ? head : [...head, ...tail];
  }

  isRemoved(position: number): boolean {
    return this.removed.includes(position) || (this.removesRest && position >= this.names.length);
  }

  /** Whether the later of two old positions now comes first. */
  inverts(earlier: number, later: number): boolean {
    const order = this.slots.flatMap((slot) => (slot.kind === "added" ? [] : slot.from));
    return order.includes(later) && order.indexOf(later) < order.indexOf(earlier);
  }

  /** What a call in a file passes for a new parameter. Undefined where it relies on the default. */
  valueIn(path: string, parameter: NewParameter): string | undefined {
    return parameter.default === undefined || (this.request.callsIn?.(path) ?? true) ? parameter.value : undefined;
  }

  /** Tells the search for gaps which of the calls that it finds would matter. */
  describeTo(draft: Draft, leastAffected = this.leastAffected): void {
    const breaksCalls = this.firstChanged < this.names.length || this.added.some((each) => each.default === undefined);
    for (const subject of draft.subjects)
      Object.assign(subject, { affectedCalls: { leastAffected, keywords: this.lostNames }, breaksCalls });
  }

  #gather(old: readonly OldParameter[]): number[] {
    const { toObject } = this.request;
    if (!toObject) return [];
    const all = old.filter(({ isRest }, index) => !isRest && !this.removed.includes(index)).map(({ name }) => name);
    const gathered = positionsOf(old, toObject.parameters ?? all, "gather");
    if (gathered.length === 0) throw invalid(old, "There are no parameters to gather.");
    for (const from of gathered) {
      if (this.removed.includes(from)) throw invalid(old, `${this.names[from]} cannot be both removed and gathered.`);
      if (old[from]?.isRest)
        throw invalid(old, `${this.names[from]} takes any number of arguments, so it cannot be gathered.`);
    }
    return gathered;
  }

  #arrange(old: readonly OldParameter[]): Slot[] {
    const staying = [...old.keys()].filter((from) => !this.removed.includes(from));
    const rest = staying.filter((from) => old[from]?.isRest).map(kept);
    const slots = staying.flatMap((from): Slot[] => {
      if (from === this.gathered[0]) return [{ kind: "object", from: this.gathered }];
      return old[from]?.isRest || this.gathered.includes(from) ? [] : [kept(from)];
    });
    const added = this.added.map((parameter): Slot => ({ kind: "added", parameter }));
    for (const [index, { name }] of this.added.entries()) {
      const isTaken = [...slots, ...rest, ...added.slice(0, index)].some((slot) => this.#namesOf(slot).includes(name));
      if (isTaken)
        throw new MortiseError("E_NAME_CONFLICT", `There is a parameter ${name} already. Choose another name.`);
    }
    const { order } = this.request;
    const ordered = order ? this.#inOrder(old, order, slots, added) : slots;
    const list = [...ordered, ...added.filter((slot) => !ordered.includes(slot)), ...rest];
    for (const slot of added.filter((each) => !ordered.includes(each))) {
      const before = slot.kind === "added" ? slot.parameter.before : undefined;
      if (before === undefined) continue;
      list.splice(list.indexOf(slot), 1);
      const index = list.findIndex((each) => this.#namesOf(each).includes(before));
      if (index < 0) throw invalid(old, `There will be no parameter ${before} to put a new one before.`);
      list.splice(index, 0, slot);
    }
    return list;
  }

  /** The order may name new parameters too, and the object by its type or by what it gathers. */
  #inOrder(old: readonly OldParameter[], order: readonly string[], slots: Slot[], added: Slot[]): Slot[] {
    const find = (name: string): Slot | undefined =>
      [...slots, ...added].find((each) => this.#namesOf(each).includes(name));
    const rest = old.find(({ isRest }) => isRest)?.name;
    if (rest !== undefined && order.slice(0, -1).includes(rest))
      throw invalid(old, `${rest} takes any number of arguments, so it must stay last.`);
    const given = order.filter((name) => find(name) || !this.names.includes(name)).map(find);
    const ordered = given.filter((slot, index) => slot?.kind !== "object" || given.indexOf(slot) === index);
    const unnamed = slots.filter((slot) => !ordered.includes(slot));
    const isComplete = unnamed.every((slot) => slot.kind === "kept" && old[slot.from]?.isBorrowed);
    if (isComplete && new Set(ordered).size === ordered.length && ordered.every((slot) => slot !== undefined))
      return [...ordered, ...unnamed];
    throw invalid(old, "The order must name each parameter exactly once.");
  }

  #namesOf(slot: Slot): string[] {
    if (slot.kind === "added") return [slot.parameter.name];
    const names = [slot.from].flat().flatMap((from) => this.names[from] ?? []);
    return slot.kind === "object" ? [...names, this.request.toObject?.name ?? ""] : names;
  }
}

export function isKept(slot: Slot | undefined, position: number): boolean {
  return slot?.kind === "kept" && slot.from === position;
}

function kept(from: number): Slot {
  return { kind: "kept", from };
}

function positionsOf(old: readonly OldParameter[], names: readonly string[], verb: string): number[] {
  const positions = names.map((name) => {
    const position = old.findIndex((each) => each.name === name);
    if (position < 0) throw invalid(old, `There is no parameter ${name} to ${verb}.`);
    return position;
  });
  return [...new Set(positions)].sort((a, b) => a - b);
}

function invalid(old: readonly OldParameter[], problem: string): MortiseError {
  const parameters = old.filter(({ isBorrowed }) => !isBorrowed).map(({ name }) => name);
  const has = parameters.length > 0 ? `The parameters are ${parameters.join(", ")}.` : "There are no parameters.";
  return new MortiseError("E_INVALID_ARGUMENT", `${problem} ${has}`, { parameters });
}

/** The error for a `type`, `default` or `value` that does not parse. */
export function notCode(text: string, what: "type" | "expression"): MortiseError {
  const message = `${JSON.stringify(text)} is not one ${what}. Write it as it should stand in the code, with quotes around a string.`;
  return new MortiseError("E_INVALID_ARGUMENT", message, { text });
}
