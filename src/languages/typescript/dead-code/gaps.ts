import * as ts from "typescript/ast";
import { pathOfSubject, type Subject } from "../../../plan/subject.js";
import { ancestorsOf, baseName, isWithin } from "../../../workspace/paths.js";
import type { SubjectGap } from "../../api/gaps.js";
import type { Context } from "../../api/language.js";
import { findGaps } from "../../shared/gaps/find-gaps.js";
import { keepDoubted } from "../../shared/gaps/keep-doubted.js";
import { realSnapshots } from "../components/virtual-files.js";
import { loadedFilesIn } from "../modules/loaded-files.js";
import { WHOLE_MODULE } from "../modules/module-links.js";
import { layoutOf } from "../projects/layouts.js";
import { isImportedByProgram } from "../semantics/uses/importers.js";
import { isApart } from "../semantics/uses/loader-gaps.js";
import { assignmentIn, nameChildOf, nameSpanOf } from "../syntax/nodes.js";
import type { Unit } from "./units.js";
import type { UsageGraph } from "./usage-graph.js";

/** Virtual code leaves text out, such as front matter. Scripts keep their offsets, so a unit's place holds in both. */
function inRealFiles(context: Context): Context {
  return { ...context, snapshot: realSnapshots.get(context.snapshot) ?? context.snapshot };
}

/** Puts a doubt on each of the unused units that a gap may hide a use of. Returns those units. */
export async function keepWhatHasGaps(context: Context, graph: UsageGraph, units: readonly Unit[]): Promise<Unit[]> {
  const doubted = await keepDoubted(inRealFiles(context), graph, units, subjectsOf);
  for (const unit of doubted.keys()) {
    // Whatever loads a file unseen may take any of its exports.
    if (unit.kind === "file")
      for (const exported of graph.exportedAs(unit.path, WHOLE_MODULE)) graph.addUse(unit, exported);
  }
  return [...doubted.keys()];
}

/**
 * Whatever names a file by its path may take any export, also where the file stays for other reasons. `asked` holds
 * the files that were searched for already. Returns whether it found one.
 */
export async function keepExportsOfNamedFiles(
  context: Context,
  graph: UsageGraph,
  units: readonly Unit[],
  asked: Set<string>,
): Promise<boolean> {
  const going = new Set(units);
  const files = [...graph.files.values()].filter(
    ({ path, units: { file, exports } }) =>
      !asked.has(path) && !going.has(file) && [...exports.values()].flat().some((unit) => going.has(unit)),
  );
  for (const { path } of files) asked.add(path);
  const real = inRealFiles(context);
  const { gaps } = await findGaps(
    real,
    files.map(({ path }) => ({ kind: "file", change: "removed", path })),
  );
  // A known tool says which exports it takes, and those are roots.
  const isExplained = ({ subject, path }: SubjectGap): boolean =>
    loadedFilesIn(context)
      .of(pathOfSubject(subject))
      .some(({ naming, exports }) => exports !== undefined && naming?.path === path);
  const named = gaps.filter((gap) => gap.code === "path_in_text" && !isExplained(gap));
  for (const { subject, path, span } of named) {
    const reason = `${path}:${real.snapshot.document(path).lineAt(span?.start ?? 0)} names its file`;
    for (const unit of graph.exportedAs(pathOfSubject(subject), WHOLE_MODULE)) graph.addDoubt(unit, reason);
  }
  return named.length > 0;
}

/** A folder that nothing imports from, and that a string or config names, is likely handed to a loader. */
export async function keepFilesOfNamedFolders(
  context: Context,
  graph: UsageGraph,
  units: readonly Unit[],
  asked: Set<string>,
): Promise<boolean> {
  const layout = layoutOf(context);
  const folders = new Set<string>();
  for (const { path } of units.filter(({ kind }) => kind === "file")) {
    for (const folder of ancestorsOf(path)) {
      const isTop = isWithin(layout.packageOf(path)?.directory ?? "", folder) || baseName(folder) === "src";
      if (asked.has(folder) || isTop || !isApart(context, folder)) break;
      asked.add(folder);
      folders.add(folder);
    }
  }
  const real = inRealFiles(context);
  const { gaps } = await findGaps(
    real,
    [...folders].map((path) => ({ kind: "folder", change: "removed", path })),
  );
  // The path of one file in the folder says nothing about the others.
  const named = gaps.filter(
    ({ code, path, span }) =>
      code === "path_in_text" && !/\w\.\w+$/.test(real.snapshot.text(path).slice(span?.start, span?.end ?? 0)),
  );
  for (const { subject, path, span } of named) {
    const reason = `${path}:${real.snapshot.document(path).lineAt(span?.start ?? 0)} names its folder`;
    for (const file of graph.files.keys())
      if (isWithin(file, pathOfSubject(subject)) && !isImportedByProgram(context, file))
        for (const unit of graph.exportedAs(file, WHOLE_MODULE)) graph.addDoubt(unit, reason);
  }
  return named.length > 0;
}

function subjectsOf({ kind, path, node, name }: Unit): Subject[] {
  if (kind === "file") return [{ kind: "file", change: "removed", path }];
  if (!["symbol", "type", "member", "export"].includes(kind)) return [];
  const assigned = assignmentIn(node)?.left;
  const spelling = nameChildOf(assigned ?? node) ?? (name === "default" ? node : undefined);
  if (!spelling || ts.isObjectBindingPattern(spelling) || ts.isArrayBindingPattern(spelling)) return [];
  return [{ kind: "symbol", change: "removed", name, site: { path, ...nameSpanOf(spelling) } }];
}
