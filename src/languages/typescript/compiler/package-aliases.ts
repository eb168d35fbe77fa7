import type { ModuleResolutionEntry } from "typescript/sync";
import { baseName, parentOf } from "../../../workspace/paths.js";
import { sourceOfOutput } from "../projects/built-output.js";
import { declaredAliases } from "../projects/compiler-options.js";
import type { ProjectSpec } from "../projects/layout.js";
import { roughSpecifiers } from "../syntax/rough-specifiers.js";
import { resolutionsOfMovedTypings } from "./moved-typings.js";
import { resolutionsByMode } from "./package-conditions.js";
import type { CompilerView } from "./view.js";

/**
 * A package's sources are loaded into its users' programs, where its own aliases, such as "@/lib", mean nothing or
 * something else. So those imports are resolved beforehand, by the project that they belong to.
 */
export class PackageAliases {
  readonly #view: CompilerView;
  readonly #resolutions = new Map<ProjectSpec, ModuleResolutionEntry[]>();
  #common: ModuleResolutionEntry[] | undefined;

  constructor(view: CompilerView) {
    this.#view = view;
  }

  /** The resolutions that a program for `user` cannot make by itself. */
  foreignTo(user: ProjectSpec): ModuleResolutionEntry[] {
    const own = JSON.stringify(declaredAliases(user));
    const others = this.#view.layout.projects.filter(
      (spec) => !spec.isInferred && !["{}", own].includes(JSON.stringify(declaredAliases(spec))),
    );
    this.#common ??= [...this.#resolveOutput(), ...resolutionsOfMovedTypings(this.#view)];
    const entries = [...others.flatMap((spec) => this.#resolutionsOf(spec)), ...this.#common];
    const unique = new Map(entries.map((entry) => [`${entry.containingDirectory}\n${entry.moduleName}`, entry]));
    return [...unique.values(), ...resolutionsByMode(this.#view, user)];
  }

  /** An import of built output by its path means the source, whether the output is there, stale or missing. */
  #resolveOutput(): ModuleResolutionEntry[] {
    const { layout, snapshot, compiler } = this.#view;
    const folders = [...new Set(layout.outputDirectories.map((folder) => `/${baseName(folder)}`))];
    return layout.sources.flatMap((file) =>
      roughSpecifiers(snapshot.tryDocument(file)).flatMap((moduleName) => {
        const source = folders.some((each) => moduleName.includes(each)) && sourceOfOutput(layout, file, moduleName);
        if (!source) return [];
        const result = { resolvedFileName: compiler.names.absolute(source) };
        return { moduleName, containingDirectory: compiler.names.absolute(parentOf(file)), result };
      }),
    );
  }

  #resolutionsOf(spec: ProjectSpec): ModuleResolutionEntry[] {
    let resolutions = this.#resolutions.get(spec);
    if (!resolutions) {
      resolutions = this.#resolve(spec);
      this.#resolutions.set(spec, resolutions);
    }
    return resolutions;
  }

  #resolve(spec: ProjectSpec): ModuleResolutionEntry[] {
    const { layout, snapshot, compiler, graph } = this.#view;
    const isReferenced = layout.configs.some(({ references }) => references.includes(spec.key));
    const isImportable = (file: string): boolean => {
      const specifiers = [...(layout.packageOf(file)?.entries.keys() ?? [])];
      const hasEntry =
        layout.packageOf(file)?.manifest.exports !== undefined ||
        specifiers.some((specifier) => !specifier.endsWith("*"));
      return layout.ownerOf(file) === spec && (isReferenced || hasEntry);
    };
    const prefixes = Object.keys(declaredAliases(spec)).map((key) => key.replace(/\*.*/s, ""));
    const requests = spec.roots.filter(isImportable).flatMap((file) =>
      roughSpecifiers(snapshot.tryDocument(file))
        .filter((specifier) => !specifier.startsWith(".") && prefixes.some((prefix) => specifier.startsWith(prefix)))
        .map((specifier) => ({ file, specifier })),
    );
    const targets = graph.resolveAll(requests);
    return requests.flatMap(({ file, specifier }, index) =>
      (targets[index] ?? []).slice(0, 1).map((target) => ({
        moduleName: specifier,
        containingDirectory: compiler.names.absolute(parentOf(file)),
        result: { resolvedFileName: compiler.names.absolute(target) },
      })),
    );
  }
}
