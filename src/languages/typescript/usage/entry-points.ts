import { matchEntryPoints } from "../../../model/entry-points.js";
import { joinPaths, rebase } from "../../../workspace/paths.js";
import type { Context } from "../../language.js";
import { isDeclarationFile } from "../file-types.js";
import { translate } from "../imports/routes.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { stringsIn } from "../projects/tsconfig.js";
import { leavesOf, type WorkspacePackage } from "../projects/workspace-packages.js";
import { sourcesNamedIn } from "./path-mentions.js";

const ENTRY_FIELDS = ["main", "module", "types", "typings", "source", "browser", "react-native", "bin", "exports"];

/** Test runners, bundlers and linters find these by name. */
const FOUND_BY_TOOLS =
  /(^|\/)(tests?|specs?|e2e|cypress|__(tests|mocks|fixtures)__|fixtures|migrations|seed(er)?s|\.[\w-]+)\/|[.-](test|spec|test-d|bench|e2e|cy|stories|story|config|conf|setup|workspace)(\.\w+)?\.\w+$|(^|\/)(\.\w+rc|(gulp|grunt|knex|danger)file|setupTests|test)\.\w+$/i;
const USUAL_ENTRY = /^((src|source|lib)\/)?(index|main|cli|app|server)\.\w+$|^bin\//;

const FILE_ROUTERS =
  /^(next|nuxt|astro|gatsby|expo-router|vercel|nitropack|@(sveltejs\/kit|remix-run\/|react-router\/dev|solidjs\/start|tanstack\/.*(router|start)|oclif\/core))/;
const FOUND_BY_ROUTER =
  /^(src\/)?((pages|app|routes|api|server|layouts|plugins|middleware|composables|utils|params|commands|content)\/|(middleware|proxy|instrumentation|hooks|service-worker|gatsby-\w+|mdx-components)\.)/;

export interface EntryPoints {
  /** They run, and all that they export is used. */
  files: Set<string>;
  /** Those of them that start a program or are a library's face, unlike tests and configs. */
  mains: Set<string>;
  /** The packages that declare an entry whose source was not found, with that entry. */
  untraced: Map<WorkspacePackage, string>;
}

/** What is given takes the place of guesses from usual names. What manifests declare, tests and configs always count. */
export function findEntryPoints(context: Context, given: readonly string[]): EntryPoints {
  const layout = layoutOf(context);
  const mains = new Set(matchEntryPoints(layout.sources, given));
  const files = new Set<string>();
  const untraced = new Map<WorkspacePackage, string>();
  const routed = new Set<WorkspacePackage | undefined>();
  for (const each of layout.packages) {
    for (const { written, sources } of declaredEntriesOf(layout, each)) {
      for (const source of sources) mains.add(source);
      if (sources.length === 0 && each.untraced.length > 0 && given.length === 0) untraced.set(each, written);
    }
    const scripts = leavesOf(each.manifest.scripts).join("\n");
    for (const { target } of sourcesNamedIn(context, joinPaths(each.directory, "package.json"), scripts, 0))
      files.add(target);
    if ([...each.dependencies.keys()].some((name) => FILE_ROUTERS.test(name))) routed.add(each);
  }
  for (const file of layout.sources) {
    const home = layout.packageOf(file);
    const inPackage = rebase(file, home?.directory ?? "", "");
    if (FOUND_BY_TOOLS.test(inPackage) || isDeclarationFile(file)) files.add(file);
    else if (
      (given.length === 0 && USUAL_ENTRY.test(inPackage)) ||
      (routed.has(home) && FOUND_BY_ROUTER.test(inPackage))
    )
      mains.add(file);
  }
  return { files: new Set([...mains, ...files]), mains, untraced };
}

/** Each file or pattern that a package.json offers to its users, with the sources behind it. */
export function declaredEntriesOf(
  layout: ProjectLayout,
  { manifest, directory }: WorkspacePackage,
): { written: string; sources: string[] }[] {
  const entries = [...new Set(ENTRY_FIELDS.flatMap((field) => leavesOf(manifest[field])))];
  return entries
    .filter((written) => !/\.(json|css|wasm|md)$/.test(written))
    .map((written) => {
      const entry = joinPaths(directory, written);
      if (!entry.includes("*")) {
        const source = layout.tracer.traceFile(directory, entry);
        return { written, sources: [...new Set([entry, ...stringsIn(source)])].filter((file) => layout.ownerOf(file)) };
      }
      const stem = layout.tracer.tracePattern(directory, entry) ?? entry;
      const fits = (file: string): boolean =>
        [file, file.replace(/\.\w+$/, "")].some((spelling) => translate(spelling, stem, "*") !== undefined);
      return { written, sources: layout.sources.filter(fits) };
    });
}
