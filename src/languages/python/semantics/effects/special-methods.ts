// The methods that Python calls for an operator or a conversion, as `__str__` for `f"{name}"`.

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, withoutBrackets } from "../../syntax/nodes.js";
import { ancestryOf, type ClassSite, classesNamedBy } from "../scopes/classes.js";
import { annotationOf } from "./values.js";

const CONVERSIONS = "str|repr|format";
const ARITHMETIC = "[ri]?(add|sub|mul|matmul|\\w+div|mod|pow|[lr]shift|and|x?or)";

/** By the kind of an operation, or by the built-in that it calls. */
const CALLED_BY: [RegExp, string][] = [
  [/^(interpolation|str|repr|format|print|ascii)$/, CONVERSIONS],
  [/^binary_operator$/, ARITHMETIC],
  [/^unary_operator$/, "neg|pos|invert"],
  [/^(comparison_operator|min|max)$/, "eq|ne|[lg][te]|contains"],
  [/^(boolean_operator|not_operator|conditional_expression|bool|len)$/, "bool|len"],
  [/^subscript$/, "(get|set|del)item"],
  [/^(abs|int|float|hash|round)$/, "abs|int|float|index|hash|round"],
];

/** The methods of the workspace that `operation` may run on `operand`, where its class is in sight. */
export function specialMethodsOf(file: SourceFile, operation: TreeNode, operand: TreeNode): ClassSite[] {
  const kind = operation.is("call") ? calledNameOf(operation) : operation.kind;
  const methods = CALLED_BY.find(([kinds]) => kinds.test(kind))?.[1];
  if (methods === undefined) return [];
  const called = new RegExp(`^__(${methods}${operation.child("%") ? `|${CONVERSIONS}` : ""})__$`);
  return classesOf(file, operand)
    .flatMap(ancestryOf)
    .flatMap(({ file: home, node }) =>
      (node.field("body")?.parts ?? [])
        .filter((each) => each.is("function_definition") && called.test(each.field("name")?.text ?? ""))
        .map((method) => ({ file: home, node: method })),
    );
}

/** The classes that an expression constructs, or that its variable is declared with or assigned from. */
function classesOf(file: SourceFile, expression: TreeNode): ClassSite[] {
  const node = withoutBrackets(expression);
  const variable = file.names.at(node)?.variable;
  const values = variable?.writes.flatMap((write) => assignedValueOf(write.node) ?? []) ?? [node];
  const named = [
    ...values.flatMap((value) => (value.is("call") ? value.parts.slice(0, 1) : [])),
    ...((variable && annotationOf(variable)?.parts) ?? []),
  ];
  return named.filter((each) => /^_?[A-Z]/.test(calledNameOf(each))).flatMap((each) => classesNamedBy(file, each));
}
