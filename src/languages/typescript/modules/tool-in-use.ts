import picomatch from "picomatch";
import { baseName, isWithin, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Framework, LoadRule } from "../frameworks/framework.js";
import type { ProjectLayout } from "../projects/layout.js";
import { isDeclarationFile, SOURCE_EXTENSIONS } from "../syntax/file-types.js";
import { type Naming, namingsIn } from "./namings.js";
import { type Setting, settingsIn } from "./tool-settings.js";

/** That a tool loads a file, and how. */
export interface Loading {
  tool: ToolInUse;
  rule: LoadRule;
  /** The exports that it reads. Undefined where it may read any. */
  exports: readonly string[] | undefined;
  naming?: Naming;
}

const ROOT_DIR = "<rootDir>";

const matchers = new Map<string, (path: string) => boolean>();

/** A framework, in the folder of a package or config that switches it on. */
export class ToolInUse {
  readonly framework: Framework;
  readonly folder: string;
  /** It runs the application, and all that it loads by place is known. */
  readonly isComplete: boolean;
  readonly #snapshot: Snapshot;
  readonly #layout: ProjectLayout;
  readonly #configs: string[];
  readonly #folders = new Map<string, string[]>();
  readonly #extensions: string[];
  /** Its config lists the endings of its pages, so other files may lie among them. */
  readonly listsExtensions: boolean;
  readonly #tests = new Map<readonly string[] | string, (path: string) => boolean>();
  #named: Map<string, Loading[]> | undefined;

  constructor(snapshot: Snapshot, layout: ProjectLayout, framework: Framework, folder: string) {
    this.framework = framework;
    this.folder = folder;
    this.#snapshot = snapshot;
    this.#layout = layout;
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
      const given = read(key).map((value) =>
        joinPaths(value)
          .replace(/^\/|\/$/g, "")
          .replace(/[^\w/.-]/g, "\\$&"),
      );
      this.#folders.set(key, [...new Set([...given, ...defaults])]);
    }
    for (const [key, places] of Object.entries(framework.firstOf ?? {}))
      this.#folders.set(key, places.filter((place) => snapshot.isDirectory(joinPaths(folder, place))).slice(0, 1));
    const isExtended = framework.extensibleBy?.some((key) =>
      this.#configs.some((path) => new RegExp(`\\b${key}\\s*[:,(]`).test(this.#textOf(path))),
    );
    const { plugins } = framework;
    const hasUnknownPlugin = plugins && read(plugins.key).some((name) => !plugins.known.includes(name));
    const listed = framework.extensionsKey ? read(framework.extensionsKey).map((each) => `.${each}`) : [];
    this.listsExtensions = listed.length > 0 || isComputed;
    this.#extensions = [...listed, ...SOURCE_EXTENSIONS, ...(framework.extensions ?? [])];
    this.isComplete = framework.isComplete === true && !isComputed && !isExtended && !hasUnknownPlugin;
  }

  /** The file need not exist. */
  loadingsOf(file: string): Loading[] {
    const named = this.namedFiles().get(file);
    if (named) return named;
    const rule = this.framework.loads.find((each) => this.#fits(each, file));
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
      const { named } = rule;
      if (!named) continue;
      const holders = named.in
        ? this.#snapshot.files().filter((file) => this.matches(named.in ?? [], file))
        : this.#configs;
      const site = { snapshot: this.#snapshot, layout: this.#layout };
      for (const [file, naming] of holders.flatMap((path) => [...namingsIn(site, path, named)])) {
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

  /** Whether a file lies in the folders that a runner's config confines it to, as `testDir` does. */
  searches(file: string): boolean {
    return (this.framework.collects?.folders ?? []).every((key) => {
      const folders = this.settingsOf(key).map(({ value }) =>
        joinPaths(value.includes(ROOT_DIR) ? this.#rootDir() : this.folder, value.replace(ROOT_DIR, "."), "."),
      );
      return folders.length === 0 || folders.some((folder) => isWithin(file, folder));
    });
  }

  #rootDir(): string {
    return joinPaths(this.folder, this.settingsOf("rootDir")[0]?.value ?? ".", ".");
  }

  /** Whether a runner takes a file for a test, as far as its config shows. The file need not exist. */
  collects(file: string): boolean {
    const { collects } = this.framework;
    if (!collects || this.stemOf(file) === undefined || !this.searches(file)) return false;
    const valuesOf = (key: string | undefined): string[] =>
      key === undefined ? [] : this.settingsOf(key).map(({ value }) => value);
    const root = this.#rootDir();

    const path = rebase(file, isWithin(file, root) ? root : this.folder, "");
    const matchesGlobs = (globs: string[]): boolean => matcherOf(globs.map(globFromRoot))(path);
    const matchesRegex = (source: string): boolean =>
      regexOf(source.replace(ROOT_DIR, "^").replaceAll("\\\\", "\\"))?.test(`/${path}`) ?? false;
    if (matchesGlobs(valuesOf(collects.exclude)) || valuesOf(collects.excludeRegex).some(matchesRegex)) return false;
    const [globs, regexes] = [valuesOf(collects.include), valuesOf(collects.includeRegex)];
    if (globs.length + regexes.length === 0) return this.matches(collects.files, file);
    return matchesGlobs(globs) || regexes.some(matchesRegex);
  }

  #fits({ files, isAsset, isNamedAfterFolder }: LoadRule, file: string): boolean {
    if (!files || (isNamedAfterFolder && !baseName(file).startsWith(`${baseName(parentOf(file))}.`))) return false;
    if (!isAsset) return this.matches(files, file);
    return isWithin(file, this.folder) && this.#testOf(files)(rebase(file, this.folder, ""));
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
    const [placeholder, key = "", slash = ""] = /<([\w.]+)>(\/?)/.exec(glob) ?? [];
    if (!placeholder) return [glob.replace(/[^/]+\/\.\.\//, "")];
    return (this.#folders.get(key) ?? []).flatMap((value) =>
      this.#expand(glob.replace(placeholder, () => value && value + slash)),
    );
  }
}

/** A glob without a folder matches at any depth. */
function globFromRoot(glob: string): string {
  return glob.includes("/") ? glob.replace(/(?<=^!?)(<rootDir>|\.)\//, "") : glob.replace(/^!?/, "$&**/");
}

function regexOf(source: string): RegExp | undefined {
  try {
    return new RegExp(source);
  } catch {
    return undefined;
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
