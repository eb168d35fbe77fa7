import { findWord } from "../../../../workspace/mentions.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import type { Variable } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf, contentOf, decoratorsOf } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";

const TAKES_KEY = /^(get|pop|setdefault)$/;

/** The keys that `{"a": 1}` or `dict(a=1)` spells. */
export function keysIn(value: TreeNode | undefined): TreeNode[] {
  if (value?.is("dictionary")) return value.parts.flatMap((pair) => contentOf(pair.field("key")) ?? []);
  if (!value?.is("call") || !/^(dict|update)$/.test(calledNameOf(value))) return [];
  return argumentsOf(value).flatMap((each) => (each.is("keyword_argument") ? (each.parts[0] ?? []) : keysIn(each)));
}

/** The keys that are spelled where a dictionary is made, filled or asked. */
export function keysOf({ occurrences }: Variable): TreeNode[] {
  return occurrences.flatMap(({ node }) => keysAt(node) ?? []);
}

/** Whether a dictionary is made here, handled only key by key, and spread in one place. */
export function staysHome({ occurrences, writes }: Variable): boolean {
  const spreads = occurrences.filter(({ node }) => node.parent?.is("dictionary_splat"));
  return (
    writes.length > 0 &&
    new Set(spreads.map(({ node }) => node.closest("call")?.parts[0]?.text)).size === 1 &&
    occurrences.every((each) => spreads.includes(each) || keysAt(each.node))
  );
}

/** Undefined where the use is not one of those. */
function keysAt(use: TreeNode): TreeNode[] | undefined {
  const { parent } = use;
  const only = (string: TreeNode | undefined): TreeNode[] | undefined => {
    const content = contentOf(string);
    return content && [content];
  };
  const assigned = assignedValueOf(use);
  const values = assigned ? [assigned] : tableColumnOf(use);
  const isSpelledOut = (value: TreeNode): boolean =>
    value.is("dictionary") ? !value.child("dictionary_splat") : /^dict\((\w+=|\))/.test(value.text);
  if (values) return values.every(isSpelledOut) ? values.flatMap(keysIn) : undefined;
  if (use.fills("subscript", "value")) return only(parent?.parts[1]);
  if (use.previous?.is("in", "not in")) return only(use.previous.previous);
  const call = parent?.fills("call", "function") ? parent.parent : undefined;
  if (!call) return undefined;
  return calledNameOf(call) === "update"
    ? keysIn(call)
    : TAKES_KEY.test(calledNameOf(call))
      ? only(argumentsOf(call)[0])
      : undefined;
}

/** The values that `pytest.mark.parametrize` gives a parameter. */
function tableColumnOf(parameter: TreeNode): TreeNode[] | undefined {
  const definition = parameter.closest("parameters")?.parent;
  for (const decorator of definition ? decoratorsOf(definition) : []) {
    const [heading, rows] =
      calledNameOf(decorator) === "parametrize" ? argumentsOf(decorator.parts[0] ?? decorator) : [];
    const names: string[] = heading?.text.match(/\w+/g) ?? [];
    const column = names.indexOf(parameter.text);
    if (column < 0 || !rows?.is("list", "tuple")) continue;
    const cellsOf = (row: TreeNode): readonly TreeNode[] =>
      calledNameOf(row) === "param" ? argumentsOf(row) : row.is("tuple", "list") ? row.parts : [row];
    return rows.parts.map((row) => cellsOf(row)[column] ?? row);
  }
  return undefined;
}

/** The places in a file that put a key of this name into some dictionary. */
export function spelledKeysIn({ root }: SourceFile, name: string): TreeNode[] {
  return findWord(root.source, name)
    .map((offset) => root.at(offset))
    .filter((node) => {
      const holder = node.parent?.parent;
      if (node.is("identifier")) return keysIn(holder?.parent).includes(node);
      const isStored = holder?.is("subscript") && assignedValueOf(holder) !== undefined;
      return node.text === name && (isStored || node.parent?.fills("pair", "key"));
    });
}

/** The items of a file's lists from which a loop may take a key of this name. */
export function listedKeysIn({ root }: SourceFile, name: string): TreeNode[] {
  return findWord(root.source, name)
    .map((offset) => root.at(offset))
    .filter(
      (node) =>
        node.is("string_content") &&
        node.text === name &&
        node.parent?.parent?.is("list", "tuple", "set", "expression_list"),
    );
}

/** Whether a key is near enough to a `**x` in its file to be suspected: at the top, in the same function or above it. */
export function mayFeed(key: TreeNode, spread: TreeNode): boolean {
  const home = key.closest("function_definition", "decorated_definition");
  return home === undefined || spread.lineage().includes(home);
}
