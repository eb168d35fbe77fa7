// Signs that some tool finds a file by its place or name. They raise doubt, and prove nothing. What is known of
// particular tools is in loaded-files.ts.

import { isBuiltin } from "node:module";
import { baseName, parentOf, rebase } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { virtualCodeIn } from "../components/virtual-files.js";
import { PLAIN_TOOLING } from "../frameworks/plain-tools.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";
import { loadedFilesIn } from "./loaded-files.js";

/** Runners collect these by a suffix or a folder, whatever else they are called and whatever they export. */
const COLLECTED_BY_SUFFIX = /[.-](test|spec|test-d|bench|e2e|cy|stories|story)(\.\w+)?\.\w+$|(^|\/)test\.\w+$/i;
const IN_TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|cypress|__(tests|mocks|fixtures)__|fixtures)\//i;
/** Tools look for these under a fixed name, or read the whole folder. */
const FOUND_BY_TOOLS =
  /(^|\/)(migrations|seed(er)?s|\.[\w-]+)\/|[.-](config|conf|setup|workspace)(\.\w+)?\.\w+$|(^|\/)(\.\w+rc|(gulp|grunt|knex|danger)file|setupTests)\.\w+$/i;
const SCRIPT_CONFIG = /[.-](config|conf|workspace)(\.\w+)?\.\w+$|(^|\/)(\.\w+rc|(webpack|rollup|vite)\.[\w.]+)\.\w+$/;
const USUAL_ENTRY = /^((src|source|lib)\/)?(index|main|cli|app|server)\.\w+$|^bin\//i;

/** `+page`, `[id]` and `(group)`: nobody spells a path so unless a router reads it. */
const ROUTE_SYNTAX = /(^|\/)(\+\w|[^/]*\[.+\]|\(.+\)\/)/;
const ROUTE_FOLDER = /(^|\/)(routes|pages|api|functions|edge-functions)\//;
/** Hosts of functions read these at the top of any project, with no config. */
const HOST_FOLDER = /^(api|functions|netlify|supabase)\//;
const HANDLER_EXPORT =
  /\bexport\s+(default\b|(async\s+)?(const|function)\s+(GET|POST|PUT|PATCH|DELETE|handler|loader|action|onRequest\w*)\b)|\bexports\.handler\b/;

/**
 * - `collected`: a test or story.
 * - `tool`: a config, migration or the like.
 * - `router`: it lies where a framework looks for routes and hooks, though ordinary modules lie there too.
 * - `script`: a script of its package hands its folder to some program.
 */
export type Convention = "collected" | "tool" | "router" | "script";

export function conventionOf(context: Context, file: string, text = ""): Convention | undefined {
  const layout = layoutOf(context);
  const loaded = loadedFilesIn(context);
  const path = pathInPackage(layout, file);
  // A route may be called "test", and a test may lie among the routes.
  const isKnown = loaded.needed(file).length > 0;
  if (COLLECTED_BY_SUFFIX.test(path) || (IN_TEST_FOLDER.test(path) && !isKnown)) return "collected";
  if (FOUND_BY_TOOLS.test(path) || SCRIPT_CONFIG.test(path)) return "tool";
  if (isKnown) return undefined;
  const [loading] = loaded.of(file);
  if (loading) return loading.rule.isUsual ? "router" : "collected";
  const mayBeRouted = !loaded.isAccountedFor(file) || HOST_FOLDER.test(path);
  const looksRouted = ROUTE_SYNTAX.test(path) || (ROUTE_FOLDER.test(path) && HANDLER_EXPORT.test(text));
  // Automatic imports are read as imports, unless a config names components in its own way.
  const isFoundByName =
    loaded.autoImported(file) === "component" && !virtualCodeIn(context.snapshot, file)?.automaticName;
  if ((mayBeRouted && looksRouted) || isFoundByName) return "router";
  return foldersInScripts(layout.packageOf(file)).some((folder) => path.startsWith(folder)) ? "script" : undefined;
}

const scriptFolders = new WeakMap<WorkspacePackage, string[]>();

/** A top folder such as `src` is given to compilers and linters, and is no sign of anything. */
function foldersInScripts(home: WorkspacePackage | undefined): string[] {
  if (!home) return [];
  const folders =
    scriptFolders.get(home) ??
    leavesOf(home.manifest.scripts)
      .flatMap((script) => script.split(/[;&|]+/))
      .map((command) => command.trim().split(/[\s="']+/))
      .filter(([program = ""]) => !PLAIN_TOOLING.test(program) && !/^(cd|cp|mv|rm|mkdir|git|tsc|biome)$/.test(program))
      .flatMap((words) => words.flatMap((word) => /^(?:\.\/)?([\w-]+(?:\/[\w-]+)+)\/?$/.exec(word)?.[1] ?? []))
      .map((folder) => `${folder}/`);
  scriptFolders.set(home, folders);
  return folders;
}

/** The suffix, such as "test", for which a runner collects a file wherever it lies. */
export function collectedSuffixOf(file: string): string | undefined {
  return COLLECTED_BY_SUFFIX.exec(baseName(file))?.[1]?.replace("spec", "test");
}

/** Whether a source is named as the config of a tool is. */
export function isScriptConfig(file: string): boolean {
  return SCRIPT_CONFIG.test(file) || /(^|\/)\.storybook\/main\./.test(file);
}

/** Why a tool would take up a new file at this path: it runs all of the folder, or puts the file in a package's place. */
export function whyTakenUp(context: Context, file: string): string | undefined {
  const layout = layoutOf(context);
  const mocked = /^(?:src\/)?__mocks__\/(.+)\.\w+$/.exec(pathInPackage(layout, file))?.[1];
  if (mocked !== undefined && (isBuiltin(mocked) || layout.packageOf(file)?.dependencies.has(mocked)))
    return `a test runner may load it in the place of ${mocked}`;
  const isRunWhole = /(^|\/)(migrations|seed(er)?s)$/.test(parentOf(file));
  const siblings = isRunWhole ? layout.sources.filter((each) => parentOf(each) === parentOf(file)) : [];
  const isListed = siblings.some((each) => /(^|\/)index\.\w+$/.test(each));
  return siblings.some((each) => /^\d/.test(baseName(each))) && !isListed
    ? "a tool may run each file in its folder"
    : undefined;
}

/** As `vite.config.ts`, in a package that has Vite. Its tool loads it, whatever else imports it. */
export function isConfigOfTool(layout: ProjectLayout, file: string): boolean {
  const tool = /^(?:\.(\w+)rc|(\w+)(?:[.-]\w+)?\.(?:config|conf|workspace))\.\w+$/.exec(pathInPackage(layout, file));
  const name = tool?.[1] ?? tool?.[2];
  if (name === undefined) return false;
  const isTool = new RegExp(`^@?${name}(css|js)?($|[/-])`);
  return [file, "package.json"].some((each) =>
    [...(layout.packageOf(each)?.dependencies.keys() ?? [])].some((dependency) => isTool.test(dependency)),
  );
}

export function isUsualEntry(layout: ProjectLayout, file: string): boolean {
  return USUAL_ENTRY.test(pathInPackage(layout, file));
}

function pathInPackage(layout: ProjectLayout, file: string): string {
  return rebase(file, layout.packageOf(file)?.directory ?? "", "");
}
