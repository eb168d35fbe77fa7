import { isAbout } from "../notes.js";
import { hunkMarkup } from "./hunk.js";
import { html, type Markup, shown } from "./markup.js";
import { type NoteIds, noteMarkup } from "./note.js";
import type { Section } from "./sections.js";

const LINE_HEIGHT = 20;

export function fileMarkup(section: Section, noteIds: NoteIds): Markup {
  const { id, title, labels, content, notes, isOpen } = section;
  const lines = content.hunks.flat();
  const unplaced = notes.filter((note) => !lines.some((line) => isAbout(note, line)));
  // The browser lays out only the files in view, and needs a guess at the height of the others.
  const height = (lines.length + content.hunks.length + notes.length * 2) * LINE_HEIGHT;
  const isEmpty = lines.length === 0 && notes.length === 0;
  const aside = content.note ?? (isEmpty && (labels.includes("moved") ? "Its text is unchanged." : "It is empty."));
  return html`<details class="file" id="${id}"${isOpen && html` open`}>
<summary><span class="path">${shown(title)}</span>${labels.map(tag)}${amounts(section)}</summary>
<div class="body" style="contain-intrinsic-height:auto ${height}px">${[
    aside && html`<p class="aside">${aside}</p>`,
    unplaced.map((note) => noteMarkup(note, noteIds)),
    content.hunks.map((hunk) => hunkMarkup(hunk, section, noteIds)),
  ]}</div></details>
`;
}

export function tag(label: string): Markup {
  return html`<span class="tag" data-label="${label}">${label}</span>`;
}

export function amounts({ diff }: Section): Markup {
  const { added = 0, removed = 0 } = diff ?? {};
  return html`<span class="amounts">${added > 0 && html`<ins>+${added}</ins>`} ${removed > 0 && html`<del>−${removed}</del>`}</span>`;
}
