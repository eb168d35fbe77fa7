import type { TreeNode } from "../../shared/tree/tree.js";
import { parameterNameOf } from "./names.js";
import { calledNameOf, classOf, decoratorsOf } from "./nodes.js";

export interface Parameter {
  node: TreeNode;
  name: string;
  /** `rest` is `*args`, and `keywords` is `**options`. */
  kind: "positional-only" | "plain" | "rest" | "keyword-only" | "keywords";
  fallback: TreeNode | undefined;
}

export function parametersOf(definition: TreeNode): Parameter[] {
  const parts = definition.field("parameters")?.parts ?? [];
  const slash = parts.findIndex((each) => each.is("positional_separator"));
  const star = parts.findIndex(({ text }) => text.startsWith("*"));
  const kindAt = (index: number, { text }: TreeNode): Parameter["kind"] => {
    if (text.startsWith("*")) return text.startsWith("**") ? "keywords" : "rest";
    if (index < slash) return "positional-only";
    return star >= 0 && index > star ? "keyword-only" : "plain";
  };
  return parts.flatMap((node, index) => {
    const name = parameterNameOf(node)?.text;
    return name === undefined ? [] : { node, name, kind: kindAt(index, node), fallback: node.field("value") };
  });
}

export function isPositional({ kind }: Parameter): boolean {
  return kind === "positional-only" || kind === "plain";
}

export function isDecoratedWith(definition: TreeNode, name: string): boolean {
  return decoratorsOf(definition).some((each) => calledNameOf(each) === name);
}

/** Whether its first parameter is `self` or `cls`. */
export function hasReceiver(definition: TreeNode): boolean {
  return classOf(definition) !== undefined && !isDecoratedWith(definition, "staticmethod");
}

/** The arguments of a call, in source order. A generator that is the only one shares the call's brackets. */
export function argumentsOf(call: TreeNode): readonly TreeNode[] {
  const list = call.field("arguments");
  return list?.is("argument_list") ? list.parts : list ? [list] : [];
}

export function isByName(argument: TreeNode): boolean {
  return argument.is("keyword_argument", "dictionary_splat");
}
