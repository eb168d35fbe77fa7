import type { Citation, Draft } from "../../plan/draft.js";
import type { Gap } from "../../plan/gap.js";
import type { SymbolSubject } from "../../plan/subject.js";
import type { FileSpan } from "../../workspace/text-file.js";
import type { Context } from "./language.js";

/** An error that a parser or compiler reports. */
export interface Problem extends FileSpan {
  check: "syntax" | "types";
  code: string;
  /** With paths relative to the root, since a plan holds no absolute path. */
  message: string;
  /** It says that a name is declared twice, which is a broken binding where a refactoring chose that name. */
  isNameClash?: boolean | undefined;
  /** It breaks a rule of the build that types do not express. A refactoring that would cause it is refused. */
  isRule?: boolean | undefined;
  /** What is wrong, in words that stay the same where an edit nearby changes the code and the message. */
  cause?: string | undefined;
  /** The comment that hides it from the project's own build. If it is new, it is a gap and no error. */
  silencedBy?: string | undefined;
  /** It says that a package is not installed, which one more import of that package makes no worse. */
  isMissingPackage?: boolean | undefined;
}

export interface Diagnosis {
  problems: Problem[];
  /** What could not be looked at. A check that did not look must not pass. */
  gaps: Gap[];
}

/** The two states that a check compares. */
export interface Comparison {
  before: Context;
  after: Context;
}

/** The outcome of showing without a type checker that a change leaves all types as they were. Paths are of `after`. */
export interface Proof {
  /** The files that the change bears on, and that are shown to have the errors that they had. */
  proven: string[];
  /** The only files that may gain an error. */
  doubted: string[];
}

/** What a language supplies to verification. Telling new errors from old ones is done for it. */
export interface Verifier {
  /**
   * The files of `after` that may break when `touched` change: paths of either state, sources and manifests.
   * The touched files themselves need not be among them.
   */
  dependentsOf(comparison: Comparison, touched: readonly string[]): Promise<string[]>;
  /** Spares the type checker where the states differ only in spelling. Undefined where that cannot be shown. */
  proveAlike?(comparison: Comparison): Promise<Proof | undefined>;
  /** The rules of a framework that only the later state breaks, where no single file shows it. */
  findBrokenRules?(comparison: Comparison): Problem[];
  /** The errors in these sources and manifests. */
  diagnose(context: Context, files: readonly string[]): Promise<Diagnosis>;
  /**
   * Whether a step that only respells `subjects`, and the paths that it moves, can have caused an error. Without
   * this, each may have. It is for a checker whose verdicts depend on the order in which it reads files.
   */
  mayHaveCaused?(comparison: Comparison, subjects: readonly SymbolSubject[], problem: Problem): boolean;
  /** The places in `before` where one of `draft.boundNames` would lead somewhere else. */
  findRebindings?(comparison: Comparison, draft: Draft, files: readonly string[]): Promise<Citation[]>;
}
