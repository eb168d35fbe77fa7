// What the code of an installed dependency shows about the files that it may load. It is read, and never run.

import fs from "node:fs";
import path from "node:path";
import { isRecord } from "../../../workspace/jsonc.js";
import { packageLocations } from "../projects/observed-files.js";

/** A larger dependency is not read, and so may load anything. */
const [MAX_FILES, MAX_BYTES] = [600, 12_000_000];

/** A dependency's dependency that may hold its conventions, though its name is unrelated. */
const HOLDS_CONVENTIONS = /plugin|preset|loader|router|generator|cli\b|kit\b|nitro|vinxi/;
const GENERAL_HELPER = /^(@babel\/|@rollup\/pluginutils$|unplugin(-utils)?$)|eslint/;
const READS_FILES = /["'](node:)?(graceful-)?fs(\/promises|-extra)?["']|glob(by)?\b|chokidar|readdir|require\.context/;
const VIEW_LIBRARY = /^(react|preact|vue|svelte|solid-js|@angular\/core)$/;
/** A segment of a path or glob, an inner suffix as in `*.page.tsx`, or a choice as in `{pages,layouts}/`. */
const PATH_WORD = /(?<=["'`/])[\w+@$-]+(?=["'`/.\\])|(?<=[*"'`\\]\.)[\w-]+|(?<=[{(:])[\w,|-]+(?=[})]\\?[/.])/g;

/** `takesAll` is set where it has a glob for the whole of `src`. */
type Reading = { words: Set<string>; readsFiles: boolean; takesAll: boolean } | "unread";

export class InstalledCode {
  readonly #folder: string;
  readonly #manifest: Record<string, unknown>;
  #read: Reading | undefined;

  constructor(folder: string) {
    this.#folder = folder;
    this.#manifest = manifestIn(folder);
  }

  /** Its manifest tells bundlers or browsers how to take it in. */
  get isForBrowsers(): boolean {
    const manifest = this.#manifest;
    const isMarked = ["browser", "sideEffects", "unpkg", "jsdelivr"].some((key) => key in manifest);
    return isMarked || keysOf(manifest.peerDependencies).some((name) => VIEW_LIBRARY.test(name));
  }

  provides(program: string): boolean {
    const { bin, name } = this.#manifest;
    return typeof bin === "string" ? String(name).replace(/.*\//, "") === program : keysOf(bin).includes(program);
  }

  mayReadFiles(): boolean {
    this.#read ??= this.#readCode();
    return this.#read === "unread" || this.#read.readsFiles;
  }

  /** Whether it could look for a path that has one of these words. */
  maySpell(words: readonly string[]): boolean {
    this.#read ??= this.#readCode();
    const read = this.#read;
    return read === "unread" || read.takesAll || words.some((word) => read.words.has(word));
  }

  #readCode(): Reading {
    const read = { words: new Set<string>(), readsFiles: false, takesAll: false };
    try {
      const files = scriptsIn(familyOf(this.#folder));
      if (!files) return "unread";
      for (const file of files) {
        const text = fs.readFileSync(file, "latin1");
        for (const word of pathWordsIn(text)) read.words.add(word);
        read.readsFiles ||= READS_FILES.test(text);
        read.takesAll ||= /\bsrc\/\*/.test(text);
      }
    } catch {
      return "unread";
    }
    return read;
  }
}

export function pathWordsIn(text: string): string[] {
  return [...text.matchAll(PATH_WORD)].flatMap(([found]) => found.split(/[,|]/));
}

const known = new Map<string, { stamp: number; code: InstalledCode }>();

/** Undefined where the package in `directory` does not have it installed. */
export function installedCodeOf(root: string, directory: string, name: string): InstalledCode | undefined {
  const folder = locate(root, directory, name);
  if (folder === undefined) return undefined;
  const stamp = fs.statSync(path.join(folder, "package.json")).ctimeMs;
  const entry = known.get(folder)?.stamp === stamp ? known.get(folder) : { stamp, code: new InstalledCode(folder) };
  if (entry) known.set(folder, entry);
  return entry?.code;
}

function locate(root: string, directory: string, name: string): string | undefined {
  const found = packageLocations(root, directory, name)
    .map((location) => path.resolve(root, location))
    .find((folder) => fs.existsSync(path.join(folder, "package.json")));
  return found && fs.realpathSync(found);
}

/** A package, and the dependencies that it may be split into. */
function familyOf(start: string): Set<string> {
  const family = new Set([start]);
  const stemOf = (name: unknown): string => /^@?([a-z\d]*)/.exec(String(name))?.[1] ?? "";
  const stem = stemOf(manifestIn(start).name).replace(/^(vite|rollup|webpack|unplugin|babel)$/, "");
  for (const folder of family) {
    const { dependencies, optionalDependencies } = manifestIn(folder);
    for (const name of [...keysOf(dependencies), ...keysOf(optionalDependencies)]) {
      const isKin = (stem !== "" && stemOf(name) === stem) || HOLDS_CONVENTIONS.test(name);
      const member = isKin && !GENERAL_HELPER.test(name) && locate(folder, "", name);
      if (member) family.add(member);
    }
  }
  return family;
}

/** Undefined where there are too many, where it holds nothing, or where a binary may do the work. */
function scriptsIn(packages: Iterable<string>): string[] | undefined {
  const [folders, files] = [[...packages], [] as string[]];
  let [bytes, hasAssets] = [0, false];
  for (const folder of folders) {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory() && entry.name !== "node_modules") folders.push(file);
      if (/\.(node|wasm|exe)$/.test(entry.name)) return undefined;
      hasAssets ||= /(?<!^package)\.(css|json|woff2?|svg)$/.test(entry.name);
      if (!entry.isFile() || !/(?<!\.d)\.[cm]?[jt]s$/.test(entry.name)) continue;
      bytes += fs.statSync(file).size;
      if (files.push(file) > MAX_FILES || bytes > MAX_BYTES) return undefined;
    }
  }
  return files.length > 0 || hasAssets ? files : undefined;
}

function manifestIn(folder: string): Record<string, unknown> {
  try {
    const manifest: unknown = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
    return isRecord(manifest) ? manifest : {};
  } catch {
    return {};
  }
}

function keysOf(value: unknown): string[] {
  return isRecord(value) ? Object.keys(value) : [];
}
