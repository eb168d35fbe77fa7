// What is known of an Angular class.

import type { Span } from "../../../../workspace/text-file.js";

/** A string's text, and where it stands without its quotes. */
export interface Quoted extends Span {
  text: string;
}

/** An input or an output. */
export interface Port {
  field: string;
  /** What templates call it. */
  name: string;
  isAliased: boolean;
  kind: "field" | "signal" | "model";
  /** It takes values of another type than its field has. */
  isTransformed: boolean;
}

/** A name that a file imports, or declares itself if there is no specifier. */
export interface Reference {
  local: string;
  name: string;
  specifier: string | undefined;
}

/** What other files need to know of a class. It holds no positions, so that an edit elsewhere in its file keeps it. */
export interface AngularClass {
  path: string;
  kind: "Component" | "Directive" | "Pipe" | "NgModule";
  name: string;
  isExported: boolean;
  isDefaultExport: boolean;
  typeParameters: { name: string; text: string }[];
  base: Reference | undefined;
  selector: string | undefined;
  exportAs: string[];
  pipeName: string | undefined;
  inputs: Port[];
  outputs: Port[];
  hasContextGuard: boolean;
  /** The template references that it finds in the content of its tag. */
  contentQueries: string[];
  /** Undefined stands for an entry that is not a plain name. */
  lists: Record<"imports" | "declarations" | "exports", (Reference | undefined)[]>;
}

/** A class with the places in its metadata that hold code or names. */
export interface ClassSource {
  summary: AngularClass;
  span: Span;
  nameSpan: Span;
  /** It has no base, and uses `this` only to reach its members. */
  keepsItself: boolean;
  /** Only such a class can be named by code at the end of the file. */
  isTopLevel: boolean;
  selector: Quoted | undefined;
  pipeName: Quoted | undefined;
  template: Quoted | undefined;
  templateUrl: Quoted | undefined;
  /** Metadata that is computed, and so was not read. */
  unread: Span[];
  host: { key: string; value: Quoted }[];
  /** Names of members outside code: in `inputs: ["a"]`, and the keys that `ngOnChanges` reads. */
  memberNames: Quoted[];
  /** The aliases of its inputs and outputs. */
  aliases: Quoted[];
  /** The ports of other directives that `hostDirectives` exposes. */
  exposed: { directive: Reference; port: Quoted; alias: string | undefined }[];
  viewQueries: Quoted[];
  /** The members that are bound to a property of the host that is called the same. */
  hostProperties: Quoted[];
}
