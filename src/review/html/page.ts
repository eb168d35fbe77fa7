import { createHash } from "node:crypto";
import { baseName, parentOf } from "../../workspace/paths.js";
import { count } from "../../workspace/wording.js";
import { describeAuthorship, gapsOf, remediesOf } from "../doubts.js";
import {
  describeChange,
  describeChecks,
  describePlace,
  describeStanding,
  describeTotals,
  type Review,
} from "../review.js";
import { amounts, fileMarkup, messageOf, type NoteIds } from "./file.js";
import { html, Markup } from "./markup.js";
import { SCRIPT } from "./script.js";
import { type Note, notesOf, type Section, sectionsOf } from "./sections.js";
import { STYLE } from "./style.js";

const NOTES_UNFOLDED = 8;

export function htmlOf(review: Review): string {
  const notes = notesOf(review);
  const sections = sectionsOf(review.disk, review.files, notes, (file) => describeChange(file, review));
  return pageOf(review.plan.description, sections, notes, (noteIds) => header(review, notes, noteIds));
}

/** One page that loads nothing. Its policy lets only its own script run, should any text ever escape its place. */
export function pageOf(
  title: string,
  sections: readonly Section[],
  notes: readonly Note[],
  headerOf: (noteIds: NoteIds) => Markup,
): string {
  const noteIds = new Map(notes.map((note, index) => [note, `note-${index + 1}`]));
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  return html`<!doctype html>
<html lang="en" data-view="split">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<meta name="generator" content="Mortise">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
${new Markup(`<style>${STYLE}</style>`)}
</head>
<body>
<nav aria-label="Files">
<div class="controls">
<button type="button" id="split" aria-pressed="true">Side by side</button><button type="button" id="unified" aria-pressed="false">Unified</button>
<button type="button" id="theme">Light / dark</button>
</div>
<input id="filter" type="search" placeholder="Filter files" aria-label="Filter files">
<ol id="files">${sections.map(listEntry)}</ol>
<p class="keys"><span><kbd>j</kbd> <kbd>k</kbd> file</span> <span><kbd>n</kbd> <kbd>p</kbd> note</span> <span><kbd>x</kbd> fold</span> <span><kbd>v</kbd> view</span> <span><kbd>t</kbd> theme</span> <span><kbd>/</kbd> filter</span></p>
</nav>
<main>
${headerOf(noteIds)}
${sections.map((section, index) => fileMarkup(section, fileId(index), noteIds))}
</main>
${new Markup(`<script>${SCRIPT}</script>`)}
</body>
</html>
`.source;
}

function fileId(index: number): string {
  return `file-${index + 1}`;
}

function listEntry(section: Section, index: number, all: readonly Section[]): Markup {
  const { path, title, notes } = section;
  const folder = parentOf(path);
  const opensFolder = index === 0 ? folder !== "" : parentOf(all[index - 1]?.path ?? "") !== folder;
  const level = notes.some((note) => note.level === "error") ? "error" : "warning";
  const badge =
    notes.length > 0 &&
    html`<span class="badge ${level}" title="${count(notes.length, "note")}">${notes.length}</span>`;
  return html`<li>${opensFolder && html`<span class="folder">${folder || "."}/</span>`}<a href="#${fileId(index)}" title="${title}"><span class="name">${baseName(path)}</span>${badge}${amounts(section)}</a></li>\n`;
}

function header(review: Review, notes: readonly Note[], noteIds: NoteIds): Markup {
  const { plan, files } = review;
  const { status } = plan.verification;
  const authorship = describeAuthorship(plan);
  const standing = describeStanding(review);
  const list = (level: Note["level"], noun: string): Markup | false => noteList(notes, noteIds, level, noun);
  return html`<header>
<h1>${plan.description}</h1>
<p class="aside">Plan <code>${plan.plan_id}</code> · ${describeTotals(files)}</p>
<p><span class="status ${status}">Verification ${status}</span> ${describeChecks(plan)}</p>
${standing !== undefined && html`<p class="banner">${standing}</p>`}
${authorship !== undefined && html`<p class="banner">${authorship}</p>`}
${list("error", "new error")}${list("gap", "gap")}
${remediesOf(gapsOf(plan)).map((remedy) => html`<p class="banner">${remedy}</p>`)}
${list("warning", "warning")}
</header>`;
}

export function noteList(notes: readonly Note[], noteIds: NoteIds, level: Note["level"], noun: string): Markup | false {
  const own = notes.filter((note) => note.level === level);
  const items = own.map((note) => {
    const place = note.path !== undefined && html`<a href="#${noteIds.get(note)}">${describePlace(note)}</a> `;
    return html`<li>${place}${messageOf(note)}</li>`;
  });
  const open = own.length <= NOTES_UNFOLDED && html` open`;
  return (
    own.length > 0 &&
    html`<details class="notes ${level}"${open}><summary>${count(own.length, noun)}</summary><ul>${items}</ul></details>`
  );
}
