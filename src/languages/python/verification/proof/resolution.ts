// Mortise resolves imports by itself, and the checker may search other folders, or in another order. These are the
// cases in which the two cannot differ.

import { baseName, joinPaths } from "../../../../workspace/paths.js";
import type { Snapshot } from "../../../../workspace/snapshot.js";
import { stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import { isStandardModule } from "../../modules/standard-library.js";
import { extraRootsOf } from "../../projects/environment.js";
import type { Project, SourceFile } from "../../projects/project.js";

/** The lines of settings under which every file is checked alike. One that is not included is checked all the same. */
const ALIKE_FOR_ALL_FILES =
  /^\s*(\[tool\.pyright\]|(python(Version|Platform)|include)\s*=\s*("[^"]*"|\[[^\]]*\])|typeCheckingMode\s*=\s*"(basic|standard)")?\s*(#.*)?$/;

/**
 * Whether the checker can find no other module of the workspace for an import. Where one end of it `hasMoved`, the
 * checker must also be sure to find this one.
 */
export function isResolvedForCertain(file: SourceFile, entry: PythonImport, hasMoved: boolean): boolean {
  const { project } = file;
  if (entry.module.startsWith(".")) return true;
  const module = file.moduleOf(entry);
  if (isStandardModule(entry.module)) return !module;
  const spelled = entry.module.replaceAll(".", "/");
  const endings = entry.from === undefined ? [spelled] : [spelled, joinPaths(spelled, entry.imported)];
  const hasNamesake = endings.some((ending) =>
    stemsEndingIn(project, ending).some((stem) => !module || stem !== module.stem + ending.slice(spelled.length)),
  );
  if (hasNamesake || !hasMoved) return !hasNamesake;
  if (!module) return !unreadModulesOf(project).has(spelled.split("/")[0] ?? "");
  const roots = project.remember("checker's roots", () => ["", ...extraRootsOf(project.snapshot)]);
  return module.root !== undefined && roots.includes(module.root);
}

/** The names of what the checker may import though it is no source here: ignored entries, and compiled modules. */
export function unreadModulesOf(project: Project): ReadonlySet<string> {
  return project.remember("unread modules", () => {
    const { snapshot } = project;
    const entries = [...snapshot.unlisted(), ...snapshot.files().filter((path) => /\.(so|pyd)$/.test(path))];
    return new Set(entries.flatMap((entry) => /^(\w+)($|\.pyi?$|\..*(so|pyd)$)/.exec(baseName(entry))?.[1] ?? []));
  });
}

/** The text of the project's settings for the checker, if a file's name or place may matter to them. */
export function checkerConfigOf(snapshot: Snapshot): string | undefined {
  const toml = snapshot.tryDocument("pyproject.toml")?.text ?? "";
  const sections = toml.split(/^(?=\[)/m).filter((section) => /^\[+\s*tool(\s*\]|.*pyright)|^tool\./m.test(section));
  const json = snapshot.tryDocument("pyrightconfig.json")?.text;
  const lines = sections.flatMap((section) => section.split(/\r?\n/));
  return json ?? (lines.every((line) => ALIKE_FOR_ALL_FILES.test(line)) ? undefined : sections.join(""));
}

function stemsEndingIn(project: Project, ending: string): string[] {
  const byName = project.remember("stems by name", () => {
    const stems = new Map<string, string[]>();
    for (const stem of new Set(project.sources.map(stemOf))) {
      const name = baseName(asImported(stem));
      if (!stems.get(name)?.push(stem)) stems.set(name, [stem]);
    }
    return stems;
  });
  return (byName.get(baseName(ending)) ?? []).filter((stem) => `/${asImported(stem)}`.endsWith(`/${ending}`));
}

/** The folder `shop-stubs` describes the package `shop`. */
function asImported(stem: string): string {
  return stem.replace(/-stubs(?=\/|$)/, "");
}
