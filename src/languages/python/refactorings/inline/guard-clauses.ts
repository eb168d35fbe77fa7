// A procedure's early returns become conditions on the code that follows them.
//
//   if not name:                if name:
//       return             →        print(name)
//   print(name)

import type { Span } from "../../../../workspace/text-file.js";
import { commentedSpanOf } from "../../../shared/syntactic/trivia.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { indentUnitIn } from "../../rewrite/layout.js";
import { pythonDescription } from "../../syntax/description.js";
import { withoutBrackets } from "../../syntax/nodes.js";
import type { Body } from "./body.js";

/** Gives source text as it must read at the call, some levels deeper. Its first line is not indented. */
type Copier = (span: Span, model: TreeNode, deeper: string) => string;

/** Whether it returns nothing, and early only at the end of a plain `if`. */
export function hasOnlyGuardClauses({ earlyReturns, resultParts, block }: Body): boolean {
  const endsGuard = (exit: TreeNode): boolean =>
    /^return( None)?$/.test(exit.text) &&
    exit.parent?.parts.at(-1) === exit &&
    exit.parent.fills("if_statement", "consequence") &&
    exit.parent.parent?.parent === block &&
    !exit.parent.parent.field("alternative");
  return resultParts.length === 0 && earlyReturns.every(endsGuard);
}

/** The body's statements, of which each starts a line at the indentation of the call. */
export function guardedLines(body: Body, copy: Copier): string[] {
  const unit = indentUnitIn(body.file);
  const lines: string[] = [];
  let deeper = "";
  let run: TreeNode[] = [];
  const write = (statements: readonly TreeNode[], indent: string): void => {
    const [first, last] = [statements[0], statements.at(-1)];
    if (!first || !last) return;
    const span = {
      start: commentedSpanOf(pythonDescription, first).start,
      end: commentedSpanOf(pythonDescription, last).end,
    };
    lines.push(indent + copy(span, first, indent));
  };
  for (const statement of body.statements) {
    const condition = statement.field("condition");
    const branch = statement.field("consequence")?.parts ?? [];
    if (!condition || !body.earlyReturns.some((exit) => branch.includes(exit))) {
      run.push(statement);
      continue;
    }
    write(run, deeper);
    run = [];
    const isLast = statement === body.statements.at(-1);
    const { start } = commentedSpanOf(pythonDescription, statement);
    const head = deeper + copy({ start, end: condition.start }, statement, deeper);
    const text = (node: Span): string => copy(node, statement, deeper);
    if (branch.length === 1 && !isLast) lines.push(`${head}${negated(condition, text)}:`);
    else {
      lines.push(`${head}${text(condition)}:`);
      write(branch.slice(0, -1), deeper + unit);
      if (branch.length === 1) lines.push(`${deeper}${unit}pass`);
      if (!isLast) lines.push(`${deeper}else:`);
    }
    const comments = statement
      .descendants("comment")
      .filter((each) => branch.length === 1 && each.start >= condition.end);
    deeper += unit;
    lines.push(...comments.map((each) => deeper + each.text));
  }
  write(run, deeper);
  return lines;
}

function negated(condition: TreeNode, text: (span: Span) => string): string {
  const [left, right, third] = condition.parts;
  if (condition.is("not_operator") && left) return text(left.text.includes("\n") ? left : withoutBrackets(left));
  const operator = left && right && !third ? condition.source.slice(left.end, right.start).trim() : "";
  const opposite = { is: "is not", "is not": "is", in: "not in", "not in": "in" }[operator];
  if (condition.is("comparison_operator") && left && right && opposite)
    return `${text(left)} ${opposite} ${text(right)}`;
  const isLoose = condition.is(
    "boolean_operator",
    "conditional_expression",
    "named_expression",
    "lambda",
    "comparison_operator",
  );
  const copied = text(condition);
  // An argument that stands in for a plain name may be any expression.
  return isLoose || (condition.is("identifier") && /\s/.test(copied)) ? `not (${copied})` : `not ${copied}`;
}
