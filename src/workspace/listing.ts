import type { Dirent } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { systemErrorCode } from "./errors.js";
import { FileContent } from "./file-content.js";
import { type FileSystem, unlessMissing } from "./file-system.js";
import { PROTECTED_DIRECTORIES, relativeToRoot, toPosix } from "./paths.js";
import { findRepository, GitConfig, type Repository, repositoryAt, textOf } from "./repository.js";
import { TrackedFiles } from "./tracked-files.js";

export interface Listing {
  /** The regular files that are not ignored, sorted. */
  files: string[];
  /** What the walk saw and did not enter: ignored files and folders, symlinks, special files, empty folders. */
  unlisted: string[];
  /** Those of them that git's rules ignore. */
  ignored: string[];
  /** Those of them that are submodules or other repositories. */
  repositories: string[];
  /** Whether Mortise's own config ignores a path. */
  isUnwanted(file: string): boolean;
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

interface Walk {
  listing: Listing;
  /** Undefined where git would list nothing here, so that the folder may hold several repositories. */
  repository: Repository | undefined;
  isTracked: (file: string) => boolean;
}

/** Lists a tree as git would, and asks git only which ignored files it tracks. Compiled rules are kept between walks: they remember answers. */
export class TreeLister {
  readonly #root: string;
  readonly #fs: FileSystem;
  readonly #configured: RuleSet[];
  readonly #tracked: TrackedFiles;
  readonly #config: GitConfig;
  #ignoresCase = false;
  readonly #compiled = new Map<string, { text: string; rules: Ignore }>();

  constructor(root: string, fs: FileSystem, extraPatterns: readonly string[]) {
    this.#root = root;
    this.#fs = fs;
    this.#tracked = new TrackedFiles(root, fs);
    this.#config = new GitConfig(fs);
    this.#configured = extraPatterns.length > 0 ? [{ rules: compile(extraPatterns), spell: (file) => file }] : [];
  }

  list(): Listing {
    const listing: Listing = {
      files: [],
      unlisted: [],
      ignored: [],
      repositories: [],
      links: new Map(),
      unreadable: [],
      isUnwanted: (file) => isIgnored(file, this.#configured),
    };
    let tracked: ReadonlySet<string> | undefined;
    const isTracked = (file: string): boolean => {
      tracked ??= this.#tracked.paths();
      return tracked.has(file);
    };
    const { repository, ruleSets } = this.#inheritedRules();
    this.#walk("", ruleSets, { listing, repository, isTracked });
    listing.files.sort();
    listing.unlisted.sort();
    return listing;
  }

  #walk(directory: string, inherited: RuleSet[], walk: Walk, isInIgnored = false): void {
    const { listing, isTracked } = walk;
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
        isIgnored(spelled, this.#configured)
      ) {
        listing.unlisted.push(file);
      } else if (entry.isDirectory() && this.#isOtherRepository(file, walk)) {
        listing.unlisted.push(file);
      } else if (isRuledOut && !isTracked(spelled)) {
        listing.unlisted.push(file);
        listing.ignored.push(file);
      } else if (entry.isFile()) {
        listing.files.push(file);
      } else if (entry.isDirectory()) {
        this.#walk(file, isRuledOut ? ruleSets : this.#entering(spelled, ruleSets), walk, isRuledOut);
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

  /** Agents keep linked worktrees inside the checkout. They are other copies of the code, and no repository of their own. */
  #isOtherRepository(directory: string, { listing, repository, isTracked }: Walk): boolean {
    const absolute = path.join(this.#root, directory);
    const nested = repositoryAt(this.#fs, absolute);
    if (!nested) return false;
    if (/[\\/]worktrees[\\/][^\\/]+$/.test(nested.gitDirectory)) return true;
    const isReal = this.#fs.existsSync(path.join(nested.gitDirectory, "HEAD"));
    if (!repository || !isReal || isTracked(`${directory}/`)) return false;
    listing.repositories.push(directory);
    return true;
  }

  /** Rules ignore all that is in a folder which they match. Where a nearer file takes it back, they must do so too. */
  #entering(folder: string, ruleSets: RuleSet[]): RuleSet[] {
    return ruleSets.map(({ rules, spell }) => {
      if (!rules.ignores(spell(folder))) return { rules, spell };
      const literal = spell(folder).replace(/[*?[\]]/g, "\\$&");
      return { rules: compile(rules, this.#ignoresCase).add(`!/${literal}`), spell };
    });
  }

  #recordLink(file: string, listing: Listing): void {
    const real = unlessMissing(() => this.#fs.realpathSync(path.join(this.#root, file)));
    const target = real === undefined ? undefined : relativeToRoot(this.#root, real);
    if (target !== undefined) listing.links.set(file, target);
  }

  /** The rules of the enclosing repository, unless they ignore the root itself, which the user chose on purpose. */
  #inheritedRules(): { repository: Repository | undefined; ruleSets: RuleSet[] } {
    const repository = findRepository(this.#fs, this.#root);
    if (!repository) return { repository, ruleSets: [] };
    const { top, commonDirectory } = repository;
    const { excludesFile, ignoresCase } = this.#config.ignoreSettings(repository);
    if (ignoresCase !== this.#ignoresCase) this.#compiled.clear();
    this.#ignoresCase = ignoresCase;
    const below = toPosix(path.relative(top, this.#root));
    const parts = below === "" ? [] : below.split("/");
    // Until the root is reached, a path is spelled from the top.
    let ruleSets = [path.join(commonDirectory, "info/exclude"), excludesFile].flatMap((file) =>
      this.#rulesOf(file, textOf(this.#fs, file), (each) => each),
    );
    let prefix = "";
    for (const part of parts) {
      const { length } = prefix;
      ruleSets = [...this.#readRules(path.join(top, prefix, ".gitignore"), (file) => file.slice(length)), ...ruleSets];
      prefix += `${part}/`;
      if (isIgnored(prefix, ruleSets)) return { repository: undefined, ruleSets: [] };
      ruleSets = this.#entering(prefix, ruleSets);
    }
    return {
      repository,
      ruleSets: ruleSets.map(({ rules, spell }) => ({ rules, spell: (file) => spell(prefix + file) })),
    };
  }

  /** Git follows no link to a .gitignore. */
  #readRules(absolute: string, spell: RuleSet["spell"]): RuleSet[] {
    if (!unlessMissing(() => this.#fs.lstatSync(absolute))?.isFile()) return [];
    return this.#rulesOf(absolute, new FileContent(this.#fs.readFileSync(absolute)).decoded?.text, spell);
  }

  #rulesOf(absolute: string, text: string | undefined, spell: RuleSet["spell"]): RuleSet[] {
    if (!text) return [];
    let compiled = this.#compiled.get(absolute);
    if (compiled?.text !== text) {
      compiled = { text, rules: compile(text, this.#ignoresCase) };
      this.#compiled.set(absolute, compiled);
    }
    return [{ rules: compiled.rules, spell }];
  }
}

function compile(patterns: string | readonly string[] | Ignore, ignorecase = false): Ignore {
  return ignore({ ignorecase, allowRelativePaths: true }).add(patterns);
}

/** The nearest ignore file with an opinion decides. */
function isIgnored(file: string, ruleSets: readonly RuleSet[]): boolean {
  for (const { rules, spell } of ruleSets) {
    const { ignored, unignored } = rules.test(spell(file));
    if (ignored || unignored) return ignored;
  }
  return false;
}
