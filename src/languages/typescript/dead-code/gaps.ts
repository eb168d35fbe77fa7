import * as ts from "typescript/ast";
import type { Subject } from "../../../plan/subject.js";
import type { Context } from "../../language.js";
import { keepDoubted } from "../../shared/gaps/keep-doubted.js";
import { assignmentIn, nameChildOf, nameSpanOf } from "../syntax/nodes.js";
import { WHOLE_MODULE } from "../usage/module-links.js";
import type { Unit } from "../usage/units.js";
import type { UsageGraph } from "../usage/usage-graph.js";

/** Puts a doubt on each of the unused units that a gap may hide a use of. Returns those units. */
export async function keepWhatHasGaps(context: Context, graph: UsageGraph, units: readonly Unit[]): Promise<Unit[]> {
  const doubted = await keepDoubted(context, graph, units, subjectsOf);
  for (const unit of doubted.keys()) {
    // Whatever loads a file unseen may take any of its exports.
    if (unit.kind === "file")
      for (const exported of graph.exportedAs(unit.path, WHOLE_MODULE)) graph.addUse(unit, exported);
  }
  return [...doubted.keys()];
}

function subjectsOf({ kind, path, node, name }: Unit): Subject[] {
  if (kind === "file") return [{ kind: "file", change: "removed", path }];
  if (!["symbol", "type", "member", "export"].includes(kind)) return [];
  const assigned = assignmentIn(node)?.left;
  const spelling = nameChildOf(assigned ?? node) ?? (name === "default" ? node : undefined);
  if (!spelling || ts.isObjectBindingPattern(spelling) || ts.isArrayBindingPattern(spelling)) return [];
  return [{ kind: "symbol", change: "removed", name, site: { path, ...nameSpanOf(spelling) } }];
}
