import type { Target } from "../../model/target.js";
import type { Move } from "../../plan/change-set.js";
import type { FileSpan } from "../../workspace/text-file.js";
import type { DraftContext } from "./language.js";
import type { RewriteRequest } from "./rewrite.js";
import type { SignatureRequest } from "./signature.js";

/** Fills in `context.draft`, or throws where nothing can be drafted. It reads only `context.snapshot`. */
export type Refactoring<Request> = (context: DraftContext, request: Request) => Promise<void>;

export interface RenameRequest {
  target: Target;
  newName: string;
  keepExportedName: boolean;
}

export interface ReplaceMethodRequest {
  target: Target;
  replacement: string;
  mode: "replace-node" | "replace-body";
}

/** The moves are already in the draft. Every language in the workspace is asked to mend its own files. */
export interface MovePathsRequest {
  moves: readonly Move[];
}

export interface MoveSymbolsRequest {
  /** All are declared in one file. */
  targets: readonly Target[];
  /** It may not exist yet. */
  destination: string;
  /** The destination will leave the package, so it should take no helper from the source. */
  standsAlone?: boolean;
  /** The source goes on exporting what moves, and its importers stay as they are. See `Language.options`. */
  keepExportedName?: boolean;
  /** The step itself has just declared the targets, so no barrel or entry point has to go on exporting them. */
  areNew?: boolean;
}

/** All of a file goes into another that exists, and the file is deleted. */
export interface MergeFilesRequest {
  path: string;
  destination: string;
}

/** A method becomes a function. */
export interface MoveMethodRequest {
  target: Target;
  /** It may be the class's own file, or not exist yet. */
  destination: string;
  /** The class keeps a method that calls the function, and its callers stay as they are. */
  keepExportedName: boolean;
}

/** Functions become static methods. */
export interface MoveIntoClassRequest {
  /** All are declared in one file. */
  targets: readonly Target[];
  /** The class may not exist yet. */
  className: string;
  /** It may be the functions' own file, or not exist yet. */
  destination: string;
  /** The functions' file goes on exporting their names. */
  keepExportedName: boolean;
}

export interface DeleteSymbolRequest {
  target: Target;
}

/** The deletes are already in the draft. Every language in the workspace objects if it still uses one of the files. */
export interface DeletePathsRequest {
  files: readonly string[];
}

export interface CleanUpRequest {
  /** The files of this language that may be changed. */
  files: readonly string[];
  /** Paths or globs. Empty: find them from manifests, tests and tool configs. */
  entryPoints: readonly string[];
}

export interface ExtractRequest {
  kind: "function" | "variable" | "constant";
  selection: FileSpan;
  name: string;
  /** Also replaces each copy of the selection that has the same value. See `Language.options`. */
  allOccurrences?: boolean;
}

export interface InlineRequest {
  kind: "variable" | "constant" | "function";
  target: Target;
  inlineAll: boolean | undefined;
}

export interface SortImportsRequest {
  path: string;
}

export interface TransformRequest {
  kind: "to_async" | "loop_to_iterator";
  /** The selection, line or name that the caller gave. */
  span: FileSpan;
  /** Where the caller named a symbol. */
  target: Target | undefined;
}

export interface ConvertExportRequest {
  kind: "to_named_export" | "to_default_export";
  path: string;
  /** Undefined where the caller gave only the file. */
  target: Target | undefined;
}

export interface BypassBarrelRequest {
  path: string;
}

/** An argument that only some of the languages with a refactoring can honour. */
export type RefactoringOption = "move.keep_exported_name" | "extract.all_occurrences";

export interface RefactoringCapabilities {
  rename: Refactoring<RenameRequest>;
  replaceMethod: Refactoring<ReplaceMethodRequest>;
  movePaths: Refactoring<MovePathsRequest>;
  moveSymbols: Refactoring<MoveSymbolsRequest>;
  mergeFiles: Refactoring<MergeFilesRequest>;
  moveMethod: Refactoring<MoveMethodRequest>;
  moveIntoClass: Refactoring<MoveIntoClassRequest>;
  deleteSymbol: Refactoring<DeleteSymbolRequest>;
  deletePaths: Refactoring<DeletePathsRequest>;
  deleteUnusedImports: Refactoring<CleanUpRequest>;
  deleteDeadCode: Refactoring<CleanUpRequest>;
  extract: Refactoring<ExtractRequest>;
  extractType: Refactoring<Omit<ExtractRequest, "kind">>;
  extractComponent: Refactoring<Omit<ExtractRequest, "kind">>;
  inline: Refactoring<InlineRequest>;
  inlineType: Refactoring<Omit<InlineRequest, "kind">>;
  changeSignature: Refactoring<SignatureRequest>;
  rewrite: Refactoring<RewriteRequest>;
  sortImports: Refactoring<SortImportsRequest>;
  transform: Refactoring<TransformRequest>;
  convertExport: Refactoring<ConvertExportRequest>;
  bypassBarrel: Refactoring<BypassBarrelRequest>;
}
