import type { Dirent } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { systemErrorCode } from "./errors.js";
import { FileContent } from "./file-content.js";
import { type FileSystem, unlessMissing } from "./file-system.js";
import { PROTECTED_DIRECTORIES, relativeToRoot, toPosix } from "./paths.js";
import { TrackedFiles } from "./tracked-files.js";

export interface Listing {
  /** The regular files that are not ignored, sorted. */
  files: string[];
  /** What the walk saw and did not enter: ignored files and folders, symlinks, special files, empty folders. */
  unlisted: string[];
  /** Symlinks that lead to a place inside the root, with that place. */
  links: Map<string, string>;
  /** Folders that could not be read, so that an answer can say that it is partial. */
  unreadable: string[];
}

/** The rules of one ignore file, and how to spell a root-relative path for it. */
interface RuleSet {
  rules: Ignore;
  spell: (file: string) => string;
}

/** Lists a tree as git would, and asks git only which ignored files it tracks. Compiled rules are kept between walks: they remember answers. */
export class TreeLister {
  readonly #root: string;
  readonly #fs: FileSystem;
  readonly #configured: RuleSet[];
  readonly #tracked: TrackedFiles;
  readonly #compiled = new Map<string, { text: string; rules: Ignore }>();

  constructor(root: string, fs: FileSystem, extraPatterns: readonly string[]) {
    this.#root = root;
    this.#fs = fs;
    this.#tracked = new TrackedFiles(root, fs);
    this.#configured = extraPatterns.length > 0 ? [{ rules: compile(extraPatterns), spell: (file) => file }] : [];
  }

  list(): Listing {
    const listing: Listing = { files: [], unlisted: [], links: new Map(), unreadable: [] };
    let tracked: ReadonlySet<string> | undefined;
    const isTracked = (file: string): boolean => {
      tracked ??= this.#tracked.paths();
      return tracked.has(file);
    };
    this.#walk("", this.#inheritedRules(), listing, isTracked);
    listing.files.sort();
    listing.unlisted.sort();
    return listing;
  }

  #walk(
    directory: string,
    inherited: RuleSet[],
    listing: Listing,
    isTracked: (file: string) => boolean,
    isInIgnored = false,
  ): void {
    const entries = this.#readDirectory(directory, listing);
    if (entries.length === 0 && directory !== "") listing.unlisted.push(directory);
    const prefix = directory === "" ? "" : `${directory}/`;
    const own = entries.some(({ name }) => name === ".gitignore")
      ? this.#readRules(path.join(this.#root, directory, ".gitignore"), (file) => file.slice(prefix.length))
      : [];
    const ruleSets = [...own, ...inherited];

    for (const entry of entries) {
      const file = prefix + entry.name;
      const spelled = entry.isDirectory() ? `${file}/` : file;
      const isRuledOut = !PROTECTED_DIRECTORIES.has(entry.name) && (isInIgnored || isIgnored(spelled, ruleSets));
      if (
        PROTECTED_DIRECTORIES.has(entry.name) ||
        // The resolver and the compilers read a backslash as a separator, so nothing can name such an entry.
        entry.name.includes("\\") ||
        isIgnored(spelled, this.#configured) ||
        (isRuledOut && !isTracked(file))
      ) {
        listing.unlisted.push(file);
      } else if (entry.isFile()) {
        listing.files.push(file);
      } else if (entry.isDirectory() && !this.#isWorktree(file)) {
        this.#walk(file, ruleSets, listing, isTracked, isRuledOut);
      } else {
        listing.unlisted.push(file);
        if (entry.isSymbolicLink()) this.#recordLink(file, listing);
      }
    }
  }

  #readDirectory(directory: string, listing: Listing): Dirent[] {
    try {
      return unlessMissing(() => this.#fs.readdirSync(path.join(this.#root, directory), { withFileTypes: true })) ?? [];
    } catch (error) {
      if (directory === "" || !["EACCES", "EPERM"].includes(systemErrorCode(error) ?? "")) throw error;
      listing.unreadable.push(directory);
      return [];
    }
  }

  /** Agents keep linked worktrees inside the checkout. They are other copies of the code, not part of it. */
  #isWorktree(directory: string): boolean {
    const marker = path.join(this.#root, directory, ".git");
    if (!this.#fs.existsSync(marker) || !this.#fs.statSync(marker).isFile()) return false;
    return /[\\/]worktrees[\\/][^\\/]+$/.test(this.#fs.readFileSync(marker, "utf8").trim());
  }

  #recordLink(file: string, listing: Listing): void {
    const real = unlessMissing(() => this.#fs.realpathSync(path.join(this.#root, file)));
    const target = real === undefined ? undefined : relativeToRoot(this.#root, real);
    if (target !== undefined) listing.links.set(file, target);
  }

  /** The rules of the enclosing repository, unless they ignore the root itself, which the user chose on purpose. */
  #inheritedRules(): RuleSet[] {
    const ruleSets: RuleSet[] = [];
    for (let directory = this.#root; ; directory = path.dirname(directory)) {
      const below = toPosix(path.relative(directory, this.#root));
      const spell = (file: string): string => (below === "" ? file : `${below}/${file}`);
      if (below !== "") ruleSets.push(...this.#readRules(path.join(directory, ".gitignore"), spell));
      if (this.#fs.existsSync(path.join(directory, ".git"))) {
        ruleSets.push(...this.#readRules(path.join(directory, ".git/info/exclude"), spell));
        return below !== "" && isIgnored("", ruleSets) ? [] : ruleSets;
      }
      if (directory === path.dirname(directory)) return [];
    }
  }

  #readRules(absolute: string, spell: RuleSet["spell"]): RuleSet[] {
    if (!unlessMissing(() => this.#fs.lstatSync(absolute))?.isFile()) return [];
    const text = new FileContent(this.#fs.readFileSync(absolute)).decoded?.text ?? "";
    let compiled = this.#compiled.get(absolute);
    if (compiled?.text !== text) {
      compiled = { text, rules: compile(text) };
      this.#compiled.set(absolute, compiled);
    }
    return [{ rules: compiled.rules, spell }];
  }
}

function compile(patterns: string | readonly string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

/** The nearest ignore file with an opinion decides. */
function isIgnored(file: string, ruleSets: readonly RuleSet[]): boolean {
  for (const { rules, spell } of ruleSets) {
    const { ignored, unignored } = rules.test(spell(file));
    if (ignored || unignored) return ignored;
  }
  return false;
}
