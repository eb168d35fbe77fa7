import { partitionPoint } from "../workspace/sorted.js";
import type { Span } from "../workspace/text-file.js";

/** Finds spans by offset in logarithmic time, since a generated file can hold thousands of edits. */
export class SpanIndex<T extends Span> {
  readonly #spans: T[];
  /** For each span, the furthest end of it and of those before it. */
  readonly #reach: number[];

  constructor(spans: readonly T[]) {
    this.#spans = spans.toSorted((a, b) => a.start - b.start);
    let reach = 0;
    this.#reach = this.#spans.map(({ end }) => {
      reach = Math.max(reach, end);
      return reach;
    });
  }

  /** The spans that cover an offset, in text order. */
  covering(offset: number): T[] {
    const first = partitionPoint(this.#reach, (reach) => reach <= offset);
    const last = partitionPoint(this.#spans, ({ start }) => start <= offset);
    return this.#spans.slice(first, last).filter(({ end }) => offset < end);
  }

  /** The last span that starts at an offset or before it. */
  lastFrom(offset: number): T | undefined {
    return this.#spans[partitionPoint(this.#spans, ({ start }) => start <= offset) - 1];
  }
}
