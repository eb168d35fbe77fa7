import { parse } from "smol-toml";
import { MortiseError, messageOf } from "../../../workspace/errors.js";
import { isRecord } from "../../../workspace/jsonc.js";
import type { Span } from "../../../workspace/text-file.js";
import { indentAt } from "../text/indentation.js";
import { tidyRemovals } from "../text/removal.js";
import { appendItem, type List, lineEndAt, removeItem, wholeLines } from "./lists.js";
import { ManifestText } from "./manifest-text.js";
import { scanToml, spellKeys, spellValue, stringOf, type TomlEntry, type TomlTable } from "./toml-syntax.js";

type Keys = readonly string[];

/** A string, with the span of its literal. */
export interface WrittenString extends Span {
  value: string;
}

/** A key means the same whether it is written under a header, with dots, or in an inline table. */
export class TomlFile extends ManifestText {
  #read: { text: string; data: unknown; entries: TomlEntry[]; tables: TomlTable[] } | undefined;

  get isValid(): boolean {
    try {
      return Boolean(this.#parsed());
    } catch {
      return false;
    }
  }

  get entries(): readonly TomlEntry[] {
    return this.#parsed().entries;
  }

  get tables(): readonly TomlTable[] {
    return this.#parsed().tables;
  }

  get(...keys: Keys): unknown {
    return keys.reduce((value, key) => (isRecord(value) ? value[key] : undefined), this.#parsed().data);
  }

  /** Empty where there is none. */
  table(...keys: Keys): Record<string, unknown> {
    const value = this.get(...keys);
    return isRecord(value) ? value : {};
  }

  entry(keys: Keys): TomlEntry | undefined {
    return this.entries.find((entry) => isSame(entry.keys, keys));
  }

  /** The entry's string, or those of its array. */
  stringsIn(entry: TomlEntry | undefined): WrittenString[] {
    const values = entry ? [entry.value, ...(this.text[entry.value.start] === "[" ? entry.value.items : [])] : [];
    return values
      .filter(({ start }) => /["']/.test(this.text.charAt(start)))
      .map(({ start, end }) => ({ start, end, value: stringOf(this.text.slice(start, end)) }));
  }

  set(keys: Keys, value: unknown): void {
    const spelled = spellValue(value);
    const existing = this.entry(keys);
    if (existing) {
      const old = this.get(...keys);
      if (spellValue(old) !== spelled) this.splice({ ...existing.value, text: spelled });
      return;
    }
    const parent = keys.slice(0, -1);
    const line = (depth: number): string => `${spellKeys(keys.slice(depth))} = ${spelled}`;
    const inline = this.entries.find((entry) => startsWith(parent, entry.keys));
    const [table] = [parent, parent.slice(0, -1)].flatMap((keys) =>
      keys.length > 0 ? (this.tables.find((each) => isSame(each.keys, keys)) ?? []) : [],
    );
    const sibling = this.entries.findLast(
      (entry) => startsWith(entry.keys, parent) && entry.table && entry.table.keys.length <= parent.length,
    );
    const insertAfter = (end: number, text: string): void => {
      const offset = lineEndAt(this.text, end);
      this.splice({ start: offset, end: offset, text });
    };
    if (inline) this.splice(...appendItem(this.text, inline.value, line(inline.keys.length)));
    else if (sibling?.table)
      insertAfter(sibling.end, `\n${indentAt(this.text, sibling.start)}${line(sibling.table.keys.length)}`);
    else if (table) insertAfter(table.end, `\n${line(table.keys.length)}`);
    else this.addSection(`[${spellKeys(parent)}]\n${line(parent.length)}`);
  }

  /** Adds text at the end, after a blank line. */
  addSection(section: string): void {
    const start = this.text.trimEnd().length;
    this.splice({ start, end: start, text: `${start === 0 ? "" : "\n\n"}${section}${this.text === "" ? "\n" : ""}` });
  }

  /** Removes a key with all below it. */
  remove(keys: Keys): void {
    while (this.get(...keys) !== undefined) {
      const table = this.tables.find((each) => startsWith(each.keys, keys));
      const entry = this.entries.findLast((each) => startsWith(each.keys, keys));
      if (table) {
        const span = { start: table.start, end: lineEndAt(this.text, table.end) };
        this.splice(...tidyRemovals(this.text, [span]).map((each) => ({ ...each, text: "" })));
      } else if (entry?.table) this.splice(wholeLines(this.text, entry));
      else if (entry) this.splice(removeItem(this.text, this.#listOf(entry), entry));
      else return;
    }
  }

  /** Adds the strings that an array lacks, and the array if there is none. */
  addItems(keys: Keys, values: readonly string[]): void {
    for (const value of values) {
      const entry = this.entry(keys);
      if (!entry) this.set(keys, [value]);
      else if (!this.stringsIn(entry).some((each) => each.value === value))
        this.splice(...appendItem(this.text, entry.value, spellValue(value)));
    }
  }

  /** Respells each string of an array. One that becomes undefined, or a repeat, goes. */
  mapItems(keys: Keys, change: (value: string) => string | undefined): void {
    for (let index = this.stringsIn(this.entry(keys)).length - 1; index >= 0; index--) {
      const entry = this.entry(keys);
      const strings = this.stringsIn(entry);
      const item = strings[index];
      const value = item && change(item.value);
      if (!entry || !item || value === item.value) continue;
      const goes = value === undefined || strings.some((each) => each.value === value);
      this.splice(goes ? removeItem(this.text, entry.value, item) : { ...item, text: spellValue(value) });
    }
  }

  #listOf(item: TomlEntry): List {
    return this.entries.find(({ value }) => value.items.includes(item))?.value ?? { ...item, items: [item] };
  }

  #parsed(): { data: unknown; entries: TomlEntry[]; tables: TomlTable[] } {
    const { text, path } = this;
    try {
      if (this.#read?.text !== text) this.#read = { text, data: parse(text), ...scanToml(text) };
      return this.#read;
    } catch (error) {
      const [reason] = messageOf(error).split("\n");
      const line = isRecord(error) && typeof error.line === "number" ? `:${error.line}` : "";
      throw new MortiseError("E_INVALID_CONFIG", `${path}${line} cannot be read (${reason}). Mend it first.`, { path });
    }
  }
}

function startsWith(keys: Keys, prefix: Keys): boolean {
  return prefix.every((key, index) => keys[index] === key);
}

function isSame(a: Keys, b: Keys): boolean {
  return a.length === b.length && startsWith(a, b);
}
