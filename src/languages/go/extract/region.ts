import { refusal } from "../../../plan/refusal.js";
import type { MortiseError } from "../../../workspace/errors.js";
import type { FileSpan, Span } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { isClosure, jumpsIn } from "../../shared/server/actions/evaluation.js";
import { contains, type TreeNode } from "../../shared/tree/tree.js";
import { goTreeOf } from "../packages.js";

const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal"];
const BREAKABLE = /^(for|expression_switch|type_switch|select)_statement$/;

/** Whole statements of one block, or one expression. */
export interface Region extends FileSpan {
  nodes: TreeNode[];
  isExpression: boolean;
  /** What holds it at the top of the file. */
  declaration: TreeNode;
  /** Those of the innermost function around it. */
  resultTypes: string[];
  /** Its `return`, `break` and `continue` statements that lead out of it. */
  exits: TreeNode[];
  alwaysReturns: boolean;
}

export function readRegion(context: Context, selection: FileSpan): Region {
  const { path } = selection;
  const root = goTreeOf(context.snapshot, path);
  const text = root.source.slice(selection.start, selection.end);
  const span = { start: selection.end - text.trimStart().length, end: selection.start + text.trimEnd().length };
  const nodes = nodesOf(root, span);
  const [first, last] = [nodes[0], nodes.at(-1)];
  const declaration = first?.lineage().at(-2);
  if (!first || !last || !declaration) {
    const remedy = "Select whole statements of one block, or one expression.";
    throw refuseAt(context, selection, span, "the selection cuts through the code", remedy);
  }
  const holder = first.parent?.closest(...FUNCTIONS);
  const result = holder?.field("result");
  const isExpression = !first.parent?.is("statement_list");
  const exits = nodes.flatMap(jumpsIn).filter((jump) => !contains(span, targetOf(jump)));
  const isTail = first.parent?.parent?.parent === holder && last === last.parent?.parts.at(-1);
  const region = {
    path,
    ...span,
    nodes,
    isExpression,
    declaration,
    resultTypes: resultTypesOf(result),
    exits,
    alwaysReturns:
      exits.length > 0 &&
      exits.every((exit) => exit.is("return_statement")) &&
      (last.is("return_statement") || (isTail && result !== undefined)),
  };
  assertMovable(context, region, isTail && !result);
  return region;
}

export function refuseAt(
  { snapshot }: Context,
  { path }: FileSpan,
  { start }: Span,
  reason: string,
  remedy: string,
): MortiseError {
  const places = [{ path, offset: start, reason }];
  return refusal(snapshot, { name: "E_UNSAFE_REFACTORING", problem: "This cannot become a function.", remedy, places });
}

function nodesOf(root: TreeNode, span: Span): TreeNode[] {
  const covering = root.covering(span);
  const same = covering.lineage().filter((node) => contains(span, node));
  const statement = same.find(({ parent }) => parent?.is("statement_list"));
  if (statement) return [statement];
  const expression = same.find(({ kind }) => /_(expression|literal)$/.test(kind));
  if (expression) return [expression];
  const list = covering.is("statement_list") ? covering : covering.child("statement_list");
  const touched = list?.parts.filter(({ start, end }) => start < span.end && span.start < end) ?? [];
  const isClean = (offset: number): boolean =>
    root.at(offset).isComment ||
    touched.includes(list?.parts.find((part) => contains(part, { start: offset, end: offset + 1 })) ?? root);
  return touched.every((node) => contains(span, node)) && isClean(span.start) && isClean(span.end - 1) ? touched : [];
}

/** The statement or function that a jump leaves or repeats. */
function targetOf(jump: TreeNode): TreeNode {
  const label = jump.child("label_name")?.text;
  const isTarget = (node: TreeNode): boolean =>
    label
      ? node.field("label")?.text === label
      : jump.is("break_statement")
        ? BREAKABLE.test(node.kind)
        : jump.is("continue_statement") && node.is("for_statement");
  return jump.lineage().find(isTarget) ?? jump.root;
}

function resultTypesOf(result: TreeNode | undefined): string[] {
  if (!result?.is("parameter_list")) return result ? [result.text] : [];
  return result.parts.flatMap((part) => {
    const count = Math.max(1, part.fields("name").filter((name) => name.is("identifier")).length);
    return Array<string>(count).fill(part.field("type")?.text ?? "");
  });
}

/** `endsFunction`: nothing runs after the code, not even the setting of a result. */
function assertMovable(context: Context, region: Region, endsFunction: boolean): void {
  const { nodes, exits, resultTypes, alwaysReturns } = region;
  const refuse = (node: TreeNode, reason: string): MortiseError =>
    refuseAt(context, region, node, reason, "Leave that statement out of the selection.");
  const own = nodes
    .flatMap((node) =>
      node.descendants("defer_statement", "goto_statement", "fallthrough_statement", "call_expression"),
    )
    .filter((node) => !node.lineage().some((each) => isClosure(each) && contains(region, each)));
  for (const node of own) {
    if (node.is("defer_statement") && !endsFunction) throw refuse(node, "this would run when the new function ends");
    if (node.text === "recover()") throw refuse(node, "recover would no longer stop the panic");
    if (node.is("goto_statement", "fallthrough_statement")) throw refuse(node, "this jump cannot be followed");
  }
  for (const exit of exits.filter((each) => each.is("return_statement"))) {
    const count = exit.child("expression_list")?.parts.length ?? 0;
    if (count !== resultTypes.length && (count === 0 || !alwaysReturns))
      throw refuse(exit, "this does not list each result");
  }
}
