import type { FileChange } from "../plan/file-changes.js";
import type { PlanGap } from "../plan/schema.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { count } from "../workspace/wording.js";
import { compared, type FileDiff } from "./file-diffs.js";
import { html } from "./html/markup.js";
import { noteList, pageOf } from "./html/page.js";
import { type Note, sectionsOf } from "./html/sections.js";
import { inlineText, noteText, section, withDiffs } from "./markdown.js";
import { patchBetween } from "./patch.js";
import { printable } from "./printable.js";
import { type Colors, diffTexts, noteLine } from "./terminal.js";

const OTHER_CHANGE = "Its mode, its link or its size keeps it from being compared. See git diff.";

export interface ExplainedFile {
  path: string;
  /** Whether the refactorings account for all, some or none of its change. */
  status: "planned" | "mixed" | "manual";
}

/** The difference between a commit and the working tree, split into refactorings and the residual. */
export interface Explanation {
  base: string;
  /** What each refactoring does. */
  actions: string[];
  /** Why some steps explain nothing, as sentences. */
  skipped: string[];
  files: ExplainedFile[];
  /** Those of the refactorings, at places in `refactored`. */
  gaps: PlanGap[];
  /** The base with the refactorings alone. */
  refactored: Snapshot;
  real: Snapshot;
}

export function hasResidual({ files }: Explanation): boolean {
  return files.some(({ status }) => status !== "planned");
}

export function residualPatch(explanation: Explanation): Buffer {
  const { refactored, real } = explanation;
  const isReadable = ({ path }: FileChange): boolean =>
    [refactored, real].every((tree) => (tree.sizeOf(path) ?? 0) <= tree.disk.maxFileBytes);
  return patchBetween(refactored, real, residualChanges(explanation).filter(isReadable));
}

export function explanationJson(explanation: Explanation): object {
  const { base, files, actions, skipped, gaps } = explanation;
  return { base, files, residual: residualPatch(explanation).toString(), refactorings: actions, skipped, gaps };
}

export function explanationText(explanation: Explanation, colors: Colors): string {
  const { actions, skipped, gaps, files } = explanation;
  const lines = [
    colors.bold(printable(headline(explanation))),
    ...actions.map((action) => `  ${colors.green("proved")}  ${printable(action)}`),
    ...files
      .filter(({ status }) => status !== "planned")
      .map(({ path, status }) => `  ${colors.yellow(status.padEnd(6))}  ${printable(path)}`),
    ...gaps.map((gap) => noteLine(colors.yellow("gap"), gap, colors)),
    ...skipped.map((sentence) => `  ${colors.dim(printable(sentence))}`),
  ];
  return [lines.join("\n"), ...diffTexts(residualDiffs(explanation), colors)].join("\n\n");
}

/** A pull-request comment. What needs a reader comes first, and unfolded. */
export function explanationMarkdown(explanation: Explanation): string {
  const { actions, skipped, gaps, files } = explanation;
  const planned = files.flatMap(({ path, status }) => (status === "planned" ? `<code>${inlineText(path)}</code>` : []));
  const blocks = [
    `### ${inlineText(headline(explanation))}`,
    section("gap in the checks", gaps.map(noteText), true, "gaps in the checks"),
    section("step that explains nothing", skipped.map(inlineText), true, "steps that explain nothing"),
    section("refactoring", actions.map(inlineText), true),
    section("file that needs no reading", planned, false, "files that need no reading"),
  ];
  const label = (file: FileDiff): string => statusOf(explanation, file);
  return withDiffs(blocks, residualDiffs(explanation), { label, isOpen: true, rest: "mortise review --format html" });
}

export function explanationHtml(explanation: Explanation): string {
  const { actions, skipped, gaps, refactored } = explanation;
  const notes = gaps.map((gap): Note => ({ ...gap, level: "gap", side: "before" }));
  const sections = sectionsOf(refactored, residualDiffs(explanation), notes, (file) => statusOf(explanation, file));
  const title = headline(explanation);
  return pageOf(
    title,
    sections,
    notes,
    (noteIds) => html`<header>
<h1>${title}</h1>
<ul>${actions.map((action) => html`<li>${action}</li>`)}</ul>
${skipped.map((sentence) => html`<p class="banner">${sentence}</p>`)}
${noteList(notes, noteIds, "gap", "gap")}
</header>`,
  );
}

function headline({ base, files }: Explanation): string {
  if (files.length === 0) return `Nothing has changed since ${base}`;
  const left = files.filter(({ status }) => status !== "planned").length;
  const lead = `Refactorings explain ${files.length - left} of ${count(files.length, "changed file")} since ${base}`;
  return left === 0 ? lead : `${lead}; ${left} ${left === 1 ? "needs" : "need"} reading`;
}

function statusOf({ files }: Explanation, { path }: FileDiff): string {
  return files.find((file) => file.path === path)?.status ?? "manual";
}

function residualChanges({ files, refactored, real }: Explanation): FileChange[] {
  return files.flatMap(({ path, status }): FileChange[] => {
    if (status === "planned") return [];
    const [was, is] = [refactored.isFile(path), real.isFile(path)];
    return [{ kind: was === is ? "edited" : was ? "deleted" : "created", path }];
  });
}

function residualDiffs(explanation: Explanation): FileDiff[] {
  return residualChanges(explanation).map((change) =>
    compared(change, explanation.refactored, explanation.real, OTHER_CHANGE),
  );
}
