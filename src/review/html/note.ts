import { count } from "../../workspace/wording.js";
import type { Note } from "../notes.js";
import { describePlace } from "../review.js";
import { html, type Markup, shown } from "./markup.js";

const NOTES_UNFOLDED = 8;

/** The id of each note that stands in a file, for links to lead to. */
export type NoteIds = ReadonlyMap<Note, string>;

/** A note in its file. `row` is its row in a side-by-side grid. */
export function noteMarkup(note: Note, noteIds: NoteIds, row?: number): Markup {
  const place = note.line !== undefined && html`<span class="place">line ${note.line}</span> `;
  return html`<p class="note ${note.level}" id="${noteIds.get(note)}" tabindex="-1"${row !== undefined && html` style="--row:${row}"`}><b>${note.level}</b> ${place}${messageOf(note)} <small>${note.code}</small></p>`;
}

/** The notes of one level, for the top of the page. `total` also counts those that the plan leaves out. */
export function noteList(
  notes: readonly Note[],
  noteIds: NoteIds,
  level: Note["level"],
  total?: number,
): Markup | false {
  const own = notes.filter((note) => note.level === level);
  const items = own.map((note) => {
    const [id, place] = [noteIds.get(note), shown(describePlace(note))];
    return html`<li>${id ? html`<a href="#${id}">${place}</a>` : place} ${messageOf(note)}</li>`;
  });
  const all = total ?? own.length;
  const title = count(all, level === "error" ? "new error" : level);
  const part = all > own.length && html` <small>The plan lists the first ${own.length}.</small>`;
  const open = (own.length <= NOTES_UNFOLDED || level !== "warning") && html` open`;
  return (
    own.length > 0 &&
    html`<details class="notes ${level}"${open}><summary>${title}${part}</summary><ul>${items}</ul></details>`
  );
}

function messageOf({ message }: Note): Markup[] {
  return message.split(/\r?\n/).map((line, index) => html`${index > 0 && html`<br>`}${shown(line)}`);
}
