import type { Plan } from "../plan/schema.js";
import { count, listSome } from "../workspace/wording.js";
import { gapsOf, remediesOf } from "./doubts.js";
import type { FileDiff } from "./file-diffs.js";
import { type Group, isRest } from "./groups.js";
import { nextStepOf, showCommand } from "./next-step.js";
import { type Note, totalErrorsOf } from "./notes.js";
import { printable } from "./printable.js";
import {
  authoredPlacesOf,
  describeAuthorship,
  describeChecks,
  describeFile,
  describePlace,
  describeStanding,
  describeTotals,
  describeVerdict,
  labelsOf,
  type Review,
} from "./review.js";
import { bodyLines, PLAIN } from "./unified.js";

/** GitHub takes 65,536 characters in a comment. Counting bytes is on the safe side of that, with room for the note. */
const MAX_BYTES = 64_500;
const MAX_SECTION_BYTES = 12_000;
const MAX_TEXT_LENGTH = 500;
const MAX_REMEDIES = 5;
const MAX_AUTHORED_PLACES = 10;
/** What leads is unfolded only as long as a comment stays easy to scroll past. */
const MAX_OPEN_LINES = 400;
/** Less than this of a file's diff is not worth showing. */
const MIN_FILE_BYTES = 1000;

/** A pull-request comment: the summary, then the diffs that need a reader, then the rest, folded. */
export function markdownOf(review: Review): string {
  const { plan, files, notes } = review;
  const listed = (level: Note["level"]): string[] => notes.filter((note) => note.level === level).map(noteText);
  const warnings = listed("warning");
  const standing = describeStanding(review);
  const authorship = describeAuthorship(plan);
  const authored = authoredPlacesOf(review).map((place) => `<code>${inlineText(describePlace(place))}</code>`);
  const { sentence, command } = nextStepOf(review);
  const blocks = [
    `### ${inlineText(plan.description)}`,
    `Plan \`${plan.plan_id}\` · ${describeTotals(files)}`,
    standing ? `> ${inlineText(standing)}` : "",
    `**${describeVerdict(review)}** (${describeChecks(plan)})`,
    section("new error", listed("error"), { isOpen: true, total: totalErrorsOf(plan) }),
    section("gap in the checks", listed("gap"), { isOpen: true, plural: "gaps in the checks" }),
    remediesOf(gapsOf(plan)).slice(0, MAX_REMEDIES).map(inlineText).join(" "),
    authorship ?? "",
    authored.length > 0 ? `Read them at ${listSome(authored, MAX_AUTHORED_PLACES)}.` : "",
    section("warning", warnings, { isOpen: warnings.length <= 5 }),
    sentence,
    command ? fenced("sh", [printable(command)]) : "",
  ];
  return withDiffs(blocks, review.groups, (file) => labelsOf(file, review), showCommand(review, "--format html"));
}

/** Adds as much of each file's diff as GitHub takes. `command` shows it all. */
export function withDiffs(
  head: readonly string[],
  groups: readonly Group[],
  labelsOf: (file: FileDiff) => string[],
  command: string,
): string {
  const blocks = head.filter((block) => block !== "");
  const total = groups.flatMap(({ files }) => files).length;
  let room = MAX_BYTES - Buffer.byteLength(blocks.join("\n\n"));
  let [whole, openLines, isCut] = [0, 0, false];
  for (const { kind, title, hint, files } of groups) {
    if (isCut) break;
    // One fold holds all of a group that needs no reading.
    const isWrapped = isRest(kind) && groups.length > 1;
    const heading = `<strong>${title}</strong> (${describeTotals(files)})${hint ? ` ${inlineText(hint)}` : ""}`;
    room -= Buffer.byteLength(folded(heading, "", false)) + 2;
    const shown: string[] = [];
    for (const file of files) {
      openLines += file.content.hunks.flat().length;
      const isOpen = isWrapped || whole === 0 || openLines <= MAX_OPEN_LINES;
      const { block, isWhole } = fileBlock(file, labelsOf(file).join(", "), isOpen, room);
      if (isWhole || room >= MIN_FILE_BYTES) shown.push(block);
      isCut = !isWhole;
      if (isCut) break;
      room -= Buffer.byteLength(block) + 2;
      whole += 1;
    }
    if (shown.length > 0)
      blocks.push(...(isWrapped ? [folded(heading, shown.join("\n\n"), false)] : [heading, ...shown]));
  }
  if (isCut) {
    const note = `_Cut to fit GitHub's size limit: ${whole} of ${count(total, "file")} shown in full._`;
    blocks.push(`${note} See all with <code>${inlineText(command)}</code>.`);
  }
  return `${blocks.join("\n\n")}\n`;
}

/** Anyone's text, as it is: it cannot become markup, a link or a mention. */
export function inlineText(text: string): string {
  const line = printable(text.replace(/\s*\n\s*/g, " "));
  const short = line.length > MAX_TEXT_LENGTH ? `${line.slice(0, MAX_TEXT_LENGTH)}…` : line;
  return short.replace(/[&<>"\\`*_~[\]|$]|[@#](?=\w)|:(?=\/\/)/g, (mark) =>
    "@#:".includes(mark) ? `${mark}<!---->` : `&#${mark.charCodeAt(0)};`,
  );
}

export function noteText(note: Plan["warnings"][number]): string {
  const place = describePlace(note);
  return `${place && `<code>${inlineText(place)}</code> `}${inlineText(note.message)}`;
}

/** `total` also counts those that `items` leaves out. */
export function section(
  noun: string,
  items: readonly string[],
  { isOpen, plural, total = items.length }: { isOpen: boolean; plural?: string; total?: number },
): string {
  if (items.length === 0) return "";
  const shown = leading(items, MAX_SECTION_BYTES);
  const rest = total > shown.length ? [`and ${total - shown.length} more`] : [];
  return folded(count(total, noun, plural), [...shown, ...rest].map((item) => `- ${item}`).join("\n"), isOpen);
}

function fileBlock(file: FileDiff, change: string, isOpen: boolean, room: number): { block: string; isWhole: boolean } {
  const title = `<code>${inlineText(describeFile(file))}</code> ${change}, +${file.added} -${file.removed}`;
  const lines = [...bodyLines(file, { ...PLAIN, foldsMoves: true })];
  const blockOf = (shown: readonly string[]): string =>
    lines.length === 0 ? title : folded(title, fenced("diff", shown, lines), isOpen);
  const left = room - Buffer.byteLength(blockOf([]));
  const shown = leading(lines, left);
  return { block: left < 0 ? "" : blockOf(shown), isWhole: left >= 0 && shown.length === lines.length };
}

/** With a fence that none of `all` can close. */
function fenced(language: string, lines: readonly string[], all = lines): string {
  const longestRun = (all.join("\n").match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return [fence + language, ...lines, fence].join("\n");
}

function folded(title: string, body: string, isOpen: boolean): string {
  return `<details${isOpen ? " open" : ""}><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

/** The first lines that fit. */
function leading(lines: readonly string[], bytes: number): readonly string[] {
  let room = bytes;
  const end = lines.findIndex((line) => {
    room -= Buffer.byteLength(line) + 1;
    return room < 0;
  });
  return end < 0 ? lines : lines.slice(0, end);
}
