// A declaration gives its value a type, and a call holds its result together. rust-analyzer keeps neither when it
// inlines, so both are spelled out first:
//
//   10 - minus(a, b)        10 - (minus(a, b))
//   flip(1)                 flip(1u8)

import { ChangeSet, type Place } from "../../plan/change-set.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { nodesIn } from "../shared/server/actions/evaluation.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";

/** Without i32 and f64, which bare numbers are anyway. */
const NUMBER_TYPE = /^([iu](8|16|64|128|size)|u32|f32)$/;
const OPERATION = /^(binary|unary|parenthesized)_expression$/;
const BINDS_TIGHTLY = /^(binary|unary|type_cast|field|index|reference|try|await|range)_expression$/;
const HOLDS_TOGETHER = /^(identifier|macro_invocation|\w+_literal|(call|field|index|parenthesized|tuple)_expression)$/;

export function pinMeanings(snapshot: Snapshot, declared: Place, uses: readonly Place[]): ChangeSet {
  const changes = new ChangeSet(snapshot);
  const nodeAt = ({ path, offset }: Place): TreeNode => treeOf("rust", snapshot.document(path)).at(offset);
  const declaration = nodeAt(declared).parent;
  const type = (declaration?.field("type") ?? declaration?.field("return_type"))?.text ?? "";
  const body = declaration?.field("body")?.parts ?? [];
  const parameters = declaration?.field("parameters")?.parts.filter((part) => part.is("parameter")) ?? [];
  if (!declaration?.is("const_item"))
    giveType(changes, declared.path, declaration?.field("value") ?? body.at(-1), type);

  for (const use of uses) {
    const name = nodeAt(use);
    const named =
      name.lineage().findLast((node) => node.end === name.end && /identifier$|^field_expression$/.test(node.kind)) ??
      name;
    const call = named.fills("call_expression", "function") ? named.parent : undefined;
    const wrap = ({ start, end }: TreeNode, cast: string): void => {
      changes.insert({ path: use.path, offset: start }, "(");
      changes.insert({ path: use.path, offset: end }, `${cast})`);
    };
    if (call) {
      const values = call.field("arguments")?.parts ?? [];
      for (const [index, parameter] of parameters.entries())
        giveType(changes, use.path, values.at(index - parameters.length), parameter.field("type")?.text ?? "");
      const isWhole = body.length === 1 && HOLDS_TOGETHER.test(body[0]?.kind ?? "");
      if (BINDS_TIGHTLY.test(call.parent?.kind ?? "") && !isWhole) wrap(call, "");
    } else if (declaration?.is("const_item") && NUMBER_TYPE.test(type) && decidesType(named))
      wrap(named, ` as ${type}`);
  }
  return changes;
}

/** Gives a suffix to a value that is made of bare numbers only. */
function giveType(changes: ChangeSet, path: string, value: TreeNode | undefined, type: string): void {
  const leaves = value && NUMBER_TYPE.test(type) ? leavesIn(value) : [];
  const [first] = leaves;
  if (first && leaves.every(isBareNumber))
    changes.insert({ path, offset: first.end }, first.text.endsWith(".") ? `0${type}` : type);
}

/** Whether nothing else gives a type to the arithmetic around a name. */
function decidesType(name: TreeNode): boolean {
  const whole = name.lineage().find(({ parent }) => !OPERATION.test(parent?.kind ?? "")) ?? name;
  const isUntyped =
    whole.fills("field_expression", "value") ||
    (whole.fills("let_declaration", "value") && !whole.parent?.field("type"));
  const others = leavesIn(whole).filter(({ start }) => start < name.start || start >= name.end);
  return (whole !== name || isUntyped) && (others.every(isBareNumber) || name.next?.text === "<<");
}

function leavesIn(node: TreeNode): TreeNode[] {
  return nodesIn(node).filter(({ parts }) => parts.length === 0);
}

function isBareNumber({ kind, text }: TreeNode): boolean {
  return /^(integer|float)_literal$/.test(kind) && !/[iuf](\d+|size)$/.test(text);
}
