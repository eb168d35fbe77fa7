import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { baseName, isWithin, joinPaths } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { importRootsOf, readToml, stringsAt } from "../modules/roots.js";
import { EXTENSIONS } from "./sources.js";

const INTERPRETER = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";

/** The project's virtual environment, else the active one. Without either the server takes the Python on PATH. */
export function interpreterOf({ root, disk }: Snapshot): string | undefined {
  return [".venv", "venv", "env", process.env.VIRTUAL_ENV]
    .flatMap((environment) => (environment ? [path.resolve(root, environment, INTERPRETER)] : []))
    .find((interpreter) => disk.fs.existsSync(interpreter));
}

/**
 * What a running server would not notice coming or going: installed packages, ignored modules, and sources outside
 * the folders that its config includes.
 */
export function unwatchedStateOf(snapshot: Snapshot): string {
  const watched = includedFoldersOf(snapshot);
  const isSource = (file: string): boolean => EXTENSIONS.some((extension) => file.endsWith(extension));
  return [
    ...installedPackagesOf(snapshot),
    ...extraRootsOf(snapshot),
    ...snapshot.unlisted().filter((entry) => /^(?!__pycache__)\w+(\.pyi?)?$/.test(baseName(entry))),
    ...snapshot.files().filter((file) => isSource(file) && !watched.some((folder) => isWithin(file, folder))),
  ].join("\n");
}

/**
 * The import roots that the server would not find by itself. It has one list for all files, so it gets no root that
 * offers the same name as another, as two projects' `tests` do.
 */
export function extraRootsOf(snapshot: Snapshot): string[] {
  const roots = importRootsOf(snapshot).filter(
    (root) => root !== "" && !root.startsWith("..") && snapshot.isDirectory(root),
  );
  const namesIn = (root: string): Set<string> =>
    new Set(
      snapshot
        .filesIn(root)
        .flatMap(
          (file) =>
            /^(?!setup|conftest|manage|noxfile)(\w+)(\/__init__)?\.py$/.exec(file.slice(root.length + 1))?.[1] ?? [],
        ),
    );
  const offered = roots.map(namesIn);
  return roots.filter(
    (_, index) => !offered.some((names, at) => at !== index && [...names].some((name) => offered[index]?.has(name))),
  );
}

function installedPackagesOf(snapshot: Snapshot): string[] {
  const interpreter = interpreterOf(snapshot);
  if (!interpreter) return [];
  const { fs } = snapshot.disk;
  const entriesOf = (folder: string): string[] => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);
  const library = path.join(interpreter, "../..", process.platform === "win32" ? "Lib" : "lib");
  const versions = entriesOf(library).filter((name) => name.startsWith("py"));
  const installed = ["", ...versions].flatMap((version) => entriesOf(path.join(library, version, "site-packages")));
  return [interpreter, ...installed.filter((name) => name !== "__pycache__")];
}

/** Whether the project has a config for the checker, and so holds itself to its verdicts. */
export function usesPyright(snapshot: Snapshot): boolean {
  return (
    snapshot.isFile("pyrightconfig.json") ||
    /^\[tool\.(based)?pyright\b/m.test(snapshot.tryDocument("pyproject.toml")?.text ?? "")
  );
}

function includedFoldersOf(snapshot: Snapshot): string[] {
  const json = snapshot.tryDocument("pyrightconfig.json")?.text;
  const { tool } = readToml(snapshot.tryDocument("pyproject.toml")?.text ?? "");
  const settingOf = (key: string): string[] =>
    json === undefined
      ? ["basedpyright", "pyright"].flatMap((section) => stringsAt(tool, [section, key]))
      : stringsAt(parseJsonc(json), [key]);
  const patterns = settingOf("include");
  if (patterns.length === 0) return settingOf("extends").length > 0 ? [] : [""];
  return patterns.map((pattern) => joinPaths("", pattern.replace(/[^/]*[*?].*/, "")));
}
