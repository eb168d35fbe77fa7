// Reads the source of installed packages, from where the project's interpreter would import them.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { type TreeNode, treeOfText } from "../../shared/tree/tree.js";
import { type PythonImport, readImports } from "../modules/read-imports.js";
import { isStandardModule } from "../modules/standard-library.js";
import { Names } from "../syntax/names.js";
import { interpreterOf } from "./environment.js";
import type { Project, SourceFile } from "./project.js";

/** A module that can be read, of the workspace or installed. */
export interface ReadableModule {
  readonly root: TreeNode;
  readonly names: Names;
  readonly imports: readonly PythonImport[];
  readonly isInstalled: boolean;
  /** The module that an import in it names. Undefined for Python's own library, and for what has no source. */
  resolve(spelled: string): ReadableModule | undefined;
}

const MOST_KEPT = 400;
const searchPaths = new Map<string, string[]>();
const kept = new Map<string, InstalledModule>();

export function readableOf(file: SourceFile): ReadableModule {
  const { project } = file;
  return file.remember("readable", () => ({
    root: file.root,
    names: file.names,
    imports: file.imports,
    isInstalled: false,
    resolve(spelled) {
      const module = file.moduleOf({ module: spelled });
      if (module)
        return module.file && project.snapshot.tryDocument(module.file)
          ? readableOf(project.file(module.file))
          : undefined;
      return findInstalled(() => searchPathOf(project.snapshot), spelled);
    },
  }));
}

/** The `__init__.py` of an installed package, or the one file of a module. */
export function installedFileOf({ snapshot }: Project, dotted: string): string | undefined {
  return findInstalled(() => searchPathOf(snapshot), dotted)?.file;
}

class InstalledModule implements ReadableModule {
  readonly root: TreeNode;
  readonly names: Names;
  readonly imports: readonly PythonImport[];
  readonly isInstalled = true;
  readonly modified: number;
  readonly file: string;
  readonly #searchPath: readonly string[];

  constructor(file: string, modified: number, searchPath: readonly string[]) {
    this.root = treeOfText("python", fs.readFileSync(file, "utf8"));
    this.names = new Names(this.root);
    this.imports = readImports(this.root);
    this.modified = modified;
    this.file = file;
    this.#searchPath = searchPath;
  }

  resolve(spelled: string): ReadableModule | undefined {
    const dots = /^\.*/.exec(spelled)?.[0].length ?? 0;
    if (dots === 0) return findInstalled(() => this.#searchPath, spelled);
    return moduleAt(path.join(this.file, "../".repeat(dots), ...spelled.slice(dots).split(".")), this.#searchPath);
  }
}

function findInstalled(searchPath: () => readonly string[], dotted: string): InstalledModule | undefined {
  const folders = isStandardModule(dotted) ? [] : searchPath();
  for (const folder of folders) {
    const module = moduleAt(path.join(folder, ...dotted.split(".")), folders);
    if (module) return module;
  }
  return undefined;
}

function moduleAt(stem: string, searchPath: readonly string[]): InstalledModule | undefined {
  for (const file of [path.join(stem, "__init__.py"), `${stem}.py`]) {
    try {
      const modified = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
      if (modified === undefined) continue;
      const known = kept.get(file);
      if (known?.modified === modified) return known;
      if (kept.size >= MOST_KEPT) kept.clear();
      const module = new InstalledModule(file, modified, searchPath);
      kept.set(file, module);
      return module;
    } catch {
      // What cannot be read is treated like what is not installed.
    }
  }
  return undefined;
}

/** Only the interpreter knows its folders. It is asked outside the project, so that it imports nothing from there. */
function searchPathOf(snapshot: Snapshot): string[] {
  // A confined workspace has a file system of its own. It may neither run its interpreter nor read outside its root.
  if (snapshot.disk.fs !== fs) return [];
  const interpreter = interpreterOf(snapshot) ?? (process.platform === "win32" ? "python" : "python3");
  const known = searchPaths.get(interpreter);
  if (known) return known;
  const program = "import sys; print(*sys.path[1:], sep=chr(10))";
  const { stdout } = spawnSync(interpreter, ["-B", "-c", program], {
    cwd: os.tmpdir(),
    encoding: "utf8",
    timeout: 20_000,
  });
  const folders = (stdout ?? "").split(/\r?\n/).filter((folder) => path.isAbsolute(folder));
  searchPaths.set(interpreter, folders);
  return folders;
}
