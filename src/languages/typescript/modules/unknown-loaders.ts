// Signs that a dependency of which nothing is known may load a package's files by their place.

import { isTestPath } from "../../../model/test-conventions.js";
import { isRecord } from "../../../workspace/jsonc.js";
import { baseName, parentOf } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { isListed } from "../frameworks/framework.js";
import { FRAMEWORKS } from "../frameworks/known.js";
import { packageNameIn } from "../projects/dependencies.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";
import { isDeclarationFile } from "../syntax/file-types.js";
import { isUsualEntry, PLAIN_TOOLING } from "./conventions.js";
import { declaredEntriesOf } from "./declared-entries.js";
import { loadedFilesIn } from "./loaded-files.js";

/** Libraries and bundlers that load only what an import or their config names. */
const PLAIN_LIBRARY =
  /^(react(-dom)?|preact|vue|svelte|express|koa|hono|zod|lodash(-es)?|axios|rxjs|dotenv|vite|webpack(-cli|-dev-server)?|rollup|postcss|autoprefixer|tailwindcss|sass|nodemon)$|^@(vitejs|rollup|babel|swc|tailwindcss|testing-library|angular|angular-devkit|nestjs|sveltejs|astrojs|next)\//;
/** Tools for commits, releases, scaffolds and schemas, of which the same holds. */
const PLAIN_CHORE =
  /commitlint|stylelint|release-it|semantic-release|changeset|sitemap|^(simple-git-hooks|lefthook|knip|hygen|plop|typedoc|patch-package|is-ci|coveralls|codecov|ncu|npm-check(-updates)?|wait-on|prisma|drizzle-kit|typeorm(-ts-node-\w+)?)$/;
/** Plugins of bundlers that measure, check or pack what is imported. */
const PLAIN_PLUGIN =
  /(plugin|vite|webpack).*-(analyzer|visualizer|compression\d?|checker|inspect|devtools|svgr|tsconfig-paths|dts|mkcert|istanbul|pwa|svg-loader)\b|^unocss$|^@sentry\/.*-plugin$/;
const PLAIN_COMMAND =
  /^(node|bun|deno|npm|pnpm|yarn|tsc|vue-tsc|tsgo|biome|oxlint|knip|turbo|docker(-compose)?|curl|git|cd|cp|mv|rm|mkdir|echo|true|exit|test|sh|bash|cat|chmod|run-[sp]|npm-run-all|concurrently)$/;
const STARTS_APPLICATION = /^(dev|develop|start|serve|build|deploy)$/;
const CHORE_SCRIPT = /^(pre|post)?(release|publish|version|changelog|commit|lint|format|fmt|clean)\b/;
const BUNDLER_CONFIG = /^(vite|webpack|rollup|rspack|rsbuild|next|svelte|astro|app)\.config\./;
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
  const { suspect, declaresEntry } = factsOf(context, layout, home);
  const isOpen = !declaresEntry && !loadedFilesIn(context).isAccountedFor(file);
  return suspect && (isOpen || suspect.sign) ? { ...suspect, isOpen } : undefined;
}

interface PackageFacts {
  suspect: Omit<UnknownLoader, "isOpen"> | undefined;
  declaresEntry: boolean;
}

const known = new WeakMap<Context["snapshot"], Map<WorkspacePackage, PackageFacts>>();

function factsOf(context: Context, layout: ProjectLayout, home: WorkspacePackage): PackageFacts {
  const byPackage = known.get(context.snapshot) ?? new Map<WorkspacePackage, PackageFacts>();
  known.set(context.snapshot, byPackage);
  const facts = byPackage.get(home) ?? {
    suspect: suspectIn(context, layout, home),
    declaresEntry: declaredEntriesOf(layout, home).some(({ sources }) => sources.length > 0),
  };
  byPackage.set(home, facts);
  return facts;
}

function suspectIn(context: Context, layout: ProjectLayout, home: WorkspacePackage): PackageFacts["suspect"] {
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
  if (starter !== undefined) return { name: starter, sign: "a script runs", runsIt: true };

  const unknown = [...home.dependencies.keys()].filter(
    (name) =>
      !isPlain(name) &&
      !layout.packages.some((each) => each.name === name) &&
      !understood.some(({ dependencies }) => isListed(name, dependencies)),
  );
  const beside = unknown.length === 0 ? [] : snapshot.files().filter((file) => parentOf(file) === home.directory);
  // A bundler's plugin may add routes, or imports that no file spells.
  for (const config of beside.filter((file) => BUNDLER_CONFIG.test(baseName(file)))) {
    const specifiers = (snapshot.tryDocument(config)?.text ?? "").matchAll(/(?:\bfrom\s*|\brequire\()["']([^"']+)/g);
    const name = [...specifiers].map(([, each = ""]) => packageNameIn(each)).find((each) => unknown.includes(each));
    if (name !== undefined) return { name, sign: `${baseName(config)} uses`, runsIt: true };
  }
  const runsIt = !layout.sources.some((file) => layout.packageOf(file) === home && isUsualEntry(layout, file));
  for (const name of unknown) {
    const config = configOf(name, home, beside);
    if (config !== undefined) return { name, sign: `${config} configures`, runsIt };
  }
  const program = programsIn(scripts.filter(([key]) => !CHORE_SCRIPT.test(key))).find(isUnknownProgram);
  if (program !== undefined) return { name: program, sign: "a script runs", runsIt };
  return unknown[0] === undefined ? undefined : { name: unknown[0], sign: undefined, runsIt: false };
}

/** A file or a key of package.json that is named after a dependency, as `gatsby-config.js` and `oclif` are. */
function configOf(dependency: string, { manifest }: WorkspacePackage, beside: readonly string[]): string | undefined {
  const words = dependency.split(/[@/]/).filter((word) => !/^(|core|cli|config|client|app|types|server)$/.test(word));
  const isNamedAfter = (name: string): boolean => words.includes(name.replace(/^\.|(rc|[.-]config)?\.\w+$|rc$/g, ""));
  return words.some((word) => word in manifest) ? "package.json" : beside.map(baseName).find(isNamedAfter);
}

function isPlain(name: string): boolean {
  return [PLAIN_TOOLING, PLAIN_LIBRARY, PLAIN_CHORE, PLAIN_PLUGIN].some((each) => each.test(name));
}

function programsIn(scripts: readonly [name: string, command: unknown][]): string[] {
  return scripts
    .flatMap(([, command]) => leavesOf(command))
    .flatMap((script) => script.replace(/"[^"]*"|'[^']*'/g, "").split(/[;&|]+/))
    .flatMap((command) => command.split(/\s+/).find((word) => word !== "" && !LAUNCHER.test(word)) ?? [])
    .filter((name) => /^[\w@][\w@/-]*$/.test(name));
}
