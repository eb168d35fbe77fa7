// Which names the source of an installed package uses.

import fs from "node:fs";
import path from "node:path";
import { installedFileOf } from "../../projects/installed.js";
import type { Project } from "../../projects/project.js";
import type { KeyPattern } from "./key-patterns.js";

/** The names that some code uses. */
export interface Vocabulary {
  /** Those that it declares, reads from an object, or spells in a string. */
  members: Set<string>;
  /** Those that it asks an object for, with `getattr` or `hasattr`. */
  asked: Set<string>;
  /** Those that it passes as keywords. */
  keywords: Set<string>;
  /** Those that are a whole string, and so may be keys. */
  quoted: Set<string>;
  /** Those that it puts together, as `clean_*`. */
  built: Set<KeyPattern>;
  /** It reads the name of some function or class. */
  readsNames: boolean;
  /** It reads the parameters of some function. */
  readsSignatures: boolean;
}

const MOST_FILES = 4000;
const kept = new Map<string, { modified: number; words: Vocabulary | undefined }>();

/** Of the package that a dotted name starts with. Undefined where it is missing, unreadable or too large. */
export function packageVocabularyOf(project: Project, dotted: string): Vocabulary | undefined {
  const top = dotted.replace(/\..*/, "");
  return project.remember(`vocabulary of ${top}`, () => {
    const first = installedFileOf(project, top);
    try {
      return first === undefined ? undefined : read(first);
    } catch {
      return undefined;
    }
  });
}

function read(first: string): Vocabulary | undefined {
  // Installing a package anew rewrites its first file too.
  const modified = fs.statSync(first).mtimeMs;
  if (kept.get(first)?.modified !== modified) {
    const texts = textsOf(first);
    kept.set(first, { modified, words: texts && vocabularyOf(texts) });
  }
  return kept.get(first)?.words;
}

function textsOf(first: string): string[] | undefined {
  const folder = path.dirname(first);
  const names = first.endsWith("__init__.py")
    ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" })
    : [path.basename(first)];
  const files = names.filter((each) => /\.pyi?$/.test(each) && !/(^|[\\/])tests[\\/]/.test(each));
  return files.length > MOST_FILES ? undefined : files.map((each) => fs.readFileSync(path.join(folder, each), "utf8"));
}

/** Whether a package calls a method, and only ever does so in place, without this keyword and without `**`. */
export function passesByPosition(project: Project, dotted: string, method: string, keyword: string): boolean {
  const words = packageVocabularyOf(project, dotted);
  const first = installedFileOf(project, dotted.replace(/\..*/, ""));
  if (!words || first === undefined || words.asked.has(method)) return false;
  const use = new RegExp(`\\.${method}\\b(\\((?:[^()]|\\([^()]*\\))*\\))?`, "g");
  const lists = (textsOf(first) ?? []).flatMap((text) => [...text.matchAll(use)].map(([, list]) => list));
  const byName = new RegExp(`\\*\\*|\\b${keyword}\\s*=`);
  return lists.length > 0 && lists.every((list) => list !== undefined && !byName.test(list));
}

export function vocabularyOf(texts: readonly string[]): Vocabulary {
  const words: Vocabulary = {
    members: new Set(),
    asked: new Set(),
    keywords: new Set(),
    quoted: new Set(),
    built: new Set(),
    readsNames: texts.some((text) => /__(qual)?name__["']|(?<!__class__|type\(\w+\))\.__(qual)?name__/.test(text)),
    readsSignatures: texts.some((text) =>
      /\bsignature\(|getfullargspec|__annotations__|co_varnames|get_type_hints/.test(text),
    ),
  };
  for (const text of texts) {
    for (const [, name, field] of text.matchAll(/(?:def |[.'"])([A-Za-z_]\w*)|^ +(\w+) ?[:=]/gm))
      words.members.add(name ?? field ?? "");
    for (const [, name = ""] of text.matchAll(/(?:get|has)attr\([^,\n]+,\s*["'](\w+)["']/g)) words.asked.add(name);
    for (const [, name = ""] of text.matchAll(/[(,]\s*(\w+)=(?!=)/g)) words.keywords.add(name);
    for (const [, name = ""] of text.matchAll(/["'](\w+)["']/g)) words.quoted.add(name);
    for (const [, start, end = ""] of text.matchAll(/["'](_*[A-Za-z]\w*_)(?:(?:%s|\{[^}\n]*\})(\w*)["']|["']\s*\+)/g))
      words.built.add(`${start}*${end}`);
  }
  return words;
}
