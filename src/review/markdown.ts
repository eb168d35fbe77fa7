import type { Plan } from "../plan/schema.js";
import { count } from "../workspace/wording.js";
import { describeAuthorship, gapsOf, otherWarningsOf, remediesOf } from "./doubts.js";
import type { FileDiff } from "./file-diffs.js";
import { printable } from "./printable.js";
import {
  describeChange,
  describeChecks,
  describeFile,
  describePlace,
  describeStanding,
  describeTotals,
  type Review,
} from "./review.js";
import { bodyLines } from "./unified.js";

/** GitHub takes 65,536 characters in a comment. Counting bytes is on the safe side of that, with room for the note. */
const MAX_BYTES = 65_000;
const MAX_SECTION_BYTES = 12_000;
const MAX_TEXT_LENGTH = 500;
const MAX_REMEDIES = 5;
/** Less than this of a file's diff is not worth showing. */
const MIN_FILE_BYTES = 1000;

/** A pull-request comment: the summary, then each file's diff, folded. */
export function markdownOf(review: Review): string {
  const { plan, files } = review;
  const { status, new_errors } = plan.verification;
  const [gaps, warnings] = [gapsOf(plan), otherWarningsOf(plan)];
  const standing = describeStanding(review);
  const blocks = [
    `### ${inlineText(plan.description)}`,
    `Plan \`${plan.plan_id}\` · ${describeTotals(files)}`,
    standing ? `> ${inlineText(standing)}` : "",
    `**Verification ${status}** (${describeChecks(plan)})`,
    describeAuthorship(plan) ?? "",
    section("new error", new_errors.map(noteText), true),
    section("gap in the checks", gaps.map(noteText), true, "gaps in the checks"),
    remediesOf(gaps).slice(0, MAX_REMEDIES).map(inlineText).join(" "),
    section("warning", warnings.map(noteText), warnings.length <= 5),
  ];
  const label = (file: FileDiff): string => describeChange(file, review);
  return withDiffs(blocks, files, { label, isOpen: false, rest: `mortise show ${plan.plan_id} --format html` });
}

/** Adds as much of each file's diff as GitHub takes. `rest` is the command that shows it all. */
export function withDiffs(
  head: readonly string[],
  files: readonly FileDiff[],
  { label, isOpen, rest }: { label(file: FileDiff): string; isOpen: boolean; rest: string },
): string {
  const blocks = head.filter((block) => block !== "");
  let room = MAX_BYTES - Buffer.byteLength(blocks.join("\n\n"));
  let whole = 0;
  for (const file of files) {
    const { block, isWhole } = fileBlock(file, label(file), isOpen, room);
    if (isWhole || room >= MIN_FILE_BYTES) blocks.push(block);
    if (!isWhole) break;
    room -= Buffer.byteLength(block) + 2;
    whole += 1;
  }
  if (whole < files.length) {
    blocks.push(
      `_Cut to fit GitHub's size limit: ${whole} of ${count(files.length, "file")} shown in full._ See all with \`${rest}\`.`,
    );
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

export function section(noun: string, items: readonly string[], isOpen: boolean, plural?: string): string {
  if (items.length === 0) return "";
  const shown = leading(items, MAX_SECTION_BYTES);
  const rest = items.length > shown.length ? [`and ${items.length - shown.length} more`] : [];
  return folded(count(items.length, noun, plural), [...shown, ...rest].map((item) => `- ${item}`).join("\n"), isOpen);
}

function fileBlock(file: FileDiff, change: string, isOpen: boolean, room: number): { block: string; isWhole: boolean } {
  const title = `<code>${inlineText(describeFile(file))}</code> ${change}, +${file.added} -${file.removed}`;
  const lines = [...bodyLines(file)];
  const longestRun = (lines.join("\n").match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  const blockOf = (shown: readonly string[]): string =>
    lines.length === 0 ? title : folded(title, [`${fence}diff`, ...shown, fence].join("\n"), isOpen);
  const left = room - Buffer.byteLength(blockOf([]));
  const shown = leading(lines, left);
  return { block: left < 0 ? "" : blockOf(shown), isWhole: left >= 0 && shown.length === lines.length };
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
