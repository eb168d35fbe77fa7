import { type DiffLine, type Hunk, hunkHeader } from "../hunks.js";
import { describePlace } from "../review.js";
import { type Segment, segmentsOf } from "../words.js";
import { html, type Markup } from "./markup.js";
import { isAbout, type Note, type Section } from "./sections.js";

const LINE_HEIGHT = 20;

/** Gives each note the id that links lead to. */
export type NoteIds = ReadonlyMap<Note, string>;

export function fileMarkup(section: Section, id: string, noteIds: NoteIds): Markup {
  const { title, change: kind, content, notes } = section;
  const lines = content.hunks.flat();
  const unplaced = notes.filter((note) => !lines.some((line) => isAbout(note, line)));
  // The browser lays out only the files in view, and needs a guess at the height of the others.
  const height = (lines.length + content.hunks.length + notes.length * 2) * LINE_HEIGHT;
  return html`<details class="file" id="${id}" open>
<summary><span class="path">${title}</span><span class="tag ${kind}">${kind}</span>${amounts(section)}</summary>
<div class="body" style="contain-intrinsic-height:auto ${height}px">${[
    content.note !== undefined && html`<p class="aside">${content.note}</p>`,
    unplaced.map((note) => noteMarkup(note, noteIds, describePlace(note))),
    content.hunks.map((hunk) => hunkMarkup(hunk, section, noteIds)),
  ]}</div></details>
`;
}

export function amounts({ diff }: Section): Markup {
  const { added = 0, removed = 0 } = diff ?? {};
  return html`<span class="amounts">${added > 0 && html`<ins>+${added}</ins>`} ${removed > 0 && html`<del>−${removed}</del>`}</span>`;
}

/**
 * One markup serves both views. Each run of changed or unchanged lines is a grid: in one column it reads as a unified
 * diff, and in two the added lines fill the cells beside the removed ones.
 */
function hunkMarkup(hunk: Hunk, { notes, content }: Section, noteIds: NoteIds): Markup {
  const segments = segmentsOf(hunk);
  const runs: { isChange: boolean; parts: Markup[] }[] = [];
  for (const [index, line] of hunk.entries()) {
    const isChange = line.sign !== " ";
    if (runs.at(-1)?.isChange !== isChange) runs.push({ isChange, parts: [] });
    const lacksEnd = isChange && !content.isFragment && !line.text.endsWith("\n");
    const own = notes.filter((note) => isAbout(note, line)).map((note) => noteMarkup(note, noteIds));
    runs.at(-1)?.parts.push(lineMarkup(line, segments[index] ?? [], lacksEnd), ...own);
  }
  const body = runs.map(({ isChange, parts }) => html`<div class="run${isChange && " change"}">${parts}</div>`);
  return html`<div class="hunk">${hunkHeader(hunk)}</div>${body}`;
}

function lineMarkup({ sign, before, after }: DiffLine, segments: readonly Segment[], lacksEnd: boolean): Markup {
  const words = segments.map(({ text, changed }) => (changed ? html`<mark>${text}</mark>` : text));
  const code = html`<code>${words}</code>`;
  const end = lacksEnd && html` data-no-newline`;
  if (sign === "-") return html`<div class="line removed" data-before="${before}"${end}>${code}</div>\n`;
  if (sign === "+") return html`<div class="line added" data-after="${after}"${end}>${code}</div>\n`;
  return html`<div class="line" data-before="${before}" data-after="${after}">${code}</div><div class="line twin" data-after="${after}" aria-hidden="true">${code}</div>\n`;
}

function noteMarkup(note: Note, noteIds: NoteIds, place = ""): Markup {
  return html`<p class="note ${note.level}" id="${noteIds.get(note)}" tabindex="-1"><b>${note.level}</b> ${place} ${messageOf(note)} <small>${note.code}</small></p>`;
}

export function messageOf({ message }: Note): Markup[] {
  return message.split(/\r?\n/).map((line, index) => html`${index > 0 && html`<br>`}${line}`);
}
