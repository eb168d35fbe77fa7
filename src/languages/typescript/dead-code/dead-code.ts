import * as ts from "typescript/ast";
import type { Reach } from "../../../model/reachability.js";
import { MortiseError } from "../../../workspace/errors.js";
import type { Context } from "../../api/language.js";
import { keepExportsOfNamedFiles, keepFilesOfNamedFolders, keepWhatHasGaps } from "../dead-code/gaps.js";
import { topLevelStatementOf } from "../modules/import-bindings.js";
import { linkFiles } from "../modules/resolution.js";
import { saysItIsGenerated } from "../projects/ignored-files.js";
import { layoutOf } from "../projects/layouts.js";
import { evaluatedPartOf, isDecorated, mattersWhenRun } from "../semantics/effects/declaration-effects.js";
import { LoadEffects } from "../semantics/effects/load-effects.js";
import { whyUnusedOnPurpose } from "./intent.js";
import { RootFinder } from "./roots.js";
import type { Unit } from "./units.js";
import { whyLoadingIsUnknown, whyTargetIsUnknown } from "./unused-imports.js";
import { type UsageFile, UsageGraph } from "./usage-graph.js";

export interface DeadCodeRequest {
  /** The files that may be changed. */
  files: readonly string[];
  /** Paths or globs. Empty: found from manifests, tests, tool configs and usual names. */
  entryPoints: readonly string[];
}

/** A unit that nothing is known to use, and why it stays all the same. */
export interface KeptUnit {
  unit: Unit;
  reason: string;
}

export interface DeadCode {
  /** In the requested files, in file order. None is inside another. Together they can all go. */
  dead: Unit[];
  kept: KeptUnit[];
  entryPoints: string[];
  graph: UsageGraph;
  effects: LoadEffects;
}

/** Finds what no entry point reaches. It edits nothing, so that reports and `delete_plan` share it. */
export async function findDeadCode(context: Context, request: DeadCodeRequest): Promise<DeadCode> {
  await context.task.checkpoint("Reading what uses what");
  const { sources } = layoutOf(context);
  const unreadable = sources.find((path) => !context.snapshot.tryDocument(path));
  if (unreadable !== undefined) {
    throw new MortiseError(
      "E_UNSAFE_REFACTORING",
      `${unreadable} is binary or too large to read, so what it uses is not known. Add it to ignore in mortise.config.json.`,
      { path: unreadable },
    );
  }
  const files = linkFiles(context, sources);
  const graph = new UsageGraph(context, files);
  const effects = new LoadEffects(context, files);
  const roots = new RootFinder(context, graph);
  const entryPoints = [...roots.addRoots(request.entryPoints, effects).files].sort();

  // What is out of scope stays, dead or not, and has to go on compiling.
  const scope = new Set(request.files);
  const inScope: Unit[] = [];
  for (const { path, units, sourceFile } of graph.files.values()) {
    if (saysItIsGenerated(sourceFile.text)) {
      graph.addDoubt(units.file, "a tool generates it, and would write it again");
      for (const unit of units.all) graph.addUse(units.file, unit);
    }
    if (scope.has(path)) inScope.push(units.file, ...units.all);
    else
      for (const unit of [units.file, ...units.all])
        graph.addDoubt(unit, `unreachable code in ${path}, which is out of scope, uses it`);
  }

  const examined = new Set<Unit>();
  const askedFiles = new Set<string>();
  const withGaps = new Set<Unit>();
  for (;;) {
    await context.task.checkpoint("Looking for side effects in unused code");
    const reach = graph.walk();
    const stays = (unit: Unit): boolean => reach.live.has(unit) || reach.uncertain.has(unit);
    const isOutermost = ({ parent }: Unit): boolean => !parent || stays(parent);
    const unused = inScope.filter((unit) => !stays(unit));
    const fresh = unused.filter((unit) => !examined.has(unit) && (isOutermost(unit) || unit.parent?.kind === "file"));
    for (const unit of fresh) {
      examined.add(unit);
      const file = graph.files.get(unit.path) as UsageFile;
      if (!(await roots.doubtIfMentioned(unit))) keepIfItMatters({ context, graph, effects, file }, unit);
    }
    if (fresh.length > 0) continue;
    // What is kept may hold further uses, so the search is repeated until it finds none.
    const candidates = unused.filter((unit) => examined.has(unit));
    if (await keepExportsOfNamedFiles(context, graph, candidates, askedFiles)) continue;
    if (await keepFilesOfNamedFolders(context, graph, candidates, askedFiles)) continue;
    const doubted = await keepWhatHasGaps(context, graph, candidates);
    for (const unit of doubted) withGaps.add(unit);
    if (doubted.length > 0) continue;
    // A file that is kept for a gap is listed once, and not again for each name in it.
    const kept = keptOf(graph, reach, scope).filter(
      ({ unit }) => unit.parent?.kind !== "file" || !withGaps.has(unit.parent),
    );
    return { dead: unused.filter(isOutermost), kept, entryPoints, graph, effects };
  }
}

