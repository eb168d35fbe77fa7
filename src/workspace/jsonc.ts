import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import type { TextFile } from "./text-file.js";

export interface ParsedJson {
  /** As much as could be read, even where there is an error. */
  value: unknown;
  error?: { offset: number; line: number; message: string };
}

/** Reads JSON as people save it: with comments and trailing commas, unless `isStrict`. */
export function parseJsonc(file: TextFile, { isStrict = false } = {}): ParsedJson {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: !isStrict, allowEmptyContent: !isStrict, disallowComments: isStrict };
  const value: unknown = parse(file.text, errors, options);
  const [first] = errors;
  if (!first) return { value };
  const message = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  return { value, error: { offset: first.offset, line: file.lineAt(first.offset), message } };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
