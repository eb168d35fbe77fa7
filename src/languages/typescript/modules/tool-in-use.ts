import picomatch from "picomatch";
import { extensionOf, isWithin, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { Framework, LoadRule, NamedFiles } from "../frameworks/framework.js";
import { isDeclarationFile, isSourceFile, SOURCE_EXTENSIONS } from "../syntax/file-types.js";
import { allSettingsIn, type Setting, settingsIn } from "./tool-settings.js";

/** A place where a tool's config names a file. */
export interface Naming extends FileSpan {
  /** The folder that the path starts from. */
  from: string;
  /** The export that follows the path, as in `src/jobs.run`. */
  handler: string | undefined;
  /** The whole path stands in the span, so it can be respelled. */
  isLiteral: boolean;
}

/** That a tool loads a file, and how. */
export interface Loading {
  tool: ToolInUse;
  rule: LoadRule;
  /** The exports that it reads. Undefined where it may read any. */
  exports: readonly string[] | undefined;
  naming?: Naming;
}

const matchers = new Map<string, (path: string) => boolean>();

/** A framework, in the folder of a package or config that switches it on. */
export class ToolInUse {
  readonly framework: Framework;
  readonly folder: string;
  /** It runs the application, and all that it loads by place is known. */
  readonly isComplete: boolean;
  readonly #snapshot: Snapshot;
  readonly #configs: string[];
  readonly #folders = new Map<string, string[]>();
  readonly #extensions: string[];
  readonly #tests = new Map<readonly string[] | string, (path: string) => boolean>();
  #named: Map<string, Loading[]> | undefined;

  constructor(snapshot: Snapshot, framework: Framework, folder: string) {
    this.framework = framework;
    this.folder = folder;
    this.#snapshot = snapshot;
    this.#configs = [...framework.configs, ...(framework.settings ?? [])]
      .flatMap((name) => ["", ...SOURCE_EXTENSIONS].map((extension) => joinPaths(folder, name + extension)))
      .filter((file) => snapshot.isListed(file));
    let isComputed = false;
    const read = (key: string): string[] =>
      this.#configs.flatMap((path) => {
        const found = settingsIn(path, this.#textOf(path), key);
        isComputed ||= found.isComputed;
        return found.values.map(({ value }) => value);
      });
    for (const [key, defaults] of Object.entries(framework.folders ?? {})) {
      const given = read(key).map((value) => joinPaths(value).replace(/^\/|\/$/g, ""));
      this.#folders.set(key, [...new Set([...given, ...defaults])]);
    }
    const listed = framework.extensionsKey ? read(framework.extensionsKey).map((each) => `.${each}`) : [];
    this.#extensions = [...listed, ...SOURCE_EXTENSIONS, ...(framework.extensions ?? [])];
    this.isComplete = framework.isComplete === true && !isComputed;
  }

  /** The file need not exist. */
  loadingsOf(file: string): Loading[] {
    const named = this.namedFiles().get(file);
    if (named) return named;
    const rule = this.framework.loads.find(({ files }) => files && this.matches(files, file));
    return rule ? [{ tool: this, rule, exports: rule.exports }] : [];
  }

  matches(globs: readonly string[], file: string): boolean {
    const stem = this.stemOf(file);
    return stem !== undefined && this.#testOf(globs)(stem);
  }

  /** The path from the tool's folder, without its extension. Undefined for what the tool cannot load. */
  stemOf(file: string): string | undefined {
    const extension = this.#extensions.find((each) => file.endsWith(each));
    if (!extension || !isWithin(file, this.folder) || isDeclarationFile(file)) return undefined;
    return rebase(file, this.folder, "").slice(0, -extension.length);
  }

  /** The names in a file's path below the outermost folder that matches a glob. */
  segmentsBelow(glob: string, file: string): string[] {
    const segments = this.stemOf(file)?.split("/") ?? [];
    const depth = segments.findIndex((_, at) => this.#testOf(glob)(`${segments.slice(0, at + 1).join("/")}/_`));
    return segments.slice(depth + 1);
  }

  namedFiles(): ReadonlyMap<string, Loading[]> {
    if (this.#named) return this.#named;
    this.#named = new Map();
    for (const rule of this.framework.loads) {
      for (const [file, naming] of rule.named ? this.#namingsOf(rule.named) : []) {
        const loading = { tool: this, rule, naming, exports: naming.handler ? [naming.handler] : rule.exports };
        const known = this.#named.get(file) ?? [];
        const isNew = !known.some((each) => each.naming?.path === naming.path && each.naming.start === naming.start);
        if (isNew) this.#named.set(file, [...known, loading]);
      }
    }
    return this.#named;
  }

  /** The values of a key in the tool's configs. */
  settingsOf(key: string): Setting[] {
    return this.#configs.flatMap((path) => settingsIn(path, this.#textOf(path), key).values);
  }

  *#namingsOf({ keys, in: globs, from: fromKey, isHandler }: NamedFiles): Iterable<[file: string, Naming]> {
    const holders = globs ? this.#snapshot.files().filter((file) => this.matches(globs, file)) : this.#configs;
    for (const path of holders) {
      const text = this.#textOf(path);
      const settings = keys?.flatMap((key) => settingsIn(path, text, key).values) ?? allSettingsIn(path, text);
      const starts = fromKey === undefined ? [] : settingsIn(path, text, fromKey).values;
      for (const { start, end, value } of settings) {
        const handler = isHandler ? extensionOf(value).slice(1) : undefined;
        const written = handler ? value.slice(0, -handler.length - 1) : value;
        if (handler === "" || (!keys && !isSourceFile(value))) continue;
        const skipped = /^<rootDir>\//.exec(written)?.[0].length ?? 0;
        // A function's own folder is written next to its handler, and a shared one further away.
        const nearestFirst = starts.toSorted((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start));
        const folders = [...nearestFirst.map((each) => joinPaths(parentOf(path), each.value)), parentOf(path)];
        for (const from of new Set(folders)) {
          const file = this.#scriptAt(joinPaths(from, written.slice(skipped)));
          if (file === undefined) continue;
          const span = { start: start + skipped, end: Math.max(start, end - value.length + written.length) };
          yield [file, { path, ...span, from, handler, isLiteral: text.slice(start, end) === value }];
        }
      }
    }
  }

  #scriptAt(stem: string): string | undefined {
    return ["", ...SOURCE_EXTENSIONS]
      .map((extension) => stem + extension)
      .find((file) => isSourceFile(file) && this.#snapshot.isListed(file));
  }

  #textOf(path: string): string {
    return this.#snapshot.tryDocument(path)?.text ?? "";
  }

  /** A single glob stands for a folder, and matches what lies directly in it. */
  #testOf(globs: readonly string[] | string): (path: string) => boolean {
    let test = this.#tests.get(globs);
    if (!test) {
      test = matcherOf((typeof globs === "string" ? [`${globs}/*`] : globs).flatMap((glob) => this.#expand(glob)));
      this.#tests.set(globs, test);
    }
    return test;
  }

  #expand(glob: string): string[] {
    const [placeholder, key = "", slash = ""] = /<(\w+)>(\/?)/.exec(glob) ?? [];
    if (!placeholder) return [glob];
    return (this.#folders.get(key) ?? []).flatMap((value) =>
      this.#expand(glob.replace(placeholder, () => value && value.replace(/[^\w/.-]/g, "\\$&") + slash)),
    );
  }
}

function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const key = globs.join("\n");
  let matcher = matchers.get(key);
  if (!matcher) {
    const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
    const wanted = globs.filter((glob) => !glob.startsWith("!"));
    matcher = picomatch(wanted, { dot: true, ignore });
    matchers.set(key, matcher);
  }
  return matcher;
}
