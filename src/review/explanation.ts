import type { FileChange } from "../plan/file-changes.js";
import type { PlanGap } from "../plan/schema.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { count } from "../workspace/wording.js";
import { compared, type FileDiff } from "./file-diffs.js";
import { byFolder, type Group } from "./groups.js";
import { pageOf } from "./html/layout.js";
import { html, shown } from "./html/markup.js";
import { noteList } from "./html/note.js";
import { chaptersOf } from "./html/sections.js";
import { inlineText, noteText, section, withDiffs } from "./markdown.js";
import { markMoves } from "./moves.js";
import type { Note } from "./notes.js";
import { patchBetween } from "./patch.js";
import { printable } from "./printable.js";
import { describeFile } from "./review.js";
import { type Colors, diffTexts, groupHeading, noteLine } from "./terminal.js";

const OTHER_CHANGE = "What differs is not its text, but its mode, its encoding or where it links to. See git diff.";
const ACTIONS_UNFOLDED = 10;

const RESIDUAL_GROUPS = {
  mixed: {
    title: "Changed besides the refactorings",
    hint: "The diff starts from the refactored text, so it shows only the rest.",
  },
  manual: { title: "Not touched by a refactoring" },
  missed: {
    title: "Missed by the branch",
    hint: "A refactoring changes these files, and the branch does not. The removed lines are what it would write.",
  },
};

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
  /** The files that are as in the base, although a refactoring changes them. */
  missed: ReadonlySet<string>;
  /** The files that git takes for moved, from their old paths to their new ones. */
  moves: ReadonlyMap<string, string>;
  /** Those of the refactorings, at places in `real`. */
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
  const { base, files, actions, skipped, missed, gaps } = explanation;
  const residual = residualPatch(explanation).toString();
  return { base, files, residual, refactorings: actions, skipped, missed: [...missed], gaps };
}

export function explanationText(explanation: Explanation, colors: Colors): string {
  const { actions, skipped, gaps } = explanation;
  const groups = residualGroups(explanation);
  const lines = [
    colors.bold(printable(headline(explanation))),
    ...actions.map((action) => `  ${colors.green("proved")}  ${printable(action)}`),
    ...groups.flatMap(({ kind, files }) =>
      files.map((file) => `  ${colors.yellow(kind.padEnd(6))}  ${printable(describeFile(file))}`),
    ),
    ...gaps.map((gap) => noteLine(colors.yellow("gap"), gap, colors)),
    ...skipped.map((sentence) => `  ${colors.yellow(printable(sentence))}`),
  ];
  const diffs = groups.flatMap((group) => [groupHeading(group, colors), ...diffTexts(group.files, colors, true)]);
  return [lines.join("\n"), ...diffs].join("\n\n");
}

/** A pull-request comment. What needs a reader is unfolded. */
export function explanationMarkdown(explanation: Explanation): string {
  const { actions, skipped, gaps } = explanation;
  const planned = plannedPaths(explanation).map((path) => `<code>${inlineText(path)}</code>`);
  const blocks = [
    `### ${inlineText(headline(explanation))}`,
    section("gap in the checks", gaps.map(noteText), { isOpen: true, plural: "gaps in the checks" }),
    section("step that explains nothing", skipped.map(inlineText), {
      isOpen: true,
      plural: "steps that explain nothing",
    }),
    section("refactoring", actions.map(inlineText), { isOpen: actions.length <= ACTIONS_UNFOLDED }),
    section("file that needs no reading", planned, { isOpen: false, plural: "files that need no reading" }),
  ];
  return withDiffs(blocks, residualGroups(explanation), labelsOf, "mortise review --format html");
}

export function explanationHtml(explanation: Explanation): string {
  const { actions, skipped, gaps, real } = explanation;
  const notes = gaps.map((gap): Note => ({ ...gap, level: "gap", side: "after" }));
  const planned = plannedPaths(explanation);
  const list = (items: readonly string[], title: string, isOpen: boolean) =>
    items.length > 0 &&
    html`<details class="notes passed"${isOpen && html` open`}><summary>${title}</summary><ul>${items.map((item) => html`<li>${shown(item)}</li>`)}</ul></details>`;
  return pageOf(
    headline(explanation),
    chaptersOf(real, residualGroups(explanation), notes, labelsOf),
    (noteIds) => html`${noteList(notes, noteIds, "gap")}
${skipped.map((sentence) => html`<p class="banner">${shown(sentence)}</p>`)}
${list(actions, count(actions.length, "refactoring"), true)}
${list(planned, count(planned.length, "file that needs no reading", "files that need no reading"), false)}`,
  );
}

/** A moved file counts once, as it does in a pull request. */
export function headline({ base, files, missed, moves }: Explanation): string {
  if (files.length === 0) return `Nothing has changed since ${base}`;
  const countOf = (some: readonly ExplainedFile[]): number =>
    new Set(some.flatMap(({ path }) => (missed.has(path) ? [] : (moves.get(path) ?? path)))).size;
  const [changed, left] = [countOf(files), countOf(files.filter(({ status }) => status !== "planned"))];
  return [
    `Refactorings explain ${changed - left} of ${count(changed, "changed file")} since ${base}`,
    ...(left > 0 ? [`${left} ${left === 1 ? "needs" : "need"} reading`] : []),
    ...(missed.size > 0 ? [`they also change ${count(missed.size, "file")} that the branch does not`] : []),
  ].join("; ");
}

/** The residual for reading. A file that was moved by hand is one diff here, and two in the patch. */
export function residualGroups(explanation: Explanation): Group[] {
  const { files, missed, moves, refactored, real } = explanation;
  const changes = new Map(residualChanges(explanation).map((change) => [change.path, change]));
  for (const [from, path] of moves) {
    if (changes.get(from)?.kind !== "deleted" || changes.get(path)?.kind !== "created") continue;
    changes.delete(from);
    changes.set(path, { kind: "moved", path, from, edited: true });
  }
  const diffs = [...changes.values()].map((change) => compared(change, refactored, real, OTHER_CHANGE));
  markMoves(diffs);
  const mixed = new Set(files.flatMap(({ path, status }) => (status === "mixed" ? path : [])));
  const kindOf = ({ path, oldPath }: FileDiff): keyof typeof RESIDUAL_GROUPS => {
    if (missed.has(path)) return "missed";
    return mixed.has(path) || mixed.has(oldPath) ? "mixed" : "manual";
  };
  return Object.entries(RESIDUAL_GROUPS).flatMap(([kind, words]) => {
    const own = diffs.filter((diff) => kindOf(diff) === kind).sort(byFolder);
    return own.length > 0 ? { kind, ...words, files: own, isFolded: false } : [];
  });
}

function plannedPaths({ files }: Explanation): string[] {
  return files.flatMap(({ path, status }) => (status === "planned" ? path : []));
}

function labelsOf({ change }: FileDiff): string[] {
  return [change.kind];
}

function residualChanges({ files, refactored, real }: Explanation): FileChange[] {
  return files.flatMap(({ path, status }): FileChange[] => {
    if (status === "planned") return [];
    const [was, is] = [refactored.isFile(path), real.isFile(path)];
    return [{ kind: was === is ? "edited" : was ? "deleted" : "created", path }];
  });
}
