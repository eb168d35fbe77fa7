import type { ErrorName } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Task } from "../workspace/task.js";
import type { FileSpan } from "../workspace/text-file.js";
import type { Workspace } from "../workspace/workspace.js";
import { ChangeSet, type Place } from "./change-set.js";
import type { Gap } from "./gap.js";
import type { GuardRequest } from "./guards.js";
import { markAt } from "./marks.js";
import type { PlanWarning, WorkspaceEdit } from "./schema.js";
import type { SymbolSubject } from "./subject.js";
import type { WarningCode } from "./warning.js";

/** One place that a refusal is about, and what is wrong there. */
export interface Citation extends Place {
  reason: string;
}

/** A broken precondition. It refuses the plan, unless the caller forces one, which is then marked `failed`. */
export interface Objection {
  name: ErrorName;
  /** One sentence: what would go wrong. */
  problem: string;
  /** One sentence: what to do instead. */
  remedy: string;
  places: readonly Citation[];
}

type FollowUp = (context: { workspace: Workspace; snapshot: Snapshot; task: Task; draft: Draft }) => Promise<void>;

/**
 * What a refactoring fills in: its edits, and what the verifier and apply must know about them. Where no edits can
 * be drafted at all it throws a MortiseError, or a `refusal`, instead.
 */
export class Draft {
  readonly changes: ChangeSet;
  readonly warnings: PlanWarning[] = [];
  readonly objections: Objection[] = [];
  readonly guards: GuardRequest[] = [];
  readonly metadata: Record<string, unknown> = {};

  /** The start of the plan's description, such as "Renames function total to sum". */
  action = "Edits text";

  /** The declarations that the step is aimed at. Others that its edits remove or change are found from the edits. */
  readonly subjects: SymbolSubject[] = [];

  /**
   * What the refactoring knows of its edits, which spares reading more subjects from them. Each implies those before it.
   * - `keeps signatures`: a function whose signature reads differently is called as it was, as when a type is inlined.
   * - `keeps declarations`: no declaration is lost, as when one expression is put for another, or a type gets a name.
   * - `only respells`: nothing changes but the spelling of `subjects` and of moved paths.
   */
  guarantee: "keeps signatures" | "keeps declarations" | "only respells" | undefined;
  /** Which docs, comments and tooling follow what it renames or moves. Default: only what a language mends itself. */
  mentions: "linked" | "all" | "none" | undefined;

  /** The caller wrote the new text, so the step claims that the result builds, and not that behaviour is kept. */
  isAuthored = false;

  /**
   * What may keep the result from compiling, though only the checker can tell. The plan is then `failed`, so that a
   * later step can mend it, and each new error that this `explains` ends with the advice.
   */
  foreseen: { advice: string; explains(error: { path: string; message: string }): boolean } | undefined;

  /** Doubts that only this refactoring can know of. Those about who uses a subject are found for it. */
  readonly gaps: Gap[] = [];

  /** Each mention of these names must lead to the same declaration afterwards. Traced text is followed. */
  readonly boundNames = new Set<string>();

  /** Those of `boundNames` that are followed only as variables. A property of the same name is not compared. */
  readonly boundVariables = new Set<string>();

  /** The refactoring has itself compared what references lead to before and after, as a move does for imports. */
  hasComparedBindings = false;

  /** The files, by their old paths, in which `boundNames` are followed. Default: the touched ones. */
  boundFiles: Set<string> | undefined;

  /**
   * The files, by their old paths, that may gain an error besides the touched ones. "dependents" is all that import
   * those, however indirectly, and is right wherever a signature or type may change.
   */
  affected: Set<string> | "dependents" = "dependents";

  /** More drafts of the same step, each on the result of the one before. Each is checked like a step. */
  readonly followUps: FollowUp[] = [];

  /** The edits of the earlier steps of its chain, which led from the disk to the snapshot. */
  readonly earlier: readonly WorkspaceEdit[];

  constructor(snapshot: Snapshot, earlier: readonly WorkspaceEdit[] = []) {
    this.earlier = earlier;
    this.changes = new ChangeSet(snapshot);
  }

  warn(code: WarningCode, message: string, place?: Place): void {
    const line = place && this.changes.snapshot.tryDocument(place.path)?.lineAt(place.offset);
    this.warnings.push({ code, message, ...(place && { path: place.path }), ...(line !== undefined && { line }) });
  }

  bindVariable(name: string): void {
    if (!this.boundNames.has(name)) this.boundVariables.add(name);
    this.boundNames.add(name);
  }

  /** A warning about some text, which a later step drops by mending that text. */
  warnUntilMended(code: WarningCode, message: string, span: FileSpan): void {
    const mark = markAt(this.changes.snapshot, span.path, span);
    this.warnings.push({ code, message, path: mark.path, line: mark.line, in_result: mark });
  }

  object(objection: Objection): void {
    this.objections.push(objection);
  }
}

/** For `foreseen`: the errors whose message quotes one of these names. */
export function quoting(names: readonly string[]): (error: { message: string }) => boolean {
  return ({ message }) => message.match(/(?<=['"])#?[\w$]+(?=['"])/g)?.some((word) => names.includes(word)) ?? false;
}
