// One markup serves both views. Each block is a grid: in one column it reads as a unified diff, and in two each line
// and note takes the row that is worked out here.

import { count } from "../../workspace/wording.js";
import { type Block, blocksOf, describeMove, foldsOf, lineEndChangeOf, lineEndOf } from "../blocks.js";
import { type DiffLine, type Hunk, hunkHeader, withoutLineEnd } from "../hunks.js";
import { isAbout, type Note } from "../notes.js";
import { type Segment, segmenterOf } from "../words.js";
import { html, type Markup, shown } from "./markup.js";
import { type NoteIds, noteMarkup } from "./note.js";
import type { Section } from "./sections.js";

/** Of a long line, so much is kept on each side of a change. */
const KEPT_CHARACTERS = 160;

interface Drawing {
  section: Section;
  noteIds: NoteIds;
  segmentsOf(line: DiffLine): Segment[];
}

interface Cell {
  row: number;
  showsEnds: boolean;
  /** Whether the line above it in its column is of another origin, or missing. */
  opensStretch: boolean;
}

export function hunkMarkup(hunk: Hunk, section: Section, noteIds: NoteIds): Markup {
  const drawing = { section, noteIds, segmentsOf: segmenterOf(hunk) };
  const blocks = blocksOf(hunk).map((block) =>
    block.kind === "moved" ? movedMarkup(block, drawing) : runMarkup(block, drawing),
  );
  return html`<div class="hunk">${hunkHeader(hunk)}</div>${blocks}`;
}

function movedMarkup(block: Block, drawing: Drawing): Markup {
  const { words, place } = describeMove(block);
  const isHere = block.lines[0]?.sign === "+";
  const linked = block.lines.find(({ moved }) => moved?.twin.moved);
  const target = linked?.moved ? html`<a href="#${movedId(linked.moved.twin)}">${shown(place)}</a>` : shown(place);
  const folds = foldsOf(block, (line) => notesAt(line, drawing).length > 0).map(({ lines, isFolded }) => {
    const run = runMarkup({ ...block, lines }, drawing);
    return isFolded
      ? html`<details class="fold"><summary>${count(lines.length, "more moved line")}</summary>${run}</details>`
      : run;
  });
  return html`<div class="move ${isHere ? "here" : "away"}"><p class="caption">${words} ${target}</p>${folds}</div>`;
}

function runMarkup(block: Block, drawing: Drawing): Markup {
  const { kind, lines } = block;
  // Side by side, the nth removed line and the nth added one share a row, and the notes of both come under it.
  const taken = { "-": 0, "+": 0, " ": 0 };
  const cells = lines.map((line) => ({ line, pair: taken[line.sign]++, notes: notesAt(line, drawing) }));
  const noted = cells
    .flatMap(({ pair, notes }) => notes.map((note) => ({ pair, note })))
    .sort((a, b) => a.pair - b.pair);
  const showsEnds = lineEndChangeOf(block) !== undefined;

  const parts = cells.map(({ line, pair, notes }, index) => {
    const row = pair + 1 + noted.filter((each) => each.pair < pair).length;
    const rowOf = (note: Note): number => pair + 2 + noted.findIndex((each) => each.note === note);
    const opensStretch = pair === 0 || lines[index - 1]?.origin !== line.origin;
    return [
      lineMarkup(line, { row, showsEnds, opensStretch }, drawing),
      notes.map((note) => noteMarkup(note, drawing.noteIds, rowOf(note))),
    ];
  });
  return html`<div class="run${kind !== "context" && " change"}">${parts}</div>`;
}

function lineMarkup(line: DiffLine, { row, showsEnds, opensStretch }: Cell, { section, segmentsOf }: Drawing): Markup {
  const { sign, before, after, moved, origin } = line;
  const end = lineEndOf(line) ?? (section.content.isFragment ? undefined : "no final newline");
  const isEndShown = sign !== " " && end !== undefined && (showsEnds || !line.text.endsWith("\n"));
  // An empty line would be lost in a copy.
  const isBlank = !isEndShown && withoutLineEnd(line.text) === "";
  const code = html`<code${isEndShown && html` data-end="${end}"`}>${wordsMarkup(segmentsOf(line))}${isBlank && html`<br>`}</code>`;
  if (sign === " ")
    return html`<div class="line" data-before="${before}" data-after="${after}">${code}</div><div class="line twin" data-after="${after}" aria-hidden="true">${code}</div>\n`;

  const classes = [
    sign === "-" ? "removed" : "added",
    moved && !moved.isChanged && "carried",
    origin !== "refactoring" && origin,
  ];
  const number = sign === "-" ? html`data-before="${before}"` : html`data-after="${after}"`;
  const earlier =
    sign === "+" &&
    moved?.isChanged &&
    html`<div class="line earlier" data-before="was" style="--row:${row}"><code>${wordsMarkup(segmentsOf(moved.twin))}</code></div>`;
  const label = opensStretch && (origin === "authored" || origin === "mention") && html`<span class="origin"></span>`;
  return html`${earlier}<div class="line ${classes.filter(Boolean).join(" ")}"${moved && html` id="${movedId(line)}"`} ${number} style="--row:${row}">${code}${label}</div>\n`;
}

function wordsMarkup(segments: readonly Segment[]): Markup[] {
  const hasChange = segments.some(({ changed }) => changed);
  return segments.map(({ text, changed }) => {
    if (changed) return html`<mark>${shown(text)}</mark>`;
    if (!hasChange || text.length < KEPT_CHARACTERS * 4) return shown(text);
    const characters = [...text];
    const part = (start: number, end?: number): Markup => shown(characters.slice(start, end).join(""));
    const label = `${characters.length - 2 * KEPT_CHARACTERS} unchanged characters`;
    return html`${part(0, KEPT_CHARACTERS)}<span class="elided" data-label="${label}">${part(KEPT_CHARACTERS, -KEPT_CHARACTERS)}</span>${part(-KEPT_CHARACTERS)}`;
  });
}

function notesAt(line: DiffLine, { section }: Drawing): Note[] {
  return section.notes.filter((note) => isAbout(note, line));
}

function movedId({ sign, moved }: DiffLine): string {
  return `moved-${moved?.id}-${sign === "-" ? "from" : "to"}`;
}
