import type {
  CodeFacts,
  DeclarationFacts,
  ImportFacts,
  NameUse,
  TestFacts,
  UnusedCode,
  UnusedKind,
} from "../../model/code-facts.js";
import type { FileSymbols } from "../../model/file-symbols.js";
import type { Span } from "../../workspace/text-file.js";
import type { Context } from "./language.js";
import type { CleanUpRequest } from "./refactorings.js";

/** Reads the language-neutral model from a file's syntax. Each part is asked for only by the reports that need it. */
export interface FactReader {
  code(context: Context, path: string): CodeFacts;
  /** Every identifier, in source order. */
  names(context: Context, path: string): NameUse[];
  /** The statements of each block. */
  blocks(context: Context, path: string): Span[][];
  declarations(context: Context, path: string, symbols: FileSymbols): DeclarationFacts[];
  tests(context: Context, path: string): TestFacts;
  imports(context: Context, paths: readonly string[]): ImportFacts[];
}

export interface UnusedCodeFinder {
  /** What it can find. */
  kinds: readonly UnusedKind[];
  find(context: Context, request: CleanUpRequest, kinds: readonly UnusedKind[]): Promise<UnusedCode[]>;
}

export interface AnalysisCapabilities {
  facts: FactReader;
  unusedCode: UnusedCodeFinder;
  /** The files of other kinds that the language checks as parts of its sources. */
  templates: (context: Context) => Promise<readonly string[]>;
}
