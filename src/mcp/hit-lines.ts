import { printable } from "../review/printable.js";

/** How much more than `grep -rn` a reply may cost. */
const GREP_RATIO = 1.2;
/** Less of a line than this tells nothing. */
const MIN_WIDTH = 12;

export interface Hit {
  file: string;
  line: number;
  /** What the text does not say, such as the caller's name. */
  label?: string;
  text: string;
  /** Hits of a file with the same label and text make one row, as `3,7 label:text`. */
  isShared?: boolean;
}

interface Row {
  /** That of its first hit. */
  line: number;
  lines: Set<number>;
  labels: Set<string>;
  text: string;
}

/** Each file's path, then `line:text` or `line label:text` for each hit in it. Texts are cut to `width`. */
export function hitLines(hits: readonly Hit[], width = Number.POSITIVE_INFINITY): string {
  const files = new Map<string, Map<string, Row>>();
  for (const { file, line, label, text, isShared } of hits) {
    const rows = files.get(file) ?? new Map<string, Row>();
    // Several hits on one line share its text.
    const key = isShared ? `${label}:${text}` : `${line}:${text || label}`;
    const row = rows.get(key) ?? { line, lines: new Set(), labels: new Set(), text };
    row.lines.add(line);
    if (label) row.labels.add(label);
    files.set(file, rows.set(key, row));
  }
  const printed = [...files].flatMap(([file, rows]) => [
    file,
    ...[...rows.values()]
      .sort((a, b) => a.line - b.line)
      .map(({ lines, labels, text }) => {
        const head = [[...lines].join(","), [...labels].join(", ")].filter(Boolean).join(" ");
        const shown = text.length > width ? shortened(text, width) : text;
        return shown ? `${head}:${shown}` : head;
      }),
  ]);
  return printed.map(printable).join("\n");
}

/** How many bytes a reply with these hits may have. */
export function allowanceFor(hits: readonly Hit[], lineLength: (hit: Hit) => number): number {
  const grepLines = new Map(hits.map((hit) => [`${hit.file}:${hit.line}:`, hit]));
  const grepSize = [...grepLines].reduce((sum, [start, hit]) => sum + start.length + lineLength(hit) + 1, 0);
  // Without the last line end, which a reply does not have either.
  return (grepSize - 1) * GREP_RATIO;
}

/** Like `hitLines`, with the longest texts cut as far as it takes to fit into `bytes`. */
export function hitLinesWithin(hits: readonly Hit[], bytes: number): string {
  const longest = hits.reduce((most, { text }) => Math.max(most, text.length), 0);
  const width = largestThat(longest, (each) => Buffer.byteLength(hitLines(hits, each)) <= bytes);
  return hitLines(hits, width);
}

/** The largest of 1 to `most` that holds, given that all below it do. 0 if none does. */
export function largestThat(most: number, holds: (value: number) => boolean): number {
  if (holds(most)) return most;
  let [low, high] = [0, most];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) low = middle;
    else high = middle;
  }
  return low;
}

function shortened(text: string, width: number): string {
  return width < MIN_WIDTH ? "" : `${text.slice(0, width - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