interface Examination {
  context: Context;
  graph: UsageGraph;
  effects: LoadEffects;
  file: UsageFile;
}

/** Asking the checker about effects is slow, so it is done only for a unit that would otherwise go. */
function keepIfItMatters({ context, graph, effects, file }: Examination, unit: Unit): void {
  const { kind, node, parent } = unit;
  const intent = kind === "file" ? undefined : whyUnusedOnPurpose(node, unit.path);
  if (intent) {
    graph.addDoubt(unit, intent, parent);
  } else if (kind === "file") {
    if (file.units.all.length + file.references.length === 0 && !effects.firstEffectIn(file))
      graph.addDoubt(unit, "it declares nothing, so it may be there for its comments");
    if (!effects.firstEffectIn(file)) return;
    graph.addDoubt(unit, "no entry point reaches it, but it has side effects and may be run as a script");
    // A tool that is given a script takes its one value, as webpack does with a config.
    for (const exported of graph.exportedAs(file.path, "default")) graph.addUse(unit, exported);
  } else if (kind === "import" || ts.isExportSpecifier(node) || ts.isExportDeclaration(node)) {
    const statement = topLevelStatementOf(node);
    const reference = file.references.find(({ start }) => statement.pos <= start && start < statement.end);
    const layout = layoutOf(context);
    const doubt =
      reference && (whyLoadingIsUnknown(layout, effects, reference) ?? whyTargetIsUnknown(layout, reference));
    if (doubt) graph.addDoubt(unit, doubt, parent);
    if (!reference || !effects.loads(reference) || !effects.follow(reference)) return;
    if (kind === "export") graph.addDoubt(unit, `loading ${reference.specifier} may have side effects`, parent);
    for (const target of reference.targets) {
      const loaded = graph.files.get(target)?.units.file;
      if (loaded) graph.addUse(file.units.file, loaded);
    }
  } else if (kind !== "unreachable" && mattersWhenRun(context, file.path, evaluatedPartOf(node))) {
    const reason = isDecorated(node) ? "it is decorated" : "evaluating it may have side effects";
    graph.addDoubt(unit, reason, parent);
    // A pattern that stays keeps its names, and does not become `const {} = …`.
    if (ts.isVariableDeclaration(node) && ts.isObjectBindingPattern(node.name))
      for (const element of node.name.elements) graph.addUse(unit, file.units.around(element));
  }
}

/** The units that a doubt is about, and those that only code out of scope uses. What they use in turn is not listed. */
function keptOf(graph: UsageGraph, { uncertain }: Reach<Unit>, scope: ReadonlySet<string>): KeptUnit[] {
  const isExported = (unit: Unit): boolean =>
    graph.files.get(unit.path)?.units.exports.get(unit.name)?.includes(unit) === true;
  const kept = [...uncertain]
    .filter(
      ([unit, { about }]) => scope.has(unit.path) && (about === unit || (!scope.has(about.path) && isExported(unit))),
    )
    .map(([unit, { reason }]) => ({ unit, reason }));
  const reasons = new Map(kept.map(({ unit, reason }) => [unit, reason]));
  return kept.filter(({ unit, reason }) => {
    const file = graph.files.get(unit.path)?.units.file;
    return unit === file || !file || reasons.get(file) !== reason;
  });
}
