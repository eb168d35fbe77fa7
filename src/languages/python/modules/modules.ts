import { ancestorsOf, baseName, isWithin, joinPaths, parentOf } from "../../../workspace/paths.js";
import { isStandardModule } from "./standard-library.js";

export interface Module {
  /** Its path without extension or `__init__`, such as `src/shop/till`. */
  stem: string;
  /** A namespace package has none, nor has a module that is generated or compiled. */
  file: string | undefined;
  /** The folder from which an absolute import found it. */
  root?: string | undefined;
}

export function stemOf(file: string): string {
  return file.replace(/(^|\/)__init__\.pyi?$|\.pyi?$/, "");
}

export function isPackageFile(file: string): boolean {
  return baseName(file).startsWith("__init__.");
}

export function isTestFile(file: string): boolean {
  return /^(conftest|tests?|tests?_\w*|\w*_test)\.py$/.test(baseName(file));
}

/** How imports and files correspond, in one state of the workspace. */
export class Modules {
  readonly roots: readonly string[];
  readonly #files: ReadonlySet<string>;
  readonly #folders: ReadonlySet<string>;
  readonly #resolved = new Map<string, Module | undefined>();

  constructor(sources: readonly string[], roots: readonly string[]) {
    this.roots = roots.toSorted((a, b) => b.length - a.length);
    this.#files = new Set(sources);
    const parents = [...new Set(sources.map(parentOf))];
    this.#folders = new Set(parents.flatMap((folder) => [folder, ...ancestorsOf(folder)]));
  }

  /** The module that `spelled`, such as `shop.till` or `..till`, means in a file. Undefined outside the workspace. */
  resolve(importer: string, spelled: string): Module | undefined {
    const key = `${parentOf(importer)}\n${spelled}`;
    if (!this.#resolved.has(key)) this.#resolved.set(key, this.#search(importer, spelled));
    return this.#resolved.get(key);
  }

  #search(importer: string, spelled: string): Module | undefined {
    const dots = /^\.*/.exec(spelled)?.[0].length ?? 0;
    const parts = spelled.slice(dots).split(".").filter(Boolean);
    if (dots > 0) {
      const stem = joinPaths(parentOf(importer), ...Array<string>(dots - 1).fill(".."), ...parts);
      return this.at(stem) ?? { stem, file: undefined };
    }
    const isStandard = isStandardModule(spelled);
    const found = this.#searchPathOf(importer, isStandard).flatMap((root) => {
      const stem = joinPaths(root, ...parts);
      const top = this.at(joinPaths(root, parts[0] ?? ""))?.file;
      // A regular package may hold generated or compiled modules. A mere folder does not hide the library.
      const module = this.at(stem) ?? (top && isPackageFile(top) ? { stem, file: undefined } : undefined);
      return module && (top || !isStandard) ? { ...module, root } : [];
    });
    return found.find(({ file }) => file) ?? found[0];
  }

  at(stem: string): Module | undefined {
    const [file] = this.filesAt(stem);
    return file || stem === "" || this.#folders.has(stem) ? { stem, file } : undefined;
  }

  /** The source that Python would load, then any other source or stub of that name. */
  filesAt(stem: string): string[] {
    const init = stem === "" ? "__init__" : `${stem}/__init__`;
    return [`${init}.py`, `${stem}.py`, `${init}.pyi`, `${stem}.pyi`].filter((each) => this.#files.has(each));
  }

  submodule({ stem, root }: Module, name: string): Module | undefined {
    const module = this.at(joinPaths(stem, name));
    return module && { ...module, root };
  }

  /** The absolute name of a module. `root` is where other imports are known to start, if it lies below that. */
  nameOf(stem: string, root?: string): string {
    const base = root !== undefined && isWithin(stem, root) && root !== stem ? root : this.rootOf(stem);
    return stem.slice(base === "" ? 0 : base.length + 1).replaceAll("/", ".");
  }

  /** The deepest of the roots that holds a module. */
  rootOf(stem: string): string {
    return this.roots.find((root) => isWithin(stem, root) && root !== stem) ?? "";
  }

  /** Such as `..till`. Undefined where the two are not in one package. */
  relativeNameOf(stem: string, importer: string): string | undefined {
    let dots = ".";
    let folder = parentOf(importer);
    for (; !isWithin(stem, folder); folder = parentOf(folder)) dots += ".";
    if (!this.#isInPackage(folder)) return undefined;
    return dots + stem.slice(folder === "" ? 0 : folder.length + 1).replaceAll("/", ".");
  }

  /** The folder around the outermost regular package that holds a file, or else the file's own folder. */
  #baseOf(file: string): string {
    let folder = parentOf(file);
    while (folder !== "" && this.#hasInit(folder)) folder = parentOf(folder);
    return folder;
  }

  #hasInit(folder: string): boolean {
    return this.#files.has(joinPaths(folder, "__init__.py"));
  }

  #isInPackage(folder: string): boolean {
    return this.#hasInit(folder) || !this.roots.some((root) => isWithin(root, folder));
  }

  #searchPathOf(importer: string, isStandard: boolean): string[] {
    const around = this.roots.filter((root) => isWithin(importer, root));
    return [
      ...new Set([this.#baseOf(importer), ...around, ...this.roots, ...(isStandard ? [] : [parentOf(importer)])]),
    ];
  }
}
