import type { Snapshot } from "../workspace/snapshot.js";
import type { Span } from "../workspace/text-file.js";
import { inTextOrder } from "./replay.js";
import { SpanIndex } from "./span-index.js";

export interface Place {
  path: string;
  offset: number;
}

/** A part of an edit's new text that stands for source text. */
export interface Trace {
  origin: Place;
  length: number;
  /** From the start of the edit's new text. */
  at: number;
}

export interface Edit extends Span {
  text: string;
  traces: Trace[];
}

interface Copy extends Span {
  to: Place;
  /** Copies are given in the order in which they are written. */
  rank: number;
}

/** Where text is after some edits. Edits and places go by the old paths. */
export class Relocations {
  readonly #pathAfter: (path: string) => string | undefined;
  /** Each edit, with how far the text that follows it has shifted. */
  readonly #shifts = new Map<string, SpanIndex<Span & { shift: number }>>();
  /** Each traced span, with where it is written. */
  readonly #copies: Map<string, SpanIndex<Copy>>;

  constructor(
    snapshot: Snapshot,
    byFile: ReadonlyMap<string, Edit[]>,
    pathAfter: (path: string) => string | undefined,
  ) {
    this.#pathAfter = pathAfter;
    const copies = new Map<string, Copy[]>();
    for (const [edited, edits] of byFile) {
      const path = pathAfter(edited);
      if (path === undefined) continue;
      let shift = 0;
      const shifted = inTextOrder(edits).map(({ start, end, text, traces }) => {
        for (const { origin, at, length } of traces) {
          const isCopy = snapshot.tryDocument(origin.path)?.text.startsWith(text.slice(at, at + length), origin.offset);
          // A new spelling stands only for the start of the old one, whose length it need not have.
          const source = { start: origin.offset, end: origin.offset + (isCopy ? length : 1) };
          const earlier = copies.get(origin.path) ?? [];
          earlier.push({ ...source, to: { path, offset: start + shift + at }, rank: earlier.length });
          copies.set(origin.path, earlier);
        }
        shift += text.length - (end - start);
        return { start, end, shift };
      });
      this.#shifts.set(edited, new SpanIndex(shifted));
    }
    this.#copies = new Map([...copies].map(([path, spans]) => [path, new SpanIndex(spans)]));
  }

  placesAfter({ path, offset }: Place): Place[] {
    const places = (this.#copies.get(path)?.covering(offset) ?? [])
      .sort((a, b) => a.rank - b.rank)
      .map(({ start, to }) => ({ path: to.path, offset: to.offset + offset - start }));
    const moved = this.#pathAfter(path);
    const { end = 0, shift = 0 } = this.#shifts.get(path)?.lastFrom(offset) ?? {};
    if (moved !== undefined && end <= offset) places.push({ path: moved, offset: offset + shift });
    return places;
  }
}
