import type { TreeNode } from "../../tree-sitter/tree.js";

const EFFECT =
  /^(call_expression|method_invocation|invocation_expression|macro_invocation|await_expression|try_expression|(implicit_)?(object|array)_creation_expression|composite_literal)$/;
const WRITE =
  /^(assignment(_expression|_statement)?|compound_assignment_expr|update_expression|(inc|dec)_statement|short_var_declaration)$/;
const TRAP =
  /^(index_expression|array_access|element_access_expression|field_access|selector_expression|member_access_expression|cast_expression)$/;
const LOOP = /^(for|foreach|enhanced_for|while|do|loop|repeat_while)_(statement|expression)$/;
const CLOSURE = /^(func_literal|closure_expression|lambda_expression|lambda_literal|anonymous_method_expression)$/;
const BRANCH =
  /^(if|ternary|conditional|switch|match|expression_switch|type_switch|select|try)(_statement|_expression)$/;
const STATEMENTS =
  /^(block|statement_list|statements|constructor_body|switch_section|switch_block_statement_group|compilation_unit|source_file)$/;
/** Conversions and built-ins that are spelled as calls. */
const PURE_CALL =
  /^(len|cap|min|max|u?int\d*|float\d+|string|byte|rune|nameof|Some|Ok)\(|^[\w.]+\.(len|size|length)\(\)$/;

/** A node and all below it, in source order. */
export function nodesIn(node: TreeNode): TreeNode[] {
  return [node, ...node.parts.flatMap(nodesIn)];
}

export function isWrite(node: TreeNode): boolean {
  const kind = node.kind;
  return WRITE.test(kind) || (/^p(re|ost)fix_unary_expression$/.test(kind) && /\+\+|--/.test(node.text));
}

/** Whether running it twice, never or at another time could be noticed. */
export function isEffect(node: TreeNode): boolean {
  if (node.kind === "unary_expression") return node.text.startsWith("<-");
  return isWrite(node) || (EFFECT.test(node.kind) && !PURE_CALL.test(node.text));
}

export function hasEffect(node: TreeNode): boolean {
  return nodesIn(node).some(isEffect);
}

/** Whether it reads through a reference, or divides: it may fail, and a call may change its value. */
export function readsState(node: TreeNode): boolean {
  return nodesIn(node).some((each) => TRAP.test(each.kind) || /^[/%]$/.test(operatorOf(each)));
}

function operatorOf(node: TreeNode): string {
  return node.kind.endsWith("_expression") && node.children.length === 3 ? (node.children[1]?.text ?? "") : "";
}

/** The statement that a node is part of. */
export function statementOf(node: TreeNode): TreeNode {
  return node.lineage().find((each) => STATEMENTS.test(each.parent?.kind ?? "")) ?? node;
}

/** How often a node runs each time that `outer`, which holds it, runs. */
export function runsWithin(node: TreeNode, outer: TreeNode): "once" | "maybe" | "repeatedly" {
  let runs: "once" | "maybe" = "once";
  const lineage = node.lineage();
  for (const part of lineage.slice(0, lineage.indexOf(outer))) {
    const whole = part.parent ?? outer;
    const isLoopHead = ["init", "initializer", "value", "right"].some((name) => whole.field(name) === part);
    const isGoLoopHead = part.is("range_clause") || lineage.some((each) => each === part.field("initializer"));
    if (CLOSURE.test(whole.kind) || (LOOP.test(whole.kind) && !isLoopHead && !isGoLoopHead)) return "repeatedly";
    if (whole.parts[0] !== part && (BRANCH.test(whole.kind) || /^(&&|\|\||\?\?)$/.test(operatorOf(whole))))
      runs = "maybe";
  }
  return runs;
}
