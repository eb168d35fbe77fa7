// What the measures know about a file, whatever its language. Facts are flat lists of spans, and what holds what
// follows from the spans, so a language only has to recognise its constructs.

import type { FileSpan, Span } from "../workspace/text-file.js";
import type { SymbolKind } from "./declaration.js";
import type { FileSymbol } from "./file-symbols.js";

/** Anything with a body of its own: a function, method, accessor or closure. */
export interface FunctionFacts extends Span {
  /** A closure has none, unless it is the value of a variable or property. */
  name: string | undefined;
  nameSpan: Span | undefined;
  kind: SymbolKind;
  /** The type of a method that is written outside of it. */
  owner?: string | undefined;
  /** Without `self` or `this`. A pattern or an unnamed parameter has an empty name. */
  parameters: string[];
  body: Span;
  /** What it writes before its own name to call itself. "" stands for nothing. */
  selves: readonly string[];
}

export type BranchKind =
  | "if"
  | "else-if"
  | "else"
  | "ternary"
  | "loop"
  | "switch"
  /** Not the default one. */
  | "case"
  | "catch"
  | "and"
  | "or"
  /** `goto`, and `break` or `continue` with a label. */
  | "jump";

export interface Branch {
  kind: BranchKind;
  offset: number;
  /** The parts of it that are one level deeper. */
  nested?: readonly Span[] | undefined;
  /** For `and` and `or`: a key that the operators of one condition share. */
  condition?: string | undefined;
}

export interface Call {
  offset: number;
  name: string;
  /** The text before the name, or "". */
  receiver: string;
  argumentCount: number;
}

export interface TypeFacts extends Span {
  name: string;
  nameSpan: Span;
  kind: SymbolKind;
}

/** `type` extends, implements or embeds `supertype`. Both are bare names. */
export interface Inheritance {
  type: string;
  supertype: string;
}

export interface CodeFacts {
  functions: FunctionFacts[];
  branches: Branch[];
  calls: Call[];
  types: TypeFacts[];
  inheritance: Inheritance[];
  /** The number literals that no declaration, key or label gives a name. */
  numbers: Span[];
  /** Docstrings too. */
  comments: Span[];
  /** The parser had to skip or guess some of the file. */
  isBroken: boolean;
}

export interface NameUse {
  name: string;
  offset: number;
}

export interface DeclarationFacts {
  symbol: FileSymbol;
  /** Code in other modules can use it. */
  isPublic: boolean;
  /** It takes its documentation from what it overrides. */
  inheritsDoc: boolean;
  /** It has several signatures, and `doc` may be about any of them. */
  isOverloaded?: boolean;
  doc: Span | undefined;
}

export interface TestCase extends Span {
  name: string;
  /** The names of the groups around it, where those are not types. */
  group: string;
  body: Span | undefined;
  isSkipped: boolean;
  /** It turns the other tests off. */
  isFocused: boolean;
}

export interface Assertion extends Span {
  /** It looks only at literals. */
  isConstant: boolean;
}

export interface TestFacts {
  cases: TestCase[];
  assertions: Assertion[];
}

export interface ImportFacts extends FileSpan {
  specifier: string;
  /** The workspace's files that it leads to. None for a dependency. */
  targets: readonly string[];
  /**
   * When it takes effect: as the module loads, later from inside a function, or only for a type checker.
   * A `part` declares a submodule, as Rust's `mod` does.
   */
  timing: "load" | "deferred" | "types" | "part";
}

export type UnusedKind = "imports" | "symbols" | "parameters" | "variables" | "types" | "unreachable";

export interface UnusedCode extends FileSpan {
  kind: UnusedKind;
  /** Empty for unreachable code. A file's is its path. */
  name: string;
  isFile?: boolean;
  /** Code outside the workspace could name it. */
  isExported?: boolean;
  /** Whether cleaning its file would remove something that is exported. */
  hasDeadExportsBeside?: boolean;
  /** The least that has to be cleaned for it to go, since other dead code may use it. Undefined where no plan removes it. */
  goesWith: "itself" | "imports" | "file" | "workspace" | undefined;
  /** Why it may be in use all the same. */
  doubt?: string | undefined;
}

export function holds({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}
