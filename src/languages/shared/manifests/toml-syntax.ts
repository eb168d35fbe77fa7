// Where things stand in a TOML text. What they mean is read by a real parser, which has also found the text valid.

import { parse } from "smol-toml";
import type { Span } from "../../../workspace/text-file.js";

export interface TomlValue extends Span {
  /** The values of an array, or the entries of an inline table. */
  items: Span[];
}

export interface TomlEntry extends Span {
  /** From the top of the document. */
  keys: string[];
  value: TomlValue;
  /** Undefined inside an inline table. */
  table: TomlTable | undefined;
}

/** From its header to the end of its last entry. The first one has no header. */
export interface TomlTable extends Span {
  keys: string[];
}

const BLANK = /(?:\s|#[^\r\n]*)*/y;
const STRING = String.raw`"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'`;
const KEY = new RegExp(String.raw`[ \t]*([\w-]+|${STRING})[ \t]*(\.?)`, "y");
const SCALAR = new RegExp(String.raw`${STRING}|[^,\]}#\r\n]*[^\s,\]}#]`, "y");

export function scanToml(text: string): { entries: TomlEntry[]; tables: TomlTable[] } {
  const entries: TomlEntry[] = [];
  let table: TomlTable = { keys: [], start: 0, end: 0 };
  const tables = [table];
  let offset = 0;

  const take = (pattern: RegExp): RegExpExecArray => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (!match) throw new Error(`Unexpected TOML at offset ${offset}`);
    offset = pattern.lastIndex;
    return match;
  };
  const readKeys = (): string[] => {
    const [, key = "", dot] = take(KEY);
    return [/^["']/.test(key) ? stringOf(key) : key, ...(dot ? readKeys() : [])];
  };
  const readEntry = (prefix: readonly string[], holder: TomlTable | undefined): TomlEntry => {
    const start = offset;
    const keys = [...prefix, ...readKeys()];
    take(/=[ \t]*/y);
    const value = readValue(keys);
    const entry = { keys, start, end: offset, value, table: holder };
    entries.push(entry);
    return entry;
  };
  const readValue = (keys: readonly string[]): TomlValue => {
    const start = offset;
    const items: Span[] = [];
    if (!"[{".includes(text.charAt(start))) take(SCALAR);
    else {
      offset++;
      for (take(BLANK); !"]}".includes(text.charAt(offset)); take(/(?:[\s,]|#[^\r\n]*)*/y))
        items.push(text[start] === "{" ? readEntry(keys, undefined) : readValue(keys));
      offset++;
    }
    return { start, end: offset, items };
  };

  for (take(BLANK); offset < text.length; take(BLANK)) {
    if (text[offset] === "[") {
      const { index: start } = take(/\[+/y);
      table = { keys: readKeys(), start, end: start };
      tables.push(table);
      take(/\]+/y);
    } else readEntry(table.keys, table);
    table.end = offset;
  }
  return { entries, tables };
}

/** What a string literal says. */
export function stringOf(literal: string): string {
  return String(parse(`value = ${literal}`).value);
}

export function spellKeys(keys: readonly string[]): string {
  return keys
    .map((key) => (/^[\w-]+$/.test(key) ? key : /['\n]/.test(key) ? JSON.stringify(key) : `'${key}'`))
    .join(".");
}

/** A value on one line. */
export function spellValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spellValue).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, each]) => `${spellKeys([key])} = ${spellValue(each)}`);
  return `{ ${entries.join(", ")} }`;
}
