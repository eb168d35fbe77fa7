import { type TreeNode, treeOfText } from "../../../shared/tree/tree.js";
import { breaksLine, needsBrackets } from "../../syntax/precedence.js";
import type { Body } from "./body.js";

// Expressions that exist only as text, since arguments have taken the places of parameters.

/** What a body returns, as one expression. */
export function resultText({ branches, result }: Body, copy: (node: TreeNode) => string): string {
  const last = result ? copy(result) : "None";
  const [inValue, inCondition, inRest] = expressionOf("a if b else c")?.parts ?? [];
  if (branches.length === 0 || !inValue || !inCondition || !inRest) return last;
  const choices = branches.map(
    ({ condition, value }) => `${bracketed(copy(value), inValue)} if ${bracketed(copy(condition), inCondition)} else `,
  );
  return choices.join("") + bracketed(last, inRest);
}

function expressionOf(text: string): TreeNode | undefined {
  const outer = treeOfText("python", `(${text}\n)`).parts[0]?.parts[0];
  return outer?.is("parenthesized_expression") ? outer.parts[0] : undefined;
}

/** A bare tuple, as after `return`, parses only with brackets. */
export function bracketed(text: string, slot: TreeNode): string {
  const value = expressionOf(text);
  const isWhole = slot.parent?.is("return_statement", "assignment") === true && !text.includes("\n");
  return (value ? needsBrackets(value, slot) || breaksLine(value) : !isWhole) ? `(${text})` : text;
}

export function asValue(text: string): string {
  const value = expressionOf(text);
  return !value || value.is("named_expression") || breaksLine(value) ? `(${text})` : text;
}
