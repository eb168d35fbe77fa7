import type { Citation } from "../../../../plan/draft.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { effectsOf, firstClash } from "../../semantics/effects/effects.js";
import type { Call } from "../../semantics/uses/callable.js";
import { argumentsOf, isByName } from "../../syntax/signature.js";
import type { Shuffle } from "./shuffle.js";

/**
 * Swaps the arguments of a call. Where that would leave a gap or change the order of effects, they stay where they
 * are and are passed by name. Returns what prevents both.
 */
export function reorderArguments(
  shuffle: Shuffle,
  { file, node, passesReceiver }: Call,
  sources: readonly number[],
  keywordAt: (position: number) => string | undefined,
): Citation[] {
  const given = argumentsOf(node)
    .filter((each) => !isByName(each))
    .slice(Number(passesReceiver));
  const firstMoved = sources.findIndex((source, index) => source !== index);
  const spread = given.find((each) => each.is("list_splat"));
  const cannotTell = spread ? [file.cite(spread, "this may fill a parameter that moves")] : [];
  if (spread && given.indexOf(spread) < sources.length) return cannotTell;
  if (given.length <= firstMoved) return [];

  const swapped = given.flatMap((_, index) => given[sources[index] ?? index] ?? []);
  if (swapped.length === given.length && !swapsEffects(file, given, swapped)) {
    for (const [index, slot] of given.entries()) shuffle.put(file, slot, swapped[index] ?? slot);
    return [];
  }
  if (spread) return cannotTell;
  for (const [position, argument] of [...given.entries()].slice(firstMoved)) {
    const keyword = keywordAt(position);
    if (keyword === undefined) return [file.cite(argument, "this can neither change its place nor be passed by name")];
    if (argument.fills("call", "arguments")) shuffle.put(file, argument, argument, `(${keyword}=`, ")");
    else if (argument.is("named_expression")) shuffle.put(file, argument, argument, `${keyword}=(`, ")");
    else shuffle.put(file, argument, argument, `${keyword}=`);
  }
  return [];
}

/** Whether two expressions that may affect each other change places. */
export function swapsEffects(file: SourceFile, before: readonly TreeNode[], after: readonly TreeNode[]): boolean {
  return before.some((earlier, index) =>
    before
      .slice(index + 1)
      .filter((later) => after.indexOf(later) < after.indexOf(earlier))
      .some((later) => firstClash(effectsOf(file, earlier), effectsOf(file, later))),
  );
}
