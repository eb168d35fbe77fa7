import type { Span } from "../workspace/text-file.js";

/** LSP's symbol kinds, in LSP's order: a kind's number is its index plus one. */
export const SYMBOL_KINDS = [
  "File",
  "Module",
  "Namespace",
  "Package",
  "Class",
  "Method",
  "Property",
  "Field",
  "Constructor",
  "Enum",
  "Interface",
  "Function",
  "Variable",
  "Constant",
  "String",
  "Number",
  "Boolean",
  "Array",
  "Object",
  "Key",
  "Null",
  "EnumMember",
  "Struct",
  "Event",
  "Operator",
  "TypeParameter",
] as const;

export type SymbolKind = (typeof SYMBOL_KINDS)[number];

/** A named thing in a file, as its syntax alone shows it. */
export interface Declaration {
  name: string;
  kind: SymbolKind;
  /** All of it, with every overload, and without its doc comment. */
  span: Span;
  nameSpan: Span;
  /** A one-line signature or type. */
  detail?: string | undefined;
  /** What people call it where LSP's kind is too coarse, such as "type" or "parameter". */
  noun?: string | undefined;
  /** Members, parameters and locals. What an anonymous function holds belongs to the named thing around it. */
  children: Declaration[];
  /** A parameter, a type parameter, or something declared inside a function body or block. */
  isLocal?: boolean | undefined;
  /** A name that an import brings in. It can be a target, but is no part of an overview. */
  isImport?: boolean | undefined;
  /** The members of the objects that it returns as `{ name }`. Each can be a target, but the variable of that name comes first. */
  shorthands?: Declaration[] | undefined;
  /** The type of a method that is written outside of it, as in Go. It joins the qualified name. */
  owner?: string | undefined;
  /** Siblings with one name and one `mergeKey` are one symbol, like a getter and its setter. */
  mergeKey?: string | undefined;
}

/** `EnumMember` becomes `enum-member`. */
export function kebabKind(kind: string): string {
  return kind.replace(/(?<=[a-z])(?=[A-Z])|_/g, "-").toLowerCase();
}

export function nounFor({ noun, kind }: Pick<Declaration, "noun" | "kind">): string {
  return noun ?? kebabKind(kind).replace("-", " ");
}
