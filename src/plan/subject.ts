import type { FileSpan } from "../workspace/text-file.js";

/** A declaration that a step changes. */
export interface SymbolSubject {
  kind: "symbol";
  /** `signature`: it is called in another way. `searched`: nothing changes, and a query asks for its uses. */
  change: "renamed" | "moved" | "removed" | "inlined" | "signature" | "searched";
  name: string;
  /** Its name where it is declared, before the step; a use of it, where the outline has no such declaration. */
  site: FileSpan;
  newName?: string | undefined;
  /** It is the namesake of the step's target in a mock or variant, and has uses of its own. */
  isTwin?: boolean;
  /** It is the member that `site` declares as a shorthand, as in `{ total }`, and not the variable. */
  isKey?: boolean;
  /** For a new signature: a call matters if it passes so many arguments by position, or one of the keywords. */
  affectedCalls?: { leastAffected: number; keywords: readonly string[] } | undefined;
  /** For a new signature: a call that is left as it is may no longer work. */
  breaksCalls?: boolean | undefined;
  /** The file that it moves to. */
  destination?: string | undefined;
}

/** A file or folder that a step moves or removes. Each file in such a folder is a subject too. */
export interface PathSubject {
  kind: "file" | "folder";
  change: "moved" | "removed";
  path: string;
  destination?: string | undefined;
}

/** What a step changes that other code may depend on. The search for gaps starts from these. */
export type Subject = SymbolSubject | PathSubject;

export function pathOfSubject(subject: Subject): string {
  return subject.kind === "symbol" ? subject.site.path : subject.path;
}

export function nameOfSubject(subject: Subject): string {
  return subject.kind === "symbol" ? subject.name : subject.path;
}
