import type { ChangeSet } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";
import { indentAt, type Pieces, startsLine } from "./indentation.js";

/** New text, or a span of the file with the edits inside it made. */
export type Part = string | Span;

export interface ListItem {
  parts: readonly Part[];
  /** The old item that it stands for, whose comments it brings along. */
  old?: Span | undefined;
}

interface Edit extends Span {
  parts: readonly Part[];
}

/** Rewrites lists in brackets. An item may hold a list that is rewritten too, as in `f(f(a, b), c)`. */
export class ListEditor {
  readonly #changes: ChangeSet;
  readonly #remark: RegExp;
  readonly #edits = new Map<string, Edit[]>();

  /** `lineComment` starts a comment that runs to the end of its line. */
  constructor(changes: ChangeSet, lineComment: "#" | "//") {
    this.#changes = changes;
    this.#remark = new RegExp(String.raw`([ \t]*,)?([ \t]*${lineComment}[^\r\n]*)?`, "y");
  }

  replace(path: string, { start, end }: Span, parts: readonly Part[]): void {
    const edits = this.#edits.get(path) ?? [];
    if (!edits.some((each) => each.start === start && each.end === end)) edits.push({ start, end, parts });
    this.#edits.set(path, edits);
  }

  /** Gives a list other items, in the layout that it has. `list` includes the brackets. */
  refill(path: string, list: Span, old: readonly Span[], items: readonly ListItem[]): void {
    const isSame = ({ parts: [only, ...more] }: ListItem, index: number): boolean =>
      only === old[index] && more.length === 0;
    if (items.length === old.length && items.every(isSame)) return;
    const text = this.#changes.snapshot.text(path);
    const [first, last] = [old[0], old.at(-1)];
    const inside = { start: list.start + 1, end: list.end - 1 };
    if (!first || !last || items.length === 0) {
      const parts = items.flatMap((item, index) => [index > 0 ? ", " : "", ...item.parts]);
      this.replace(path, list, [
        { start: list.start, end: inside.start },
        ...parts,
        { start: inside.end, end: list.end },
      ]);
      return;
    }
    const isTall = old.every(
      (item) => startsLine(text, item.start) && (item === last || this.#tailOf(text, item).hasComma),
    );
    // A formatter that fits all items on one line of their own leaves no comma after the last.
    const isOneLine = old.length === 1 && !this.#tailOf(text, last).hasComma;
    if (isTall && !isOneLine) {
      this.replace(path, list, this.#tall(text, list, old, items));
      return;
    }
    const gaps = old.slice(1).map((item, index) => ({ start: old[index]?.end ?? 0, end: item.start }));
    // Of the gaps that are no longer needed, the plain ones go first.
    while (gaps.length >= items.length) {
      const plain = gaps.findLastIndex(({ start, end }) => text.slice(start, end).trim() === ",");
      gaps.splice(plain < 0 ? -1 : plain, 1);
    }
    const parts = items.flatMap((item, index) => [index > 0 ? (gaps[index - 1] ?? ", ") : "", ...item.parts]);
    this.replace(path, list, [{ start: list.start, end: first.start }, ...parts, { start: last.end, end: list.end }]);
  }

  /** Writes the edits, leaving out the text that stays where it is. */
  commit(): void {
    for (const [path, edits] of this.#edits) {
      for (const edit of outermost(edits)) {
        let { start } = edit;
        let pending: Pieces = [];
        const write = (end: number): void => {
          if (start < end || pending.length > 0) this.#changes.replace({ path, start, end }, pending);
        };
        for (const part of flatten(edit, edits)) {
          if (typeof part === "string") pending.push(part);
          else if (part.start < start || part.end > edit.end) pending.push(this.#changes.copyOf({ path, ...part }));
          else {
            write(part.start);
            [start, pending] = [part.end, []];
          }
        }
        write(edit.end);
      }
    }
  }

  /** One item to a line, each with the comments above it and the one that ends its line. */
  #tall(text: string, list: Span, old: readonly Span[], items: readonly ListItem[]): Part[] {
    const tails = old.map((item) => this.#tailOf(text, item));
    const opening = this.#tailOf(text, { start: list.start, end: list.start + 1 }).remark.end;
    const lineBreak = `\n${indentAt(text, old[0]?.start ?? 0)}`;
    const closing = tails.at(-1);
    const lines = items.flatMap((item, index): Part[] => {
      const at = item.old ? old.indexOf(item.old) : -1;
      const lead = { start: at === 0 ? opening : (tails[at - 1]?.remark.end ?? 0), end: item.old?.start ?? 0 };
      const comma = index < items.length - 1 || closing?.hasComma ? "," : "";
      return [at >= 0 ? lead : lineBreak, ...item.parts, comma, tails[at]?.remark ?? ""];
    });
    return [{ start: list.start, end: opening }, ...lines, { start: closing?.remark.end ?? 0, end: list.end }];
  }

  #tailOf(text: string, { end }: Span): { hasComma: boolean; remark: Span } {
    this.#remark.lastIndex = end;
    const comma = this.#remark.exec(text)?.[1] ?? "";
    return { hasComma: comma !== "", remark: { start: end + comma.length, end: this.#remark.lastIndex } };
  }
}

/** The text of an edit as new text and unedited spans. */
function flatten(edit: Edit, edits: readonly Edit[]): Part[] {
  const others = edits.filter((each) => each !== edit && holds(edit, each));
  return edit.parts
    .flatMap((part) => {
      if (typeof part === "string") return [part];
      let { start } = part;
      const parts = outermost(others.filter((each) => holds(part, each))).flatMap((inner) => {
        const before = { start, end: inner.start };
        start = inner.end;
        return [before, ...flatten(inner, others)];
      });
      return [...parts, { start, end: part.end }];
    })
    .filter((part) => (typeof part === "string" ? part !== "" : part.start < part.end));
}

function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function outermost(edits: readonly Edit[]): Edit[] {
  let reached = -1;
  return edits
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}
