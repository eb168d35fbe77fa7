import type { TreeNode } from "../../../shared/tree/tree.js";
import { annotationOf } from "../../semantics/effects/values.js";
import type { Variable } from "../../syntax/names.js";
import { ownDescendants, topLevelOf } from "../../syntax/nodes.js";
import type { Region } from "./data-flow.js";
import type { Exits } from "./exits.js";

/** A written type is copied only where a type checker would not have narrowed it before the selection. */
export function parameterText(region: Region, variable: Variable): string {
  const type = annotationOf(variable);
  const isNarrowed = variable.occurrences.some(
    ({ node }) =>
      /^(isinstance|callable|hasattr|type)$/.test(node.parent?.previous?.text ?? "") ||
      node.fills("match_statement", "subject"),
  );
  const isPlain =
    type &&
    !/\||\b(Optional|Union|Final|ClassVar|object|None)\b/.test(type.text) &&
    !isNarrowed &&
    variable.writes.length === 1;
  const isScalar = /^(int|float|str|bool|bytes)$/.test(type?.text ?? "");
  return type && (isScalar || isPlain) && isPortable(region, type) && !type.parent?.parts[0]?.kind.includes("splat")
    ? `${variable.name}: ${type.text}`
    : variable.name;
}

export function returnTypeText(region: Region, exits: Exits): string {
  const type = region.frame.node.field("return_type");
  const isGenerator = ownDescendants(region.frame.node.field("body") ?? region.selection.first, "yield").length > 0;
  if (!type || isGenerator || region.selection.isExpression || exits.returns === "other") return "";
  if (exits.returns !== "same") return exits.returns === "bool" ? " -> bool" : " -> None";
  // Code that seems to run off its end may rest on a call that never returns, which needs types that are not copied.
  return region.exits.length === 0 && isPortable(region, type) && !/TypeGuard|TypeIs/.test(type.text)
    ? ` -> ${type.text}`
    : "";
}

/** Whether a type can be evaluated where the new function is defined, and means the same there. */
function isPortable({ file, selection }: Region, type: TreeNode): boolean {
  const top = topLevelOf(selection.first);
  const exists = ({ writes }: Variable): boolean =>
    writes.every(({ node, end }) => end <= top.start && !topLevelOf(node).is("if_statement"));
  // An alias may hide a union, and a type variable means something only in its own signature.
  const isAlias = ({ writes }: Variable): boolean => writes.some(({ node }) => node.fills("assignment", "left"));
  return (
    !/[\r\n]|\bSelf\b/.test(type.text) &&
    file.names
      .within(type)
      .every(
        ({ variable, isQuoted }) =>
          variable.scope === file.names.module &&
          !isAlias(variable) &&
          (file.defersAnnotations || isQuoted || exists(variable)),
      )
  );
}
