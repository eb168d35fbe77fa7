import type { TreeNode } from "../../../shared/tree/tree.js";
import { COMPREHENSIONS } from "../../syntax/names.js";
import { statementOf } from "../../syntax/nodes.js";

/** Why an expression does not run exactly once each time that its statement starts. Undefined if it does. */
export function conditionOn(expression: TreeNode): { node: TreeNode; reason: string } | undefined {
  const statement = statementOf(expression);
  for (let node = expression; node !== statement && node.parent; node = node.parent) {
    const reason = reasonAt(node, node.parent, expression);
    if (reason) return { node: node.parent, reason };
  }
  return statement.is("case_clause") ? { node: statement, reason: "it runs only if this case matches" } : undefined;
}

function reasonAt(node: TreeNode, parent: TreeNode, expression: TreeNode): string | undefined {
  const index = parent.parts.indexOf(node);
  if (parent.is(...COMPREHENSIONS)) {
    const isFirstIterable = node === parent.child("for_in_clause") && expression.start >= (node.parts[1]?.start ?? 0);
    return isFirstIterable ? undefined : "it runs once for each item";
  }
  if (node.fills("lambda", "body")) return "it runs whenever this lambda is called";
  if (node.fills("while_statement", "condition")) return "it runs before each pass of this loop";
  if (parent.kind.startsWith("except")) return "it runs only after an exception";
  const isGuarded =
    parent.is("elif_clause") ||
    (parent.is("boolean_operator", "assert_statement") && index > 0) ||
    (parent.is("comparison_operator") && index > 1) ||
    (parent.is("conditional_expression") && index !== 1);
  return isGuarded ? "it runs only under this condition" : undefined;
}
