// The strings that a tool's config gives to a key, at any depth. `files.src` is the key `src` inside `files`.
//
//   srcDir: "app"      "setupFiles": ["./a.ts", "./b.ts"]      handler: src/jobs.run      main = "src/worker.ts"

import { parentOf } from "../../../workspace/paths.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import { respellPath } from "../../shared/text/relative-paths.js";
import { ConfigSyntax, placeOf, type Value } from "../projects/config-syntax.js";
import { isSourceFile } from "../syntax/file-types.js";

/** The span is that of the string that the value ends with. */
export interface Setting extends FileSpan {
  value: string;
}

export interface Settings {
  values: Setting[];
  /** A script gives the key something that its syntax does not show, so there may be more values. */
  isComputed: boolean;
}

const STRING = /(["'`])([^"'`\n]*)\1/g;
const COMMENT = /^\s*(\/\/|#|\/?\*)/;

export function settingsIn(path: string, text: string, key: string): Settings {
  if (!key.split(".").every((part) => text.includes(part))) return { values: [], isComputed: false };
  return isSourceFile(path) ? inScript(path, text, key) : { values: inData(path, text, key), isComputed: false };
}

function inScript(path: string, text: string, key: string): Settings {
  const items = (value: Value): Value[] => (value?.kind === "list" ? value.items.flatMap(items) : [value]);
  const [outer = "", inner] = key.split(".");
  const within = (value: Value): Value[] =>
    value?.kind === "object"
      ? value.entries.filter((each) => each.key?.kind === "text" && each.key.text === inner).map((each) => each.value)
      : [];
  const given = new ConfigSyntax(path, text, parentOf(path)).settings(outer);
  const found = (inner === undefined ? given : given.flatMap(within)).flatMap(items);
  const values = found.flatMap((each) => {
    if (each?.kind !== "text") return [];
    const place = placeOf(each.text);
    const value = place === undefined ? each.text : respellPath("_", parentOf(path), place);
    return [{ path, start: 0, end: 0, ...each.literal, value }];
  });
  return { values, isComputed: found.includes(undefined) };
}

/** JSON, YAML and TOML spell a key and its strings alike. The YAML of cloud templates has tags that no schema knows. */
function inData(path: string, text: string, key: string): Setting[] {
  const assignment = new RegExp(
    `(?<![\\w$.-])${key}["']?[ \\t]*[:=][ \\t]*(\\[(?:"[^"\\n]*"|[^\\]"])*\\]|[^\\r\\n]*)`,
    "g",
  );
  return [...text.matchAll(assignment)].flatMap(({ 0: whole, 1: written = "", index }) => {
    if (isInComment(text, index) || written.startsWith("{")) return [];
    const start = index + whole.length - written.length;
    const bare = /\.ya?ml$/.test(path) ? /^[\w./][^\s#,}]*/.exec(written)?.[0] : undefined;
    if (bare) return [{ path, start, end: start + bare.length, value: bare }];
    return stringsIn(path, /^(["'])[^"']*\1/.exec(written)?.[0] ?? written, start);
  });
}

/** Every string of a config, outside its comments. */
export function allSettingsIn(path: string, text: string): Setting[] {
  return stringsIn(path, text, 0).filter(({ start }) => !isInComment(text, start));
}

function stringsIn(path: string, text: string, offset: number): Setting[] {
  return [...text.matchAll(STRING)].map(({ 2: value = "", index }) => {
    const start = offset + index + 1;
    return { path, start, end: start + value.length, value };
  });
}

function isInComment(text: string, offset: number): boolean {
  return COMMENT.test(text.slice(text.lastIndexOf("\n", offset) + 1, offset));
}

/** Whether two keys of YAML or indented JSON belong to the same mapping. */
export function areSiblings(text: string, a: number, b: number): boolean {
  const lines = text.slice(text.lastIndexOf("\n", Math.min(a, b)) + 1, Math.max(a, b)).split("\n");
  const depths = lines.filter((line) => line.trim() !== "" && !COMMENT.test(line)).map((line) => line.search(/\S/));
  return depths[0] === depths.at(-1) && depths.every((depth) => depth >= (depths[0] ?? 0));
}
