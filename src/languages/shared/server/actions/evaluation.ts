import type { TreeNode } from "../../tree/tree.js";

const CALL = /^(call_expression|method_invocation|invocation_expression|macro_invocation)$/;
const EFFECT =
  /^(call_expression|method_invocation|invocation_expression|macro_invocation|await_expression|try_expression|(implicit_)?(object|array)_creation_expression|composite_literal)$/;
const WRITE =
  /^(assignment(_expression|_statement)?|compound_assignment_expr|update_expression|(inc|dec)_statement|short_var_declaration|send_statement)$/;
const TRAP =
  /^(index_expression|array_access|element_access_expression|field_access|selector_expression|member_access_expression|cast_expression)$/;
const LOOP = /^(for|foreach|enhanced_for|while|do|loop|repeat_while)_(statement|expression)$/;
const CLOSURE = /^(func_literal|closure_expression|lambda_expression|lambda_literal|anonymous_method_expression)$/;
const BRANCH =
  /^(if|ternary|conditional|switch|match|expression_switch|type_switch|select|try)(_statement|_expression)$/;
const JUMP = /^((return|break|continue|throw|goto)_(statement|expression)|try_expression)$/;
const STATEMENTS =
  /^(block|statement_list|statements|constructor_body|switch_section|switch_block_statement_group|compilation_unit|source_file)$/;
/** Conversions, built-ins and the library's functions of numbers and strings. */
const PURE_CALLEE =
  /^(min|max|u?int\d*|float\d+|string|byte|rune|nameof|Some|Ok|format[! ]|[mM]ath\.(?!random)\w+|fmt\.Sprint\w*|strconv\.(Itoa|Quote)|strings\.(To|Trim|Has|Contains|Index|Repeat|Replace|Join)\w*)$/;
const SIZE_CALLEE = /^(len|cap)$|\.(len|size|length|is_empty|isEmpty)$/;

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
  return isWrite(node) || (EFFECT.test(node.kind) && !PURE_CALLEE.test(calleeOf(node)) && !isSizeCall(node));
}

/** All of a call before its arguments, such as `fmt.Println`. Empty for any other node. */
export function calleeOf(node: TreeNode): string {
  return CALL.test(node.kind) ? node.source.slice(node.start, node.children.at(-1)?.start) : "";
}

export function isSizeCall(node: TreeNode): boolean {
  return SIZE_CALLEE.test(calleeOf(node));
}

export function hasEffect(node: TreeNode): boolean {
  return nodesIn(node).some(isEffect);
}

/** Whether it reads through a reference, or divides: it may fail. */
export function mayFail(node: TreeNode): boolean {
  const divides = (each: TreeNode): boolean =>
    /^[/%]$/.test(operatorOf(each)) && !/_literal$/.test(each.parts.at(-1)?.kind ?? "");
  const isCallee = (each: TreeNode): boolean => PURE_CALLEE.test(each.text);
  return nodesIn(node).some(
    (each) =>
      (TRAP.test(each.kind) && !isCallee(each)) ||
      isDereference(each) ||
      divides(each) ||
      /\.(size|length|isEmpty)$/.test(calleeOf(each)),
  );
}

export function isDereference(node: TreeNode): boolean {
  return node.kind.endsWith("unary_expression") && node.text.startsWith("*");
}

export function isClosure(node: TreeNode): boolean {
  return CLOSURE.test(node.kind);
}

/** The statements and expressions in a node that leave the function or the block, without those of closures. */
export function jumpsIn(node: TreeNode): TreeNode[] {
  if (isClosure(node) || node.is("function_item", "local_function_statement")) return [];
  return [...(JUMP.test(node.kind) ? [node] : []), ...node.parts.flatMap(jumpsIn)];
}

/** The largest pieces of `outer` that end before a node starts. */
export function codeBefore(node: TreeNode, outer: TreeNode): TreeNode[] {
  const lineage = node.lineage();
  return lineage
    .slice(0, lineage.indexOf(outer))
    .reverse()
    .flatMap((part) => part.parent?.parts.filter(({ end }) => end <= part.start) ?? []);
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
