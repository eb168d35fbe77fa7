// What is known of a string that code puts together.

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, contentOf, withoutBrackets } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";

/** What a key may be: the text that it spells, with `*` for each part that is computed. */
export type KeyPattern = string;

export const DEEPEST_KEY = 4;
const MOST_KEYS = 256;

/** The strings that an expression may be. */
export function keysOf(file: SourceFile, expression: TreeNode | undefined, depth = 0): KeyPattern[] {
  if (!expression || depth > DEEPEST_KEY) return ["*"];
  const node = withoutBrackets(expression);
  const of = (part: TreeNode | undefined): KeyPattern[] => keysOf(file, part, depth + 1);
  const [first, second, third] = node.parts;
  if (node.is("string")) {
    const spelled = (part: TreeNode): string =>
      part.is("interpolation") ? "*" : part.is("string_content") ? part.text : "";
    const filled = node.parts.map((part) => (part.is("interpolation") ? of(part.parts[0]) : [spelled(part)]));
    return [...new Set([node.parts.map(spelled).join(""), ...joined(filled)])];
  }
  if (node.is("concatenated_string")) return joined(node.parts.map(of));
  if (node.is("conditional_expression")) return [...of(first), ...of(third)];
  if (node.is("boolean_operator")) return [...of(first), ...of(second)];
  if (node.is("binary_operator") && node.child("+")) return joined([of(first), of(second)]);
  if (node.is("binary_operator") && node.child("%")) return of(first).map((key) => key.replace(/%(\(\w+\))?\w/g, "*"));
  if (node.is("call") && calledNameOf(node) === "format")
    return of(first?.parts[0]).map((key) => key.replace(/\{.*?\}/g, "*"));
  if (node.is("call") && calledNameOf(node) === "join") {
    const [list, separator] = [argumentsOf(node)[0], contentOf(first?.parts[0])?.text];
    if (list?.is("list", "tuple") && separator) return joined(list.parts.map(of), separator);
  }
  return keysOfVariable(file, node, of);
}

function keysOfVariable(
  file: SourceFile,
  name: TreeNode,
  of: (part: TreeNode | undefined) => KeyPattern[],
): KeyPattern[] {
  const targets = (file.names.at(name)?.variable.writes ?? []).map(({ node }) => node);
  if (targets.length === 0) return ["*"];
  const keys = targets.flatMap((target) => {
    if (target.fills("default_parameter", "name") || target.fills("typed_default_parameter", "name"))
      return ["*", ...of(target.parent?.field("value"))];
    const isLoop = target.fills("for_statement", "left") || target.fills("for_in_clause", "left");
    const items = isLoop ? target.parent?.field("right") : undefined;
    const [only, ...others] = file.names.at(items)?.variable.writes ?? [];
    const list = only && others.length === 0 ? assignedValueOf(only.node) : items;
    return list?.is("list", "tuple", "set", "expression_list") ? list.parts.flatMap(of) : of(assignedValueOf(target));
  });
  // Each `+=` may run or not.
  const appended = targets.filter((target) => target.fills("augmented_assignment", "left"));
  const tails = appended.map(({ parent }) => ["", ...of(parent?.field("right"))]);
  return tails.length === 0 ? keys : ["*", ...joined([keys.filter((key) => key !== "*"), ...tails])];
}

/** Each way to take one key from each part. Where there are too many, a part counts as computed. */
function joined(parts: readonly (readonly KeyPattern[])[], separator = ""): KeyPattern[] {
  let keys = [...(parts[0] ?? [""])];
  for (const part of parts.slice(1)) {
    const tails = keys.length * part.length > MOST_KEYS ? ["*"] : part;
    keys = keys.flatMap((key) => tails.map((tail) => key + separator + tail));
  }
  return keys;
}

/** Whether nothing is known about a key. So many names start with an underscore that this tells nothing either. */
export function isOpen(key: KeyPattern): boolean {
  return /^_?\*[*.]*$/.test(key);
}

export function fits(key: KeyPattern, name: string): boolean {
  const parts = key.split(/\*+/).map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(name);
}
