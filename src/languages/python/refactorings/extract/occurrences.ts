// Which copies of an expression have the same value, so that one name can stand for them all.

import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { EXCEPTION, effectsOf, firstClash, ownEffectsOf } from "../../semantics/effects/effects.js";
import { overtakenBy } from "../../semantics/effects/hoisting.js";
import { freeNamesIn, isFresh } from "../../semantics/effects/values.js";
import { conditionOn } from "../../semantics/flow/conditions.js";
import { Flow, reachFrom } from "../../semantics/flow/flow.js";
import { frameOf } from "../../syntax/names.js";
import { docstringOf, statementOf, topLevelOf } from "../../syntax/nodes.js";
import { codeSpanOf, isValue, type Selection } from "./selection.js";

/** In source order. The variable goes before the statement of the first, which always runs ahead of the others. */
export function occurrencesOfVariable(file: SourceFile, node: TreeNode): TreeNode[] {
  const { names } = file;
  const scope = names.scopeAt(statementOf(node));
  const copies = copiesOf(file, node).filter((each) => names.scopeAt(each) === scope);
  const effects = effectsOf(file, node);
  const reads = effects.filter(({ state }) => state !== EXCEPTION);
  const flow = new Flow(names, frameOf(scope));
  for (const first of copies.filter(({ start }) => start <= node.start)) {
    const statement = statementOf(first);
    const block = statement.parent;
    if (!block?.is("block", "module") || statement.is("case_clause")) continue;
    if (conditionOn(first) || overtakenBy(file, first, effects)) continue;
    const keepsValue = (copy: TreeNode): boolean => {
      const earlier = reachFrom(flow.before(copy), {
        backwards: true,
        until: (point) => point.node === statement && point.when === "before",
      });
      const passed = [...earlier].flatMap((point) => (point.when === "after" ? ownEffectsOf(file, point.node) : []));
      return firstClash(reads, passed) === undefined;
    };
    const others = copies.filter((each) => each.start > first.start && contains(block, each) && keepsValue(each));
    if (first === node || others.includes(node)) return [first, ...others];
  }
  return [node];
}

/** In source order: those that run once all of the names in them are set. */
export function occurrencesOfConstant(file: SourceFile, node: TreeNode): TreeNode[] {
  const ready = Math.max(
    0,
    ...freeNamesIn(file, node).flatMap(({ variable }) => variable.writes.map(({ end }) => end)),
  );
  return copiesOf(file, node).filter((each) => each === node || topLevelOf(each).start >= ready);
}

/** Where each run acts, or makes a new object, only the expression itself. */
function copiesOf(file: SourceFile, node: TreeNode): TreeNode[] {
  if (isFresh(file, node) || effectsOf(file, node).some(({ changes }) => changes)) return [node];
  const [spelling, free] = [spellingOf(node), freeNamesIn(file, node)];
  const meansSame = (copy: TreeNode): boolean => {
    const others = freeNamesIn(file, copy);
    return others.length === free.length && others.every(({ variable }, at) => variable === free[at]?.variable);
  };
  return file.root
    .descendants(node.kind)
    .filter(
      (each) =>
        each === node || (isValue(file, each) && spellingOf(each) === spelling && meansSame(each) && !isShown(each)),
    );
}

/** The code elsewhere in the file that is written like the selection, whatever its names mean. None overlaps. */
export function selectionsLike(file: SourceFile, model: Selection): Selection[] {
  const { isExpression, nodes: wanted } = model;
  const spellings = wanted.map(spellingOf);
  const found: Selection[] = [];
  for (const first of file.root.descendants(model.first.kind)) {
    if (isExpression ? !isValue(file, first) || isShown(first) : !isPlainStatement(first)) continue;
    const siblings = isExpression ? [first] : (first.parent?.parts ?? []);
    const nodes = siblings.slice(siblings.indexOf(first)).slice(0, wanted.length);
    const last = nodes.at(-1) ?? first;
    const span = codeSpanOf({ first, last, isExpression });
    const overlaps = [model, ...found].some(({ start, end }) => start < span.end && span.start < end);
    if (!overlaps && nodes.length === wanted.length && nodes.every((each, at) => spellingOf(each) === spellings[at]))
      found.push({ ...span, nodes, first, last, isExpression });
  }
  return found;
}

function isPlainStatement(node: TreeNode): boolean {
  return node.parent?.is("block", "module") === true && docstringOf(node.parent) !== node;
}

/** `f"{a + b=}"` prints the text of its expression. */
function isShown(copy: TreeNode): boolean {
  return copy.closest("interpolation")?.child("=") !== undefined;
}

/** Braces mark a block, since the words alone do not show where it ends. */
export function spellingOf(node: TreeNode): string {
  if (node.is("string") || node.children.length === 0) return node.text;
  const words = node.children.flatMap((each) => (each.isComment ? [] : spellingOf(each)));
  return node.is("block") ? `{${words.join("\n")}}` : words.join(" ");
}
