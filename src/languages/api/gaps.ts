import type { ChangeSet } from "../../plan/change-set.js";
import type { Objection } from "../../plan/draft.js";
import type { Gap, GapCode } from "../../plan/gap.js";
import { nameOfSubject, type PathSubject, type Subject, type SymbolSubject } from "../../plan/subject.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { Task } from "../../workspace/task.js";
import type { FileSpan } from "../../workspace/text-file.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Context } from "./language.js";

/**
 * How code in another file can reach a declaration: not at all, by importing or naming it, as the member of a value,
 * or as a keyword argument.
 */
export type Exposure = "local" | "export" | "member" | "parameter";

/** What a language adds to the search for gaps: the doubts that lie in its own sources. */
export interface GapFinder {
  /** The shared search looks into other files only for what they can reach. */
  exposureOf(context: Context, subject: SymbolSubject): Promise<Exposure>;
  /** For the symbols that this language declares. */
  ofSymbols(search: GapSearch, subjects: readonly SymbolSubject[]): Promise<void>;
  /** For all files and folders, since a source may name a file of any kind. */
  ofPaths(search: GapSearch, subjects: readonly PathSubject[]): Promise<void>;
}

export interface SubjectGap extends Gap {
  subject: Subject;
}

/** A name or path that stays where it was spelled. */
export interface Mention extends FileSpan {
  subject: Subject;
  message: string;
  /** Undefined for prose. */
  gap: GapCode | undefined;
  /** Whether it is in a comment or a docstring, so that the program cannot read it as a value. */
  isInComment?: boolean;
}

/** What to give `GapSearch.mention` as `where` for text that only people read. */
export const COMMENT = { noun: "a comment" } as const;
export const DOCSTRING = { noun: "a docstring" } as const;

/** What a spelling stands in, such as "a string". */
export type Surroundings = string | typeof COMMENT | typeof DOCSTRING;

/**
 * Collects the places that may depend on some subjects, in the state before a step. Each has one fate. One that the
 * step follows, or that a checker binds to another declaration, is not reported; the rest are prose or gaps.
 */
export class GapSearch implements Context {
  readonly workspace: Workspace;
  readonly snapshot: Snapshot;
  readonly task: Task;
  /** The step's edits. Empty for a query. */
  readonly changes: ChangeSet;
  readonly gaps: SubjectGap[] = [];
  readonly mentions: Mention[] = [];
  /** The gaps that are known to be uses. A refactoring is refused for them. */
  readonly objections: Objection[] = [];
  readonly #settled = new Map<Subject, Set<string>>();

  constructor({ workspace, snapshot, task }: Context, changes: ChangeSet) {
    this.workspace = workspace;
    this.snapshot = snapshot;
    this.task = task;
    this.changes = changes;
  }

  /** Whether the step rewrites or removes the text that starts here. */
  isEdited({ path, start }: FileSpan): boolean {
    return this.changes.pathAfter(path) === undefined || this.changes.isEditedAt({ path, offset: start });
  }

  /** Says that the fate of a spelling is known, so that no later search reports it. */
  settle(subject: Subject, { path, start }: FileSpan): void {
    this.#settled.set(subject, (this.#settled.get(subject) ?? new Set<string>()).add(`${start}:${path}`));
  }

  isSettled(subject: Subject, place: FileSpan): boolean {
    return this.isEdited(place) || this.#settled.get(subject)?.has(`${place.start}:${place.path}`) === true;
  }

  gap(subject: Subject, gap: Gap): void {
    this.gaps.push({ ...gap, subject });
  }

  /** A use that is certain, and that no edit can follow, such as a framework's call. `offset` is in the gap's file. */
  refuse(subject: Subject, gap: Gap & { remedy: string }, offset: number): void {
    const { message: problem, remedy, path } = gap;
    this.gap(subject, gap);
    this.objections.push({
      name: "E_UNSAFE_REFACTORING",
      problem,
      remedy,
      places: [{ path, offset, reason: problem }],
    });
  }

  /** A spelling of the subject in `where`. It is a gap if given a code, and else prose. */
  mention(subject: Subject, place: FileSpan, where: Surroundings, code?: GapCode): void {
    if (this.isSettled(subject, place)) return;
    const { path, start, end } = place;
    const still = subject.change === "searched" ? "" : " still";
    const preview = this.snapshot.document(path).preview(start, 100);
    const isComment = typeof where !== "string";
    const message = `${nameOfSubject(subject)} is${still} mentioned in ${isComment ? where.noun : where}: ${preview}`;
    this.mentions.push({ path, start, end, subject, message, gap: code, isInComment: isComment && !code });
    if (code) this.gap(subject, { code, message, path, span: { start, end } });
  }
}
