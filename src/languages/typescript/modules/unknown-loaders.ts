// Signs that a dependency of which nothing is known may load a package's files by their place.

import { isTestPath } from "../../../model/test-conventions.js";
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
const PLAIN_COMMAND =
  /^(node|bun|deno|npm|pnpm|yarn|tsc|vue-tsc|tsgo|biome|oxlint|knip|turbo|git|cd|cp|mv|rm|mkdir|echo|true|exit|test|sh|bash|cat|chmod|run-[sp]|npm-run-all|concurrently)$/;
const LAUNCHER = /^(\w+=\S*|-.*|npx|bunx|cross-env|env|env-cmd|dotenv|exec|dlx)$/;

export interface UnknownLoader {
  name: string;
  /** How the package shows that it runs it. Undefined where it only depends on it. */
  sign: string | undefined;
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

function suspectIn({ snapshot }: Context, layout: ProjectLayout, home: WorkspacePackage): PackageFacts["suspect"] {
  const program = programsOf(home).find(
    (name) => !isPlain(name) && !PLAIN_COMMAND.test(name) && !FRAMEWORKS.some((each) => isListed(name, each.commands)),
  );
  if (program !== undefined) return { name: program, sign: "a script runs" };
  const unknown = [...home.dependencies.keys()].filter(
    (name) =>
      !isPlain(name) &&
      !layout.packages.some((each) => each.name === name) &&
      !FRAMEWORKS.some((each) => each.isComplete && isListed(name, each.dependencies)) &&
      !FRAMEWORKS.some((each) => each.loads.some((rule) => rule.isCollected) && isListed(name, each.dependencies)),
  );
  const beside = unknown.length === 0 ? [] : snapshot.files().filter((file) => parentOf(file) === home.directory);
  for (const name of unknown) {
    const words = name
      .replace(/^@/, "")
      .split("/")
      .filter((word) => !/^(core|cli|config|client|app)$/.test(word));
    const isNamedAfter = (file: string): boolean =>
      words.includes(baseName(file).replace(/^\.|(rc|[.-]config)?\.\w+$|rc$/g, ""));
    const config = beside.find(isNamedAfter) ?? (words.some((word) => word in home.manifest) && "package.json");
    if (config) return { name, sign: `${baseName(config)} configures` };
  }
  // A bundler's plugin may add routes, or imports that no file spells.
  for (const config of beside.filter((file) => /\.config\.[cm]?[jt]s$/.test(file) && !PLAIN_TOOLING.test(file))) {
    const specifiers = (snapshot.tryDocument(config)?.text ?? "").matchAll(/(?:\bfrom\s*|\brequire\()["']([^"']+)/g);
    const name = [...specifiers].map(([, each = ""]) => packageNameIn(each)).find((each) => unknown.includes(each));
    if (name !== undefined) return { name, sign: `${baseName(config)} uses` };
  }
  return unknown[0] === undefined ? undefined : { name: unknown[0], sign: undefined };
}

function isPlain(name: string): boolean {
  return PLAIN_TOOLING.test(name) || PLAIN_LIBRARY.test(name);
}

/** The programs that a package's scripts start. */
function programsOf({ manifest }: WorkspacePackage): string[] {
  return leavesOf(manifest.scripts)
    .flatMap((script) => script.replace(/"[^"]*"|'[^']*'/g, "").split(/[;&|]+/))
    .flatMap((command) => command.split(/\s+/).find((word) => word !== "" && !LAUNCHER.test(word)) ?? [])
    .filter((name) => /^[\w@][\w@/-]*$/.test(name));
}
