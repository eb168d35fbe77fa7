import type { Splice } from "../../../plan/replay.js";
import type { Span } from "../../../workspace/text-file.js";
import { indentAt, lineStartAt, startsLine } from "../text/indentation.js";

/** A list between brackets or braces, as TOML, JSON and YAML write it. The span includes those. */
export interface List extends Span {
  items: readonly Span[];
}

/** A comma, and a comment, up to the end of the line. */
const REST_OF_ITEM = /[ \t]*(,?)[ \t]*(?:(?:#|\/\/)[^\r\n]*)?(?=[\r\n])/y;

/** Adds a last item in the layout of the others. New line ends are "\n". */
export function appendItem(text: string, { start, items }: List, item: string): Splice[] {
  const insert = (offset: number, added: string): Splice => ({ start: offset, end: offset, text: added });
  const last = items.at(-1);
  if (!last) return [insert(start + 1, item)];
  if (!startsLine(text, last.start)) return [insert(last.end, `, ${item}`)];
  const line = `\n${indentAt(text, last.start)}${item}`;
  const rest = restOfItem(text, last);
  if (!rest) return [insert(last.end, `,${line}`)];
  const lineEnd = last.end + rest[0].length;
  return rest[1] ? [insert(lineEnd, `${line},`)] : [insert(last.end, ","), insert(lineEnd, line)];
}

/** An item on a line of its own goes with that line. That may leave a trailing comma, so this is not for JSON. */
export function removeItem(text: string, { items }: List, item: Span): Splice {
  const rest = startsLine(text, item.start) ? restOfItem(text, item) : undefined;
  if (rest) return wholeLines(text, { start: item.start, end: item.end + rest[0].length });
  const previous = items.findLast(({ end }) => end <= item.start);
  const comma = /^[ \t]*,[ \t]*/.exec(text.slice(item.end))?.[0] ?? "";
  const start =
    comma === "" && previous && /^\s*,\s*$/.test(text.slice(previous.end, item.start)) ? previous.end : item.start;
  return { start, end: item.end + comma.length, text: "" };
}

/** The removal of all lines that a span touches. */
export function wholeLines(text: string, { start, end }: Span): Splice {
  const rest = /^[^\r\n]*(\r\n|\r|\n)?/.exec(text.slice(end))?.[0] ?? "";
  return { start: lineStartAt(text, start), end: end + rest.length, text: "" };
}

export function lineEndAt(text: string, offset: number): number {
  return offset + text.slice(offset).search(/[\r\n]|$/);
}

function restOfItem(text: string, item: Span): RegExpExecArray | undefined {
  REST_OF_ITEM.lastIndex = item.end;
  return REST_OF_ITEM.exec(text) ?? undefined;
}
