// Which tools a workspace uses, and which files each of them loads: the data in frameworks/, and the conventions of
// mortise.config.json, matched with the files.

import { matchEntryPoints } from "../../../model/entry-points.js";
import type { Config } from "../../../workspace/config.js";
import { isRecord } from "../../../workspace/jsonc.js";
import { baseName, CONFIG_FILE, isWithin, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Context } from "../../api/language.js";
import { type Framework, isListed } from "../frameworks/framework.js";
import { FRAMEWORKS, frameworksOf } from "../frameworks/known.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { leavesOf } from "../projects/workspace-packages.js";
import { SOURCE_EXTENSIONS } from "../syntax/file-types.js";
import { type Loading, ToolInUse } from "./tool-in-use.js";

const BY_CONFIG = new Map(
  FRAMEWORKS.flatMap((framework) =>
    framework.configs.flatMap((name) =>
      ["", ...SOURCE_EXTENSIONS].map((ending) => [name + ending, framework] as const),
    ),
  ),
);

const BY_FOLDER = FRAMEWORKS.flatMap((framework) =>
  framework.configs.filter((name) => name.endsWith("/")).map((name) => [name.slice(0, -1), framework] as const),
);

type Convention = Config["conventions"][number];

/** The same object in every snapshot, so that rules can be compared across a step. */
const declared = new WeakMap<Convention, Framework>();

function frameworkOf(convention: Convention): Framework {
  const { name = `A convention in ${CONFIG_FILE}`, files, exports, methods } = convention;
  const loads = [{ role: "one of its files", files, goesByName: true, exports, methods }];
  const framework = declared.get(convention) ?? { name, docs: "", dependencies: [], configs: [], loads };
  declared.set(convention, framework);
  return framework;
}

/** A convention of the user's own. Its globs have extensions, and start from the root. */
class DeclaredTool extends ToolInUse {
  override matches(globs: readonly string[], file: string): boolean {
    const patterns = globs.map((glob) => glob.replaceAll("\\", "/").replace(/(?<=^!?)\.\/|\/$/g, ""));
    return matchEntryPoints([file], patterns).length > 0;
  }
}

export class LoadedFiles {
  readonly tools: ToolInUse[] = [];
  readonly #layout: ProjectLayout;
  readonly #files: readonly string[];
  readonly #explaining = new Map<ToolInUse, boolean>();
  readonly #loadings = new Map<string, Loading[]>();

  constructor(snapshot: Snapshot, layout: ProjectLayout, conventions: readonly Convention[]) {
    this.#layout = layout;
    this.#files = snapshot.files();
    const add = (framework: Framework, folder: string): void => {
      if (!this.tools.some((tool) => tool.framework === framework && tool.folder === folder))
        this.tools.push(new ToolInUse(snapshot, layout, framework, folder));
    };
    const declaredAnywhere = frameworksOf(
      new Set(layout.packages.flatMap(({ dependencies }) => [...dependencies.keys()])),
    );
    for (const { dependencies, directory, manifest } of layout.packages) {
      // A library that names a framework as its peer is used by applications, and is not one.
      const peers = isRecord(manifest.peerDependencies) ? manifest.peerDependencies : {};
      for (const framework of frameworksOf([...dependencies.keys()].filter((name) => !(name in peers))))
        add(framework, directory);
      // In a monorepo, only the root may depend on what a package runs.
      const programs = leavesOf(manifest.scripts).map((script) => script.split(" ")[0] ?? "");
      for (const framework of declaredAnywhere)
        if (framework.isComplete && programs.some((name) => isListed(name, framework.commands)))
          add(framework, directory);
      for (const [folder, framework] of BY_FOLDER)
        if (snapshot.isDirectory(joinPaths(directory, folder))) add(framework, directory);
    }
    for (const file of snapshot.files()) {
      const framework = BY_CONFIG.get(baseName(file));
      if (framework) add(framework, parentOf(file));
    }
    this.tools.push(...conventions.map((each) => new DeclaredTool(snapshot, layout, frameworkOf(each), "")));
  }

  /** How tools load a file by its place, or through their configs. It need not exist. */
  of(file: string): Loading[] {
    let loadings = this.#loadings.get(file);
    if (!loadings) {
      loadings = this.tools.flatMap((tool) =>
        this.#reaches(tool, file) ? tool.loadingsOf(file) : (tool.namedFiles().get(file) ?? []),
      );
      this.#loadings.set(file, loadings);
    }
    return loadings;
  }

  /** Those that are certain. Without tests, stories and mocks, on which nothing depends. */
  needed(file: string): Loading[] {
    return this.of(file).filter(({ rule }) => !rule.isCollected && !rule.isUsual);
  }

  /** Whether a file belongs to an application whose framework is known to load only what `of` says. */
  isAccountedFor(file: string): boolean {
    return this.toolsFor(file).some((tool) => this.explains(tool));
  }

  /** Whether all that a tool loads is known, and some of it is where it was expected. */
  explains(tool: ToolInUse): boolean {
    const loadsAny = (): boolean => this.#files.some((file) => tool.loadingsOf(file).length > 0);
    const answer = this.#explaining.get(tool) ?? (tool.isComplete && loadsAny());
    this.#explaining.set(tool, answer);
    return answer;
  }

  /** The tools that have a say about a file. */
  toolsFor(file: string): ToolInUse[] {
    return this.tools.filter((tool) => this.#reaches(tool, file));
  }

  autoImported(file: string): "module" | "component" | undefined {
    for (const tool of this.toolsFor(file)) {
      const { autoImports } = tool.framework;
      if (!autoImports) continue;
      if (tool.matches(autoImports.modules, file)) return "module";
      if (tool.matches(autoImports.components, file)) return "component";
    }
    return undefined;
  }

  /** A package inside the tool's folder has tools of its own, unless it lies where this one looks for layers. */
  #reaches(tool: ToolInUse, file: string): boolean {
    if (!isWithin(file, tool.folder)) return false;
    const home = this.#layout.packageOf(file)?.directory ?? "";
    return (
      tool instanceof DeclaredTool || isWithin(tool.folder, home) || isWithin(home, joinPaths(tool.folder, "layers"))
    );
  }
}

const known = new WeakMap<Snapshot, LoadedFiles>();

export function loadedFilesIn(context: Pick<Context, "workspace" | "snapshot">): LoadedFiles {
  const { snapshot, workspace } = context;
  const loaded = known.get(snapshot) ?? new LoadedFiles(snapshot, layoutOf(context), workspace.config.conventions);
  known.set(snapshot, loaded);
  return loaded;
}

/** As in "Next.js loads app/page.tsx as a page". */
export function describeLoading(file: string, { tool, rule, naming }: Loading): string {
  return `${tool.framework.name} loads ${file} as ${rule.role}${naming ? `, through ${naming.path}` : ""}`;
}
