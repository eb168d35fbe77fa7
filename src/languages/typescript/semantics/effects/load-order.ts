import * as ts from "typescript/ast";
import type { Context } from "../../../api/language.js";
import { isValueUse } from "../../modules/decorator-metadata.js";
import { Modules } from "../../modules/modules.js";
import type { ResolvedReference } from "../../modules/resolution.js";
import { mainTarget } from "../../modules/resolution.js";
import { isInside } from "../../scopes/nesting.js";
import { isCaptured, variableOf } from "../../scopes/variables.js";
import { type LoadBehaviour, loadBehaviourOf, packageActsOnLoad, packageMayActOnLoad } from "./load-behaviour.js";

/** The order of style sheets decides which rule wins. */
const STYLE_SHEET = /\.(?:css|scss|sass|less|styl)$/;

/** An import, re-export or top-level `require` that is still there at run time. */
export interface Load {
  /** Where its specifier starts. */
  offset: number;
  /** A source of the workspace, or an asset. */
  target: string;
  /** The module reads one of the imported names while it loads itself. */
  isNeededAtOnce: boolean;
}

/** Whether it matters that, and when, the modules of a workspace run. */
export class LoadOrder {
  readonly #modules: Modules;
  readonly #loads = new Map<string, Load[]>();

  constructor(context: Context) {
    this.#modules = new Modules(context);
  }

  loadsOf(path: string): Load[] {
    const loads = this.#loads.get(path) ?? this.#findLoads(path);
    this.#loads.set(path, loads);
    return loads;
  }

  runOrder(paths: readonly string[], started?: Iterable<string>): string[] {
    return this.#modules.runOrder(paths, started);
  }

  actsOnLoad(path: string): boolean {
    return STYLE_SHEET.test(path) || this.#loadBehaviourOf(path).actions.length > 0;
  }

  /** Whether a program that stops loading the module may miss something. */
  mayActOnLoad(path: string): boolean {
    return this.actsOnLoad(path) || this.#loadBehaviourOf(path).unknown.length > 0;
  }

  /** Whether a file loads a package that does not promise to be free of side effects. */
  loadsPackageWithEffects(path: string, specifier: string): boolean {
    const isLoad = this.#modules
      .loadingReferencesOf(path)
      .some((each) => each.specifier === specifier && each.targets.length === 0);
    return isLoad && packageMayActOnLoad(this.#modules.layout, path, specifier);
  }

  /** Whether an import is still there at run time. */
  isLoad(path: string, statement: ts.Node): boolean {
    return this.#modules.loadingReferencesOf(path).some(({ node }) => node.pos === statement.pos);
  }

  /**
   * A package that an import starts, itself or through modules that have not run yet, and that is known to act when
   * it loads. Any other package may count on that, as Angular's do on its compiler.
   */
  packageStartedBy(path: string, statement: ts.Node, started: readonly string[]): string | undefined {
    const modules = this.#modules;
    const own = modules.loadingReferencesOf(path).filter(({ node }) => node.pos === statement.pos);
    const reached = this.runOrder(
      own.flatMap(({ targets }) => mainTarget(targets) ?? []),
      started,
    );
    const loads = [
      ...own.map((reference) => ({ from: path, reference })),
      ...reached.flatMap((from) => modules.loadingReferencesOf(from).map((reference) => ({ from, reference }))),
    ];
    const acts = (from: string, { specifier, targets, node }: ResolvedReference): boolean =>
      targets.length === 0 &&
      !STYLE_SHEET.test(specifier) &&
      ((ts.isImportDeclaration(node) && !node.importClause) || packageActsOnLoad(modules.layout, from, specifier));
    return loads.find(({ from, reference }) => acts(from, reference))?.reference.specifier;
  }

  /** Whether it matters that `earlier` runs before `later`. */
  dependsOnOrder(earlier: string, later: string): boolean {
    if (this.loadsOf(later).some(({ target, isNeededAtOnce }) => isNeededAtOnce && target === earlier)) return true;
    const disturbs = (actor: string, other: string): boolean =>
      this.actsOnLoad(actor) && (this.actsOnLoad(other) || this.#loadBehaviourOf(other).observes);
    return disturbs(earlier, later) || disturbs(later, earlier);
  }

  #loadBehaviourOf(path: string): LoadBehaviour {
    return loadBehaviourOf(this.#modules, path);
  }

  #findLoads(path: string): Load[] {
    const bindings = this.#modules.find(path)?.bindings ?? [];
    return this.#modules.loadingReferencesOf(path).flatMap(({ start, node, targets }) => {
      const target = mainTarget(targets);
      const isNeededAtOnce = bindings
        .filter(({ statement }) => isInside(node, statement))
        .flatMap(({ name }) => variableOf(name)?.uses ?? [])
        .some((use) =>
          use.inType
            ? isValueUse(this.#modules.layout, path, use)
            : !isCaptured(use) && !ts.isExportSpecifier(use.node.parent),
        );
      return target === undefined ? [] : [{ offset: start, target, isNeededAtOnce }];
    });
  }
}
