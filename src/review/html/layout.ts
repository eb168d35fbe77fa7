import { createHash } from "node:crypto";
import { baseName, parentOf } from "../../workspace/paths.js";
import { count } from "../../workspace/wording.js";
import { amounts, fileMarkup, tag } from "./file.js";
import { html, Markup, shown } from "./markup.js";
import type { NoteIds } from "./note.js";
import { SCRIPT } from "./script.js";
import type { Chapter, Section } from "./sections.js";
import { STYLE } from "./style.js";

const KEYS = { "j k": "file", "n p": "note", x: "fold", v: "view", t: "theme", "/": "filter" };

/** One page that loads nothing. Its policy lets only its own script run, should any text ever escape its place. */
export function pageOf(title: string, chapters: readonly Chapter[], headerOf: (noteIds: NoteIds) => Markup): string {
  const notes = chapters.flatMap(({ sections }) => sections.flatMap((section) => section.notes));
  const noteIds = new Map(notes.map((note, index) => [note, `note-${index + 1}`]));
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  const keys = Object.entries(KEYS).map(
    ([names, action]) => html`<span>${names.split(" ").map((name) => html`<kbd>${name}</kbd> `)}${action}</span>`,
  );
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
<div id="files">${chapters.map(listMarkup)}</div>
<p class="keys">${keys}</p>
</nav>
<main>
<header>
<h1>${shown(title)}</h1>
${headerOf(noteIds)}
</header>
<p id="filtered" role="status" hidden></p>
${chapters.map((chapter) => chapterMarkup(chapter, noteIds))}
</main>
${new Markup(`<script>${SCRIPT}</script>`)}
</body>
</html>
`.source;
}

function chapterMarkup({ kind, title, hint, sections }: Chapter, noteIds: NoteIds): Markup {
  return html`<section class="chapter" data-kind="${kind}">
<div class="heading"><h2>${title}</h2><span class="aside">${count(sections.length, "file")}</span>${sections.length > 1 && html`<button type="button" class="fold-all" hidden></button>`}</div>
${hint !== undefined && html`<p class="hint">${shown(hint)}</p>`}
${sections.map((section) => fileMarkup(section, noteIds))}</section>
`;
}

function listMarkup({ kind, title, sections }: Chapter): Markup {
  return html`<div class="chapter" data-kind="${kind}"><h2>${title}</h2><ol>${sections.map(listEntry)}</ol></div>`;
}

/** Each entry holds its folder, since a filter may leave any of them first. */
function listEntry(section: Section, index: number, all: readonly Section[]): Markup {
  const { id, path, title, labels, notes } = section;
  const folder = parentOf(path);
  const repeatsFolder = folder === parentOf(all[index - 1]?.path ?? "");
  const level = notes.some((note) => note.level === "error") ? "error" : "warning";
  const badge =
    notes.length > 0 &&
    html`<span class="badge ${level}" title="${count(notes.length, "note")}">${notes.length}</span>`;
  const tags = labels.filter((label) => ["created", "deleted", "moved"].includes(label)).map(tag);
  return html`<li><span class="folder"${repeatsFolder && html` hidden`}>${shown(folder || ".")}/</span><a href="#${id}" title="${title}"><span class="name">${shown(baseName(path))}</span>${tags}${badge}${amounts(section)}</a></li>\n`;
}
