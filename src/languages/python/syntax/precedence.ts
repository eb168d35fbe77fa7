import type { TreeNode } from "../../shared/tree/tree.js";

/** Loosest first. An operator stands for the binary expression that has it. */
const LEVELS = [
  "yield expression_list",
  "named_expression",
  "lambda",
  "conditional_expression",
  "or",
  "and",
  "not_operator",
  "comparison_operator",
  "|",
  "^",
  "&",
  "<< >>",
  "+ -",
  "* / // % @",
  "unary_operator",
  "**",
  "await",
].map((level) => level.split(" "));
const ATOM = LEVELS.length;

/** Whether `value` needs brackets to mean the same in the place of `slot`. */
export function needsBrackets(value: TreeNode, slot: TreeNode): boolean {
  if (value.is("integer") && slot.fills("attribute", "object")) return true;
  if (slot.parent?.is("interpolation") && value.text.startsWith("{")) return true;
  if (value.is("expression_list") && slot.parent?.is("assignment", "return_statement")) return false;
  return levelOf(value) < loosestAllowedAt(slot);
}

/** Whether an expression breaks its line where only brackets around it allow that. */
export function breaksLine(node: TreeNode): boolean {
  let depth = 0;
  let end = node.start;
  for (const child of node.is("string") ? [] : node.children) {
    if (
      depth === 0 &&
      (/(?<![\\\r])[\r\n]/.test(node.source.slice(Math.max(node.start, end), child.start)) || breaksLine(child))
    )
      return true;
    depth += Number(child.is("(", "[", "{")) - Number(child.is(")", "]", "}"));
    end = child.end;
  }
  return false;
}

function level(key: string): number {
  const index = LEVELS.findIndex((keys) => keys.includes(key));
  return index === -1 ? ATOM : index;
}

function levelOf(node: TreeNode): number {
  return level(node.is("binary_operator", "boolean_operator") ? (node.field("operator")?.text ?? "") : node.kind);
}

function loosestAllowedAt(slot: TreeNode): number {
  const { parent } = slot;
  if (!parent || parent.is("parenthesized_expression", "expression_statement")) return 0;
  const isFirst = parent.parts[0] === slot;
  switch (parent.kind) {
    case "binary_operator":
    case "boolean_operator":
      if (levelOf(parent) === level("**")) return isFirst ? level("await") : level("unary_operator");
      return levelOf(parent) + (isFirst || parent.is("boolean_operator") ? 0 : 1);
    case "comparison_operator":
    case "list_splat":
    case "dictionary_splat":
      return level("|");
    case "not_operator":
    case "unary_operator":
      return levelOf(parent);
    case "await":
      return ATOM;
    case "attribute":
    case "subscript":
    case "call":
      return isFirst ? ATOM : level("lambda");
    case "conditional_expression":
      return parent.parts[2] === slot ? level("conditional_expression") : level("or");
    case "for_in_clause":
    case "if_clause":
      return level("or");
    case "interpolation":
      return level("conditional_expression");
    default:
      return level("lambda");
  }
}
