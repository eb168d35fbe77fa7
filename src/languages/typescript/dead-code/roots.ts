import * as ts from "typescript/ast";
import type { Place } from "../../../plan/change-set.js";
import { findWord } from "../../../workspace/mentions.js";
import { parentOf } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { type SearchedFiles, searchedFiles } from "../../shared/gaps/searched-files.js";
import { type EntryPoints, findEntryPoints } from "../dead-code/entry-points.js";
import { isMarkedPublic } from "../dead-code/intent.js";
import { isListed } from "../frameworks/framework.js";
import { embeddedImports } from "../modules/embedded-imports.js";
import { isAugmentation, isScript } from "../modules/globals.js";
import { loadedFilesIn } from "../modules/loaded-files.js";
import { isStarExport, WHOLE_MODULE } from "../modules/module-links.js";
import { layoutOf } from "../projects/layouts.js";
import { variableOf } from "../scopes/variables.js";
import type { LoadEffects } from "../semantics/effects/load-effects.js";
import { whyMayBeLoaded } from "../semantics/uses/loader-gaps.js";
import { hasSyntaxError } from "../syntax/errors.js";
import { isQuoted, unwrap, walk } from "../syntax/nodes.js";
import type { Unit } from "./units.js";
import { directEvalIn } from "./unused-imports.js";
import type { UsageFile, UsageGraph } from "./usage-graph.js";

/** Tells a graph where the program starts, and every way in which code may be used without a visible use. */
export class RootFinder {
  readonly #context: Context;
  readonly #graph: UsageGraph;
  readonly #imported: Set<string>;
  /** The units that any file may reach by name, each with the unit that must be in use for that. */
  readonly #reachableByName = new Map<Unit, Unit | undefined>();
  #searched: SearchedFiles | undefined;

