import type { ChangeSet } from "../../../../plan/change-set.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";

interface Slot extends Span {
  source: Span;
  prefix: string;
  suffix: string;
}

/** Puts items of lists in each other's places. An item may hold a list that is shuffled too, as in `f(f(a, b), c)`. */
export class Shuffle {
  readonly #changes: ChangeSet;
  readonly #slots = new Map<SourceFile, Slot[]>();

  constructor(changes: ChangeSet) {
    this.#changes = changes;
  }

  put(file: SourceFile, slot: TreeNode, source: TreeNode, prefix = "", suffix = ""): void {
    if (slot === source && prefix === "") return;
    const slots = this.#slots.get(file) ?? [];
    slots.push({ start: slot.start, end: slot.end, source, prefix, suffix });
    const [from, to] = [remarkOn(source), remarkOn(slot)];
    if (from && to && slot !== source) slots.push({ ...to, source: from, prefix: "", suffix: "" });
    this.#slots.set(file, slots);
  }

  commit(): void {
    for (const [file, slots] of this.#slots)
      for (const slot of outermost(slots)) this.#changes.replace(file.span(slot), this.#textFor(file, slot, slots));
  }

  #textFor(file: SourceFile, { source, prefix, suffix }: Slot, slots: readonly Slot[]): Pieces {
    const pieces: Pieces = [prefix];
    let { start } = source;
    for (const inner of outermost(slots.filter((each) => source.start < each.start && each.end < source.end))) {
      pieces.push(this.#changes.copyOf(file.span({ start, end: inner.start })), ...this.#textFor(file, inner, slots));
      start = inner.end;
    }
    return [...pieces, this.#changes.copyOf(file.span({ start, end: source.end })), suffix];
  }
}

/** What follows an item and its comma on their line, if that is a comment or nothing. */
function remarkOn({ source, end }: TreeNode): Span | undefined {
  const rest = /([ \t]*,)([ \t]*(#.*)?)$/my;
  rest.lastIndex = end;
  const comma = rest.exec(source)?.[1];
  return comma === undefined ? undefined : { start: end + comma.length, end: rest.lastIndex };
}

function outermost(slots: readonly Slot[]): Slot[] {
  return slots
    .filter((slot) => !slots.some((other) => other !== slot && contains(other, slot)))
    .sort((a, b) => a.start - b.start);
}
