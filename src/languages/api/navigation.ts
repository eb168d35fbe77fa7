import type { Location } from "../../lsp/coordinates.js";
import type { ServerSpec } from "../../lsp/server-spec.js";
import type { Declaration, SymbolKind } from "../../model/declaration.js";
import type { Place } from "../../plan/change-set.js";
import type { FileSpan, Span } from "../../workspace/text-file.js";
import { compareText } from "../../workspace/wording.js";
import type { Context } from "./language.js";

export type { Location };

/** In LSP's order, most severe first. */
export const SEVERITIES = ["Error", "Warning", "Information", "Hint"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Answer<Item> {
  items: Item[];
  /** Why the items may be incomplete, as sentences. */
  warnings: string[];
}

export interface Reference extends Location {
  isDeclaration: boolean;
}

export interface Hover {
  /** Markdown. */
  contents: string;
  span: Span | undefined;
}

export type CallDirection = "incoming" | "outgoing";

export type FileEvent = "opened" | "saved" | "closed";

/** A caller or a callee. */
export interface Call {
  name: string;
  kind: SymbolKind;
  /** Its name. For a call at the top of a file, the start of that file. */
  location: Location;
  /** The called names. They are in the caller's file, whichever the direction. */
  sites: Location[];
}

export interface Diagnostic extends FileSpan {
  severity: Severity;
  message: string;
  code: string | number | undefined;
  source: string;
}

export interface Completion {
  label: string;
  /** LSP's name for it, such as `Method`. */
  kind: string | undefined;
  detail?: string | undefined;
  documentation?: string | undefined;
  insertText?: string | undefined;
}

export interface Completions {
  /** Best first. */
  items: Completion[];
  isIncomplete: boolean;
}

export interface SignatureHelp {
  signatures: {
    label: string;
    documentation?: string | undefined;
    parameters: { label: string; documentation?: string | undefined }[];
  }[];
  activeSignature: number;
  activeParameter: number;
}

/** The questions that need a language's meaning. Each answer covers the whole workspace, or warns that it does not. */
export interface Navigator {
  references(context: Context, place: Place): Promise<Answer<Reference>>;
  definitions(context: Context, place: Place): Promise<Answer<Location>>;
  typeDefinitions(context: Context, place: Place): Promise<Answer<Location>>;
  implementations(context: Context, place: Place): Promise<Answer<Location>>;
  hover(context: Context, place: Place): Promise<Hover | undefined>;
  /** Undefined where the name is of nothing that can be called. */
  calls(context: Context, place: Place, direction: CallDirection): Promise<Answer<Call> | undefined>;
  diagnostics(context: Context, files: readonly string[]): Promise<Answer<Diagnostic>>;
  completions(context: Context, place: Place, trigger: string | undefined): Promise<Completions>;
  signatureHelp(context: Context, place: Place, trigger: string | undefined): Promise<SignatureHelp>;
  /** Passes on what an editor did with a file, and returns the names of the servers that were told. */
  announce(context: Context, path: string, event: FileEvent): Promise<string[]>;
}

/** The read-only questions that a language can answer. */
export interface NavigationCapabilities {
  navigation: Navigator;
  /** Like `outline`, but free to leave locals out. Only a language for which that is much quicker needs it. */
  outlineWithoutLocals: (context: Context, path: string) => Promise<Declaration[]>;
  /** The modules that a file imports, as it spells them, from its syntax alone. */
  importedModules: (context: Context, path: string) => Promise<string[]>;
  /** The server behind a language that has one. */
  languageServer: ServerSpec;
}

/** By file and offset, each place once. Servers repeat themselves, and so do projects that share a file. */
export function inPlaceOrder<Item extends FileSpan>(items: readonly Item[]): Item[] {
  const unique = new Map(items.map((item) => [`${item.start}:${item.path}`, item]));
  return [...unique.values()].sort((a, b) => compareText(a.path, b.path) || a.start - b.start);
}