  constructor(context: Context, graph: UsageGraph) {
    this.#context = context;
    this.#graph = graph;
    this.#imported = new Set(
      [...graph.files.values()].flatMap(({ references }) => references.flatMap(({ targets }) => targets)),
    );
  }

  addRoots(given: readonly string[], effects: LoadEffects): EntryPoints {
    const graph = this.#graph;
    const entries = findEntryPoints(this.#context, given);
    for (const path of entries.files)
      for (const unit of this.#taken(path, entries.taken.get(path))) graph.addRoot(unit);
    for (const mention of embeddedImports(this.#context))
      this.#doubtExports(mention.target, `${this.#where(mention)} names its file`);
    for (const file of graph.files.values()) {
      this.#doubtNames(file);
      if (hasSyntaxError(file.sourceFile)) this.#doubtUnparsed(file);
      if (file.sourceFile.statements.some(isAugmentation)) graph.addRoot(file.units.file);
      const { isDeclarationFile, text } = file.sourceFile;
      const mayBePublic = text.includes("@public");
      for (const unit of file.units.all)
        if (isDeclarationFile || (mayBePublic && isMarkedPublic(unit.node))) graph.addRoot(unit);
      const widensMain = file.references.some(
        (each) => isStarExport(each) && each.targets.some((target) => entries.mains.has(target)),
      );
      if (widensMain && !this.#imported.has(file.path))
        this.#doubtExports(file.path, "it re-exports an entry point, and may be one too");
    }
    if (given.length === 0) {
      this.#doubtWithoutEntry(entries, effects);
      this.#doubtWithUnknownLoader(entries);
    }
    return entries;
  }

  #taken(path: string, names: readonly string[] | undefined): Unit[] {
    const all = this.#graph.exportedAs(path, WHOLE_MODULE);
    if (!names) return all;
    // Names with a wildcard are known only from what is exported.
    const wanted = [...names, ...all.map(({ name }) => name).filter((name) => isListed(name, names))];
    return ["default", ...wanted].flatMap((name) => this.#graph.exportedAs(path, name));
  }

  #doubtWithUnknownLoader({ files }: EntryPoints): void {
    const layout = layoutOf(this.#context);
    for (const { path, units } of this.#graph.files.values()) {
      if (files.has(path)) continue;
      const isLikeConfig =
        parentOf(path) === layout.packageOf(path)?.directory &&
        !this.#imported.has(path) &&
        (units.exports.has("default") || /^module\.exports\s*=\s*\{\s*[\w"']+:/m.test(units.file.node.getText()));
      const reason = isLikeConfig
        ? "it lies beside package.json like a tool's config"
        : whyMayBeLoaded(this.#context, path);
      if (reason !== undefined) this.#doubtExports(path, `nothing imports it, but ${reason} (give entry_points)`);
    }
  }

  /** Where nothing says how a package is entered, any of its exports may be the way in. */
  #doubtWithoutEntry({ files, mains, untraced }: EntryPoints, effects: LoadEffects): void {
    const layout = layoutOf(this.#context);
    const entered = new Set([...mains].map((file) => layout.packageOf(file)));
    for (const file of this.#graph.files.values()) {
      const home = layout.packageOf(file.path);
      if (entered.has(home) || files.has(file.path) || this.#imported.has(file.path)) continue;
      if (file.units.exports.size === 0 && effects.firstEffectIn(file)) entered.add(home);
    }
    for (const path of this.#graph.files.keys()) {
      const home = layout.packageOf(path);
      const entry = home && untraced.get(home);
      if (entry !== undefined)
        this.#doubtExports(path, `the source of its package's entry ${entry} was not found (give entry_points)`);
      else if (!entered.has(home))
        this.#doubtExports(path, "no entry point was found for its package (give entry_points)");
    }
  }

  #doubtUnparsed({ path, units, references }: UsageFile): void {
    const reason = `${path} has a syntax error, so what it uses is not known`;
    for (const unit of [units.file, ...units.all]) this.#graph.addDoubt(unit, reason);
    for (const target of references.flatMap(({ targets }) => targets)) this.#doubtExports(target, reason);
  }

  /** `eval`, globals and automatic imports, and private members that are reached around the type checker. */
  #doubtNames(file: UsageFile): void {
    const { path, sourceFile, units } = file;
    const evaluation = directEvalIn(sourceFile);
    const declaresGlobals = isScript(layoutOf(this.#context), path, sourceFile);
    const isOffered = loadedFilesIn(this.#context).autoImported(path) === "module";
    const offered = new Set(isOffered ? [...units.exports.values()].flat() : []);
    for (const unit of units.all) {
      const isPrivate = unit.kind === "member" && !unit.name.startsWith("#");
      if (evaluation)
        this.#graph.addDoubt(unit, `${this.#where({ path, offset: evaluation.getStart() })} calls eval`, unit.parent);
      if (isPrivate && indexesThis(unit.node.parent))
        this.#graph.addDoubt(unit, "its class looks up members by computed names", unit.parent);
      if (isPrivate && extendsUnseenClass(unit.node.parent))
        this.#graph.addDoubt(unit, "its base class may call it", unit.parent);
      const isGlobal = (declaresGlobals && unit.parent === units.file) || offered.has(unit);
      if (!isGlobal && !isPrivate) continue;
      this.#reachableByName.set(unit, isGlobal ? undefined : unit.parent);
    }
  }

  /** Searching every file for a name is slow, so it is done only for a unit that would otherwise go. */
  async doubtIfMentioned(unit: Unit): Promise<boolean> {
    if (!this.#reachableByName.has(unit)) return false;
    const user = this.#reachableByName.get(unit);
    this.#reachableByName.delete(unit);
    const { snapshot } = this.#context;
    this.#searched ??= await searchedFiles(this.#context);
    for (const path of [...this.#searched.sources, ...this.#searched.others]) {
      const [offset] =
        path === unit.path || path.endsWith(".md") ? [] : findWord(snapshot.tryDocument(path)?.text ?? "", unit.name);
      if (offset === undefined) continue;
      this.#graph.addDoubt(unit, `${this.#where({ path, offset })} mentions it`, user);
      return true;
    }
    return false;
  }

  #doubtExports(path: string, reason: string, user?: Unit): void {
    for (const unit of this.#graph.exportedAs(path, WHOLE_MODULE)) this.#graph.addDoubt(unit, reason, user);
  }

  #where({ path, offset }: Place): string {
    return `${path}:${this.#context.snapshot.document(path).lineAt(offset)}`;
  }
}

function extendsUnseenClass(owner: ts.Node): boolean {
  const clause =
    ts.isClassLikeDeclaration(owner) &&
    owner.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
  const base = clause ? clause.types[0] : undefined;
  return base !== undefined && ts.isExpressionWithTypeArguments(base) && variableOf(base.expression)?.kind !== "class";
}

function indexesThis(owner: ts.Node): boolean {
  let found = false;
  walk(owner, (node) => {
    if (ts.isElementAccessExpression(node) && !isQuoted(node.argumentExpression))
      found ||= unwrap(node.expression).kind === ts.SyntaxKind.ThisKeyword;
  });
  return found;
}
