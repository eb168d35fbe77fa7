import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { baseName, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";

export const PROJECT_FILES = /^(pyproject\.toml|setup\.cfg|setup\.py)$/;

/** Where each build tool, test runner and type checker is told about source folders in pyproject.toml. */
const ROOT_SETTINGS = [
  ["setuptools", "package-dir", ""],
  ["setuptools", "packages", "find", "where"],
  ["poetry", "packages", "from"],
  ["hatch", "build", "sources"],
  ["hatch", "build", "targets", "wheel", "sources"],
  ["mypy", "mypy_path"],
  ["pdm", "build", "package-dir"],
  ["maturin", "python-source"],
  ["uv", "build-backend", "module-root"],
  ["pytest", "ini_options", "pythonpath"],
  ["pytest", "pythonpath"],
  ["pyright", "extraPaths"],
  ["basedpyright", "extraPaths"],
];

/** The same in setup.py, setup.cfg and the test runner's files. */
const ROOT_PATTERNS = [
  /package_dir\s*=\s*(?:=|\{\s*(?:""|'')\s*:)\s*["']?([\w./-]+)/,
  /find_(?:namespace_)?packages\(\s*(?:where\s*=\s*)?["']([\w./-]+)/,
  /^(?:where|pythonpath)[ \t]*=([\w./ \t-]*(?:\r?\n[ \t][\w./ \t-]+)*)/m,
];

/** The folders from which absolute imports start: each project's own, its `src`, and those that it configures. */
export function importRootsOf(snapshot: Snapshot): string[] {
  const manifests = snapshot
    .files()
    .filter(
      (path) =>
        PROJECT_FILES.test(baseName(path)) ||
        /^(manage\.py|(pytest|tox)\.ini|pyrightconfig\.json)$/.test(baseName(path)),
    );
  const isPackage = (folder: string): boolean => snapshot.isFile(joinPaths(folder, "__init__.py"));
  const projects = [
    "",
    ...manifests
      .filter((path) => !/\.(ini|json)$/.test(path))
      .map(parentOf)
      .filter((folder) => !isPackage(folder)),
  ];
  const configured = manifests.flatMap((path) =>
    foldersNamedIn(path, snapshot.tryDocument(path)?.text ?? "").map((folder) => joinPaths(parentOf(path), folder)),
  );
  const conventional = projects.map((folder) => joinPaths(folder, "src")).filter((folder) => !isPackage(folder));
  return [...new Set([...projects, ...configured, ...conventional])];
}

function foldersNamedIn(path: string, text: string): string[] {
  if (path.endsWith(".toml")) {
    const tools = readToml(text).tool;
    const wheel = stringsAt(tools, ["hatch", "build", "targets", "wheel", "packages"]).map(parentOf);
    return [...ROOT_SETTINGS.flatMap((keys) => stringsAt(tools, keys)), ...wheel];
  }
  if (path.endsWith(".json")) return stringsAt(parseJsonc(text), ["extraPaths"]);
  return ROOT_PATTERNS.flatMap((setting) => setting.exec(text)?.[1]?.match(/\S+/g) ?? []);
}

/** A manifest that does not parse configures nothing, and the server reports it. */
export function readToml(text: string): Record<string, unknown> {
  try {
    return parseToml(text);
  } catch {
    return {};
  }
}

export function stringsAt(value: unknown, keys: readonly string[]): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => stringsAt(item, keys));
  const [key, ...rest] = keys;
  if (key === undefined) return typeof value === "string" ? [value] : [];
  return typeof value === "object" && value !== null ? stringsAt(Reflect.get(value, key), rest) : [];
}
