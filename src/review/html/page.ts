import { count } from "../../workspace/wording.js";
import { gapsOf, remediesOf } from "../doubts.js";
import { nextStepOf } from "../next-step.js";
import { totalErrorsOf } from "../notes.js";
import {
  authoredPlacesOf,
  describeChecks,
  describePlace,
  describeStanding,
  describeTotals,
  describeVerdict,
  labelsOf,
  type Review,
} from "../review.js";
import { pageOf } from "./layout.js";
import { html, type Markup, shown } from "./markup.js";
import { type NoteIds, noteList } from "./note.js";
import { type Chapter, chaptersOf } from "./sections.js";

export function htmlOf(review: Review): string {
  const chapters = chaptersOf(review.disk, review.groups, review.notes, (file) => labelsOf(file, review));
  return pageOf(review.plan.description, chapters, (noteIds) => header(review, chapters, noteIds));
}

function header(review: Review, chapters: readonly Chapter[], noteIds: NoteIds): Markup {
  const { plan, files, notes, state } = review;
  const standing = describeStanding(review);
  const verdict =
    state === "stale"
      ? html`<span class="status stale">Stale</span> <span>${describeVerdict(review)}:</span>`
      : html`<span class="status ${plan.verification.status}">${describeVerdict(review)}</span>`;
  return html`<p class="aside">Plan <code>${plan.plan_id}</code> · ${describeTotals(files)}</p>
<p class="verdict">${verdict} <span class="aside">${describeChecks(plan)}</span></p>
${standing !== undefined && html`<p class="banner">${shown(standing)}</p>`}
${noteList(notes, noteIds, "error", totalErrorsOf(plan))}${noteList(notes, noteIds, "gap")}
${remediesOf(gapsOf(plan)).map((remedy) => html`<p class="banner">${shown(remedy)}</p>`)}
${authoredList(review, chapters)}
${noteList(notes, noteIds, "warning")}
${nextStep(review)}`;
}

function authoredList(review: Review, chapters: readonly Chapter[]): Markup | false {
  const ids = new Map(chapters.flatMap(({ sections }) => sections.map(({ diff, id }) => [diff, id])));
  const places = authoredPlacesOf(review);
  const items = places.map(
    (place) => html`<li><a href="#${ids.get(place.file)}" data-authored>${shown(describePlace(place))}</a></li>`,
  );
  return (
    places.length > 0 &&
    html`<details class="notes authorship" open><summary>Authored edits in ${count(places.length, "file")} <small>They are checked to build, and not to keep behaviour.</small></summary><ul>${items}</ul></details>`
  );
}

function nextStep(review: Review): Markup {
  const { sentence, command } = nextStepOf(review);
  const copy =
    command !== undefined &&
    html`<div class="command"><code>${command}</code><button type="button" id="copy" hidden>Copy</button></div>`;
  return html`<div class="next"><p><b>Next.</b> ${sentence}</p>${copy}</div>`;
}
