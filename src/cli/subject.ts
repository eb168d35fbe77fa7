import fs from "node:fs";
import path from "node:path";
import { MortiseError } from "../workspace/errors.js";
import { unlessMissing } from "../workspace/file-system.js";
import { toNativePath } from "../workspace/paths.js";
import type { Range } from "../workspace/text-file.js";
import { UsageError } from "./action.js";
import type { Invocation } from "./invocation.js";

const PLACE = /^(.+?):(\d+)(?::(\d+)(?:-(\d+):(\d+))?)?:?$/;
const NODE_ID = /^[a-z][a-z-]+:(?!\/\/).+:.+$/;

/**
 * The arguments that one or two words on a command line stand for: `PATH SYMBOL`, `SYMBOL`, `PATH`, a node ID,
 * `PATH:LINE`, `PATH:LINE:COLUMN` or `PATH:LINE:COLUMN-LINE:COLUMN`. Columns count from 1, as in every place that
 * a command prints, so that one can be pasted.
 */
export function subjectArguments(invocation: Invocation, [first, symbol]: readonly string[]): Record<string, unknown> {
  if (first === undefined) return {};
  const named = symbol === undefined ? {} : { symbol };
  if (entryAt(invocation, invocation.path(first))) return { path: invocation.path(first), ...named };
  if (symbol === undefined && NODE_ID.test(first)) return { nodeId: first };

  const [, file, ...numbers] = PLACE.exec(first) ?? [];
  if (file === undefined) {
    const isPath = symbol !== undefined || /[\\/]/.test(first);
    return isPath ? { path: invocation.path(first), ...named } : { symbol: first };
  }
  const [line, column, endLine, endColumn] = numbers.map((digits) => (digits ? Number(digits) : undefined));
  if (column === 0 || endColumn === 0) throw new UsageError(`${first} has a column 0. Columns count from 1.`);
  const [character, endCharacter] = [column, endColumn].map((each) => each && each - 1);
  const range = { start: { line, character }, end: { line: endLine, character: endCharacter } };
  return { path: invocation.path(file), ...(endLine === undefined ? { line, character } : { range }), ...named };
}

/** A tool offers a better range as JSON, with characters from 0. A person needs it as a subject takes it. */
export function withRangeAsTyped(error: unknown): unknown {
  if (!(error instanceof MortiseError && error.details.range)) return error;
  const { start, end } = error.details.range as Range;
  const typed = [start, end].map(({ line, character }) => `${line}:${character + 1}`).join("-");
  return new MortiseError(error.name, error.message.replace(JSON.stringify({ start, end }), typed), error.details);
}

/** What is at a path that starts at the root. */
export function entryAt(invocation: Invocation, given: string): "file" | "directory" | undefined {
  const stats = unlessMissing(() => fs.statSync(path.resolve(invocation.root, toNativePath(given))));
  return stats && (stats.isDirectory() ? "directory" : "file");
}
