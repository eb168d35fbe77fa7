import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { frameOf } from "../../syntax/names.js";
import { statementOf } from "../../syntax/nodes.js";
import { Flow, reachFrom } from "../flow/flow.js";
import { type Effect, firstClash, ownEffectsOf } from "./effects.js";
import { cannotFail } from "./values.js";

/** What runs before an expression in its statement, and cannot swap places with these effects of it. */
export function overtakenBy(file: SourceFile, node: TreeNode, effects: readonly Effect[]): Effect | undefined {
  const statement = statementOf(node);
  const flow = new Flow(file.names, frameOf(file.names.scopeAt(statement)));
  const earlier = reachFrom(flow.before(node), { backwards: true, until: (point) => point.node === statement });
  const overtaken = [...earlier].flatMap((point) =>
    point.when === "after" && contains(statement, point.node) ? ownEffectsOf(file, point.node) : [],
  );
  return (
    firstClash(effects, overtaken) ??
    (cannotFail(node) ? undefined : overtaken.find((each) => each.node.is("with_item")))
  );
}
