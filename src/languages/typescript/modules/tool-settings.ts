// The strings that a tool's config gives to a key, at any depth.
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
  if (!text.includes(key)) return { values: [], isComputed: false };
  return isSourceFile(path) ? inScript(path, text, key) : { values: inData(path, text, key), isComputed: false };
}

function inScript(path: string, text: string, key: string): Settings {
  const items = (value: Value): Value[] => (value?.kind === "list" ? value.items.flatMap(items) : [value]);
  const found = new ConfigSyntax(path, text, parentOf(path)).settings(key).flatMap(items);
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
  const assignment = new RegExp(`(?<![\\w$.-])${key}["']?[ \\t]*[:=][ \\t]*(\\[[^\\]]*\\]|[^\\r\\n]*)`, "g");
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
