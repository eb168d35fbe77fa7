import type { ServerSpec } from "../../../lsp/server-spec.js";
import type { FileSymbol } from "../../../model/file-symbols.js";
import type { Place } from "../../../plan/change-set.js";
import type { Draft } from "../../../plan/draft.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { TextFile } from "../../../workspace/text-file.js";
import type { Context, DraftContext } from "../../api/language.js";
import type { ExtractRequest, InlineRequest, RenameRequest } from "../../api/refactorings.js";
import type { Verifier } from "../../api/verifier.js";
import type { Grammar } from "../tree/parse.js";

/** The titles of a server's code actions that inline one use, or all of them with the declaration. */
export interface InlineActions {
  one?: RegExp;
  all?: RegExp;
}

/** What the shared refactorings and verifier need to know about one language and its server. */
export interface ServerProfile {
  spec: ServerSpec;
  /** Without one, comments and strings cannot be told from code, nor syntax errors from type errors. */
  grammar?: Grammar;
  /** The words that cannot be names, separated by spaces. */
  reservedWords?: string;
  /** All of a valid name. Default: letters, digits and `_`, with no digit first. */
  identifier?: RegExp;
  /** The names of methods that the language or its library calls where no source spells them, as `toString`. */
  protocolNames?: RegExp;
  /** Matches `code: message` of an error that says that a name is declared twice. */
  nameClash?: RegExp;
  /** Whether the `code: message` of an error says that a package is not installed. */
  isMissingPackage?(snapshot: Snapshot, summary: string): boolean;
  /** Matches `code: message` of a diagnostic that says that the server did not check the file. */
  notChecked?: RegExp;
  /** The server calls a file clean that has no manifest in its folder or above, without looking. */
  needsManifest?: boolean;
  /** Matches `code: message` of a warning that counts as an error. */
  seriousWarning?: RegExp;
  /** The titles of the server's code actions. */
  extractActions?: Partial<Record<ExtractRequest["kind"], RegExp>>;
  inlineActions?: Partial<Record<InlineRequest["kind"], InlineActions>>;
  /** A call can change only what it is given, as the compiler sees to. */
  checksBorrows?: boolean;
  /** The other declarations of the same thing, of which each build has one. */
  variantsOf?(context: Context, symbol: FileSymbol): Promise<Place[]>;
  /** Replaces the server's diagnostics, where those miss too much. */
  diagnose?: Verifier["diagnose"];
  /** Replaces the search for dependents by the names that they mention. */
  dependentsOf?: Verifier["dependentsOf"];
  /** False where a step is shown to give no method another implementation. To find those, a server reads every file. */
  mayGainImplementations?(before: Context, draft: Draft): boolean;
  /** Runs once the server's edits are in the draft, to add what it leaves out, or to object. */
  finishRename?(context: DraftContext, request: RenameRequest): Promise<void>;
  /** The language's own search for gaps judges the code that the server cannot resolve. */
  findsOwnGaps?: boolean;
  /** Whether a mention that the server cannot resolve is renamed, if no other declaration has the name. */
  isBlindSpot?(document: TextFile, offset: number): boolean;
}
