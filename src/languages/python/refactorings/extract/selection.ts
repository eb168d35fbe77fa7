import { MortiseError } from "../../../../workspace/errors.js";
import type { Span } from "../../../../workspace/text-file.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { isTarget } from "../../semantics/scopes/members.js";
import { COMPREHENSIONS } from "../../syntax/names.js";
import { docstringOf, IMPORTS, statementOf } from "../../syntax/nodes.js";

const EXPRESSIONS = [
  ...COMPREHENSIONS,
  ..."identifier attribute subscript call integer float string concatenated_string true false none list set dictionary tuple expression_list parenthesized_expression binary_operator unary_operator boolean_operator not_operator comparison_operator conditional_expression lambda await named_expression".split(
    " ",
  ),
];

/** Whole statements of one block, or one expression. The span includes the comments that were selected with them. */
export interface Selection extends Span {
  nodes: readonly TreeNode[];
  first: TreeNode;
  last: TreeNode;
  isExpression: boolean;
}

export function selectExpression(file: SourceFile, given: Span): TreeNode {
  const span = trimmed(file.root, given).code;
  const node = expressionAt(file, span);
  if (node) return node;
  const nearest = file.root
    .covering(span)
    .lineage()
    .find((each) => isValue(file, each));
  throw invalidSelection(file, "The selection is not an expression that has a value of its own.", nearest);
}

export function selectCode(file: SourceFile, given: Span): Selection {
  const { code, withComments } = trimmed(file.root, given);
  const around = file.root.covering(code);
  const blocks = around.lineage().filter((each) => each.is("block", "module"));
  const nodes = blocks[0]?.parts.filter(({ start, end }) => start < code.end && end > code.start) ?? [];
  const [first, last] = [nodes[0], nodes.at(-1)];
  if (first && last && first.start === code.start && endOfCode(last) === code.end && !first.is("case_clause")) {
    if (blocks[0] && docstringOf(blocks[0]) === first && !blocks[0].parent?.is("if_statement", "for_statement")) {
      const rest = nodes[1] && { start: nodes[1].start, end: last.end };
      throw invalidSelection(file, "The selection holds a docstring, which must stay where it is.", rest);
    }
    return {
      start: withComments.start,
      end: Math.max(withComments.end, code.end),
      nodes,
      first,
      last,
      isExpression: false,
    };
  }
  const node = expressionAt(file, code);
  if (node) return { start: node.start, end: node.end, nodes: [node], first: node, last: node, isExpression: true };
  const nearest =
    around.lineage().find((each) => isValue(file, each)) ??
    (first && last ? { start: first.start, end: last.end } : statementOf(around));
  throw invalidSelection(file, "The selection is neither whole statements of one block nor an expression.", nearest);
}

/** Without the comments at either end. */
export function codeSpanOf({ first, last, isExpression }: Pick<Selection, "first" | "last" | "isExpression">): Span {
  return { start: first.start, end: isExpression ? last.end : endOfCode(last) };
}

/** Where a statement ends, without the comments that the parser counts as part of its last block. */
function endOfCode(node: TreeNode): number {
  const last = node.children.findLast((child) => !child.isComment && !child.is(";"));
  return last && !node.is("string") ? endOfCode(last) : node.end;
}

function expressionAt(file: SourceFile, span: Span): TreeNode | undefined {
  const exact = file.root
    .covering(span)
    .lineage()
    .find((each) => contains(span, each) && contains(each, span) && isValue(file, each));
  // A generator that is a call's only argument shares the call's brackets.
  const around = file.root.covering(span);
  const isBare =
    around.is("generator_expression") && around.parts[0]?.start === span.start && around.parts.at(-1)?.end === span.end;
  return exact ?? (isBare ? around : undefined);
}

export function isValue({ names }: SourceFile, node: TreeNode): boolean {
  if (!node.is(...EXPRESSIONS) || isTarget(node) || node.closest("type", "case_pattern", ...IMPORTS)) return false;
  if (node.parent?.is("concatenated_string") || (node.is("lambda", "await") && node.children.length === 0))
    return false;
  if (node.parent?.parent && docstringOf(node.parent.parent) === node.parent) return false;
  return !node.is("identifier") || names.at(node)?.access === "read";
}

function trimmed(root: TreeNode, given: Span): { code: Span; withComments: Span } {
  const shrink = ({ start, end }: Span, skipsComments: boolean): Span => {
    if (start >= end) return { start, end: start };
    if (/\s/.test(root.source.charAt(start)))
      return shrink(
        { start: start + 1 + Math.max(0, root.source.slice(start + 1, end).search(/\S|$/)), end },
        skipsComments,
      );
    if (/[\s;]/.test(root.source.charAt(end - 1)))
      return shrink({ start, end: start + root.source.slice(start, end - 1).trimEnd().length }, skipsComments);
    const [head, tail] = [root.at(start), root.at(end - 1)];
    if (skipsComments && head.isComment) return shrink({ start: head.end, end }, true);
    if (skipsComments && tail.isComment) return shrink({ start, end: tail.start }, true);
    return { start: head.isComment ? head.start : start, end: tail.isComment ? tail.end : end };
  };
  return { code: shrink(given, true), withComments: shrink(given, false) };
}

function invalidSelection({ path, project }: SourceFile, problem: string, nearest: Span | undefined): MortiseError {
  if (!nearest) return new MortiseError("E_INVALID_ARGUMENT", `${problem} Select other code.`, { path });
  const range = project.snapshot.document(path).range(nearest);
  return new MortiseError(
    "E_INVALID_ARGUMENT",
    `${problem} The nearest valid range in ${path} is ${JSON.stringify(range)}.`,
    { path, range },
  );
}
