// Signs that a dependency of which nothing is known may load a package's files by their place.

import { isTestPath } from "../../../model/test-conventions.js";
import { isRecord } from "../../../workspace/jsonc.js";
import { baseName, isWithin, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { isListed } from "../frameworks/framework.js";
import { FRAMEWORKS } from "../frameworks/known.js";
import { isPlain, PLAIN_COMMAND } from "../frameworks/plain-tools.js";
import { packageNameIn } from "../projects/dependencies.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";
import { isDeclarationFile } from "../syntax/file-types.js";
import { isScriptConfig, isUsualEntry } from "./conventions.js";
import { declaredEntriesOf } from "./declared-entries.js";
import { type InstalledCode, installedCodeOf, pathWordsIn } from "./installed-code.js";
import { loadedFilesIn } from "./loaded-files.js";
import { optionsOf } from "./plugin-options.js";

const STARTS_APPLICATION = /^(dev|develop|start|serve|build|deploy)$/;
const CHORE_SCRIPT = /^(pre|post)?(release|publish|version|changelog|commit|lint|format|fmt|clean)\b/;
const BUNDLER_CONFIG = /^(vite|webpack|rollup|rspack|rsbuild|next|svelte|astro|app)\.config\./;
const NAMES_ALL_SOURCES = /(?<![\w-])src\/?(?=["'`\s,*]|$)|["']\.\/?["']/;
const LAUNCHER = /^(\w+=\S*|-.*|npx|bunx|cross-env|env|env-cmd|dotenv|exec|dlx)$/;

export interface UnknownLoader {
  name: string;
  /** How the package shows that it runs it. Undefined where it only depends on it. */
  sign: string | undefined;
  /** The sign shows that it runs the application, unlike a linter or a generator. */
  runsIt: boolean;
  /** The package declares no entry, and no known framework runs it. */
  isOpen: boolean;
}

/** The likeliest dependency to load a file that nothing imports. */
export function unknownLoaderOf(context: Context, file: string): UnknownLoader | undefined {
  const layout = layoutOf(context);
  const home = layout.packageOf(file);
  if (!home || isDeclarationFile(file) || isTestPath(file) || isUsualEntry(layout, file)) return undefined;
  const { suspects, declaresEntry } = factsOf(context, layout, home);
  const isOpen = !declaresEntry && !loadedFilesIn(context).isAccountedFor(file);
  const suspect = suspects.find((each) => (isOpen || each.sign) && mayFind(context, home, each, file));
  return suspect && { name: suspect.name, sign: suspect.sign, runsIt: suspect.runsIt, isOpen };
}

interface Suspect extends Omit<UnknownLoader, "isOpen"> {
  /** The text by which the package may tell it where to look. Undefined where it may look anywhere. */
  settings: string | undefined;
  /** The folders that it is always run on, as in `vuepress build docs`. */
  folders?: string[] | undefined;
}

interface PackageFacts {
  /** The likeliest come first. */
  suspects: Suspect[];
  declaresEntry: boolean;
}

/** To find a file by its place, a tool's code or its settings must spell some part of that place. */
function mayFind(context: Context, home: WorkspacePackage, suspect: Suspect, file: string): boolean {
  const { workspace, snapshot } = context;
  const { name, sign, folders } = suspect;
  if (folders && !folders.some((folder) => isWithin(file, folder))) return false;
  const codeOf = (dependency: string): InstalledCode | undefined =>
    installedCodeOf(workspace.root, home.directory, dependency);
  const code = home.dependencies.has(name)
    ? codeOf(name)
    : [...home.dependencies.keys()].map(codeOf).find((each) => each?.provides(name));
  if (!code || suspect.settings === undefined) return true;
  if (sign === undefined && (code.isForBrowsers || !code.mayReadFiles())) return false;
  // The program may hand it any folder, from anywhere.
  const isUser = (path: string): boolean =>
    !isScriptConfig(path) && !isTestPath(path) && importsPackage(snapshot.tryDocument(path)?.text ?? "", name);
  if (layoutOf(context).sources.some(isUser)) return true;
  const { settings } = suspect;
  const words = rebase(file, home.directory, "")
    .replace(/^src\/|(\/index)?\.\w+$/g, "")
    .split(/[/.]/);
  const given = new Set([...pathWordsIn(settings), ...settings.split(/[\s=:,/]+/)]);
  return NAMES_ALL_SOURCES.test(settings) || words.some((word) => given.has(word)) || code.maySpell(words);
}

const known = new WeakMap<Context["snapshot"], Map<WorkspacePackage, PackageFacts>>();

function importsPackage(text: string, name: string): boolean {
  return ["'", '"'].some((quote) => text.includes(quote + name + quote) || text.includes(`${quote}${name}/`));
}

function factsOf(context: Context, layout: ProjectLayout, home: WorkspacePackage): PackageFacts {
  const byPackage = known.get(context.snapshot) ?? new Map<WorkspacePackage, PackageFacts>();
  known.set(context.snapshot, byPackage);
  const facts = byPackage.get(home) ?? {
    suspects: suspectsIn(context, layout, home),
    declaresEntry: declaredEntriesOf(layout, home).some(({ sources }) => sources.length > 0),
  };
  byPackage.set(home, facts);
  return facts;
}

function suspectsIn(context: Context, layout: ProjectLayout, home: WorkspacePackage): Suspect[] {
  const { snapshot } = context;
  const loaded = loadedFilesIn(context);
  // A framework that finds none of its files is laid out in some way that is not known.
  const understood = FRAMEWORKS.filter((framework) =>
    framework.isComplete
      ? loaded.tools.some((tool) => tool.framework === framework && loaded.explains(tool))
      : framework.isAuxiliary || framework.loads.some(({ isCollected }) => isCollected),
  );
  const isUnknownProgram = (name: string): boolean =>
    !isPlain(name) && !PLAIN_COMMAND.test(name) && !understood.some(({ commands }) => isListed(name, commands));
  const scripts = Object.entries(isRecord(home.manifest.scripts) ? home.manifest.scripts : {});
  const starter = programsIn(scripts.filter(([key]) => STARTS_APPLICATION.test(key))).find(isUnknownProgram);
  if (starter !== undefined) return [{ name: starter, sign: "a script runs", runsIt: true, settings: undefined }];

  const unknown = [...home.dependencies.keys()].filter(
    (name) =>
      !isPlain(name) &&
      !layout.packages.some((each) => each.name === name) &&
      !understood.some(({ dependencies }) => isListed(name, dependencies)),
  );
  const beside = unknown.length === 0 ? [] : snapshot.files().filter((file) => parentOf(file) === home.directory);
  const textOf = (file: string): string => snapshot.tryDocument(file)?.text ?? "";
  const commands = scripts.flatMap(([, command]) => leavesOf(command));
  const settingsOf = (name: string, config: string | undefined): string =>
    [
      config === "package.json" ? JSON.stringify(home.manifest) : config && textOf(joinPaths(home.directory, config)),
      ...commands.filter((command) => command.includes(name)),
    ].join("\n");
  const runsIt = !layout.sources.some((file) => layout.packageOf(file) === home && isUsualEntry(layout, file));

  // A bundler's plugin may add routes, or imports that no file spells.
  const plugins = beside
    .filter((file) => BUNDLER_CONFIG.test(baseName(file)))
    .flatMap((config) => {
      const specifiers = [...textOf(config).matchAll(/(?:\bfrom\s*|\brequire\()["']([^"']+)/g)];
      return specifiers
        .map(([, each = ""]) => packageNameIn(each))
        .filter((name) => unknown.includes(name))
        .map((name) => {
          const options = optionsOf(context, config, name);
          const settings =
            options === undefined ? undefined : `${options}\n${settingsOf(name, configOf(name, home, beside))}`;
          return { name, sign: `${baseName(config)} uses`, runsIt: true, settings };
        });
    });
  const configured = unknown.flatMap((name) => {
    const config = configOf(name, home, beside);
    return config ? { name, sign: `${config} configures`, runsIt, settings: settingsOf(name, config) } : [];
  });
  const foldersOf = (name: string): string[] | undefined => {
    const given = commands
      .filter((command) => command.includes(name))
      .map((command) => /^[\w@/-]+( [a-z]+)? ([\w/-]+)$/.exec(command)?.[2])
      .map((word) => (word === undefined ? "" : joinPaths(home.directory, word)));
    return given.every((folder) => folder !== "" && snapshot.filesIn(folder).length > 0) ? given : undefined;
  };
  const programs = programsIn(scripts.filter(([key]) => !CHORE_SCRIPT.test(key)))
    .filter(isUnknownProgram)
    .map((name) => ({
      name,
      sign: "a script runs",
      runsIt,
      settings: settingsOf(name, undefined),
      folders: foldersOf(name),
    }));
  const others = unknown.map((name) => ({ name, sign: undefined, runsIt: false, settings: "" }));
  return [...plugins, ...configured, ...programs, ...others];
}

/** A file or a key of package.json that is named after a dependency, as `gatsby-config.js` and `oclif` are. */
function configOf(dependency: string, { manifest }: WorkspacePackage, beside: readonly string[]): string | undefined {
  const words = dependency.split(/[@/]/).filter((word) => !/^(|core|cli|config|client|app|types|server)$/.test(word));
  const isNamedAfter = (name: string): boolean => words.includes(name.replace(/^\.|(rc|[.-]config)?\.\w+$|rc$/g, ""));
  return words.some((word) => word in manifest) ? "package.json" : beside.map(baseName).find(isNamedAfter);
}

function programsIn(scripts: readonly [name: string, command: unknown][]): string[] {
  return scripts
    .flatMap(([, command]) => leavesOf(command))
    .flatMap((script) => script.replace(/"[^"]*"|'[^']*'/g, "").split(/[;&|]+/))
    .flatMap((command) => command.split(/\s+/).find((word) => word !== "" && !LAUNCHER.test(word)) ?? [])
    .filter((name) => /^[\w@][\w@/-]*$/.test(name));
}
