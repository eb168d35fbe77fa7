import type { ModuleResolutionEntry } from "typescript/sync";
import { parentOf } from "../../../workspace/paths.js";
import { declaredAliases } from "../projects/compiler-options.js";
import type { ProjectSpec } from "../projects/layout.js";
import { roughSpecifiers } from "./module-graph.js";
import type { CompilerView } from "./view.js";

/**
 * A package's sources are loaded into its users' programs, where its own aliases, such as "@/lib", mean nothing or
 * something else. So those imports are resolved beforehand, by the project that they belong to.
 */
export class PackageAliases {
  readonly #view: CompilerView;
  readonly #resolutions = new Map<ProjectSpec, ModuleResolutionEntry[]>();

  constructor(view: CompilerView) {
    this.#view = view;
  }

  /** The resolutions that a program for `user` cannot make by itself. */
  foreignTo(user: ProjectSpec): ModuleResolutionEntry[] {
    const own = JSON.stringify(declaredAliases(user));
    const others = this.#view.layout.projects.filter(
      (spec) => !spec.isInferred && !["{}", own].includes(JSON.stringify(declaredAliases(spec))),
    );
    const entries = others.flatMap((spec) => this.#resolutionsOf(spec));
    return [...new Map(entries.map((entry) => [`${entry.containingDirectory}\n${entry.moduleName}`, entry])).values()];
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
