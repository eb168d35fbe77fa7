import type { Citation } from "../../../../plan/draft.js";
import type { DraftContext } from "../../../api/language.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { EXCEPTION, effectsOf, firstClash, ownEffectsOf } from "../../semantics/effects/effects.js";
import { cannotFail, isFresh } from "../../semantics/effects/values.js";
import { conditionOn } from "../../semantics/flow/conditions.js";
import { boundnessAt, Flow, type Point, reachFrom } from "../../semantics/flow/flow.js";
import type { Use } from "../../semantics/uses/users.js";
import { frameOf } from "../../syntax/names.js";
import { ownDescendants } from "../../syntax/nodes.js";
import type { Definition } from "./definition.js";

const KEEP = "Keep the variable, or move it next to its use first.";

/** Objects unless evaluating the value at each use, and not at the assignment, gives the same results and effects. */
export function objectToChangedValue(
  context: DraftContext,
  definition: Definition,
  uses: readonly Use[],
  removes: boolean,
): void {
  const { file, variable, value, statement } = definition;
  const { name } = variable;
  const effects = effectsOf(file, value);
  const change = effects.find(({ changes }) => changes);
  const mustRunOnce = change !== undefined || isFresh(file, value);
  const nature = change ? `The value of ${name} may have an effect` : `The value of ${name} is a new object`;
  if (mustRunOnce && (uses.length > 1 || !removes || (change && uses.length === 0))) {
    const places = [
      file.cite(change?.node ?? value, "the value"),
      ...uses.map((use) => use.file.cite(use.node, "a use")),
    ];
    objectAsUnsafe(context, `${nature}, and would not be evaluated exactly once.`, "Keep the variable.", ...places);
    return;
  }

  const frame = frameOf(variable.scope);
  const flow = new Flow(file.names, frame);
  const assigned = flow.after(statement);
  const isAssignment = (point: Point): boolean => point.node === statement && point.when === "before";
  const following = reachFrom(assigned, { until: isAssignment });
  for (const use of uses) {
    const cite = (reason: string): Citation => use.file.cite(use.node, reason);
    const starts = use.file === file ? flow.before(use.node) : [];
    const isDeferred = starts.length === 0 || isInLazyPart(use.node);
    const leading = isDeferred
      ? following
      : reachFrom(starts, { backwards: true, until: (point) => point.node === statement });
    const between = [...following].filter(
      (point) => leading.has(point) && point.when === "after" && !contains(statement, point.node),
    );
    const passed = between.flatMap((point) => ownEffectsOf(file, point.node));
    const unstable = isDeferred
      ? effects.find(({ state }) =>
          typeof state === "string" ? state !== EXCEPTION : state.writes.some((write) => write.scope !== state.scope),
        )
      : undefined;
    const clash = firstClash(effects, passed);
    const repeats = isDeferred || between.some((point) => point.node === use.node);
    const isSkippable = change && (conditionOn(use.node) || escapes(flow, assigned, use.node));

    if (!isDeferred && boundnessAt(flow, starts, variable) !== "always" && starts.some(({ onError }) => onError))
      objectAsUnsafe(
        context,
        `${name} may have no value at this use, which raises an exception that is handled.`,
        KEEP,
        cite("the use"),
      );
    else if (mustRunOnce && (repeats || isSkippable))
      objectAsUnsafe(
        context,
        `${nature}, and would not be evaluated exactly once.`,
        KEEP,
        cite(repeats ? "this may run many times" : "this may not run"),
      );
    else if (clash)
      objectAsUnsafe(
        context,
        `The value of ${name} would be evaluated after code that may affect it, or that it may affect.`,
        KEEP,
        file.cite(clash.node, "this runs in between"),
        cite("the use"),
      );
    else if (unstable)
      objectAsUnsafe(
        context,
        `The value of ${name} may be different by the time this use runs.`,
        KEEP,
        file.cite(unstable.node, "this may change"),
        cite("the use"),
      );
    else if (
      !cannotFail(value) &&
      (guardOf(statement) !== guardOf(use.node) ||
        (guardOf(statement) && (escapes(flow, assigned, use.node) || passed.some((each) => each.changes))))
    )
      objectAsUnsafe(
        context,
        `The value of ${name} may raise an exception, which would be handled differently.`,
        KEEP,
        cite("the use"),
      );
    else if (ownDescendants(value, "await", "yield").length > 0 && file.names.scopeAt(use.node) !== variable.scope)
      objectAsUnsafe(context, `The value of ${name} suspends its function.`, KEEP, cite("this is in another scope"));
  }
}

/** A generator evaluates all but its first iterable only when it is asked for an item. */
export function isInLazyPart(node: TreeNode): boolean {
  const generator = node.closest("generator_expression");
  if (!generator) return false;
  const iterable = generator.child("for_in_clause")?.parts[1];
  const isUsedUp = /^(sum|any|all|min|max|sorted|list|tuple|set|dict|.*\.join)$/s.test(generator.previous?.text ?? "");
  return !(isUsedUp || (iterable && contains(iterable, node))) || isInLazyPart(generator.parent ?? node.root);
}

/** Whether a run can go on from the assignment without reaching the use. */
function escapes(flow: Flow, assigned: readonly Point[], use: TreeNode): boolean {
  const reached = reachFrom(assigned, { until: (point) => point.node === use, normalOnly: true });
  return [...reached].some(
    (point) => point === flow.end || assigned.includes(point) || point.node.is("raise_statement"),
  );
}

/** The block whose exceptions a `try` or `with` around a node sees. */
function guardOf(node: TreeNode): TreeNode | undefined {
  return node
    .lineage()
    .find(
      (each) =>
        each.fills("try_statement", "body") ||
        (each.fills("with_statement", "body") && /suppress|[rR]aises/.test(each.parent?.parts[0]?.text ?? "")),
    );
}
