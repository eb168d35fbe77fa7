import type { Span } from "../../workspace/text-file.js";
import type { TreeNode } from "../shared/tree/tree.js";

const SEGMENT_KINDS = ["identifier", "type_identifier", "crate", "self", "super", "metavariable"];

export interface Segment extends Span {
  text: string;
}

/** One thing that a `use` declaration imports: `a::{b, c::*}` has two. */
export interface UseLeaf {
  /** With those before its braces. */
  segments: Segment[];
  /** Its entry in the innermost braces, or all after `use`. */
  node: TreeNode;
  declaration: TreeNode;
  alias: string | undefined;
  isGlob: boolean;
}

export function leavesOf(declaration: TreeNode): UseLeaf[] {
  const read = (node: TreeNode | undefined, prefix: Segment[]): UseLeaf[] => {
    if (!node) return [];
    const segmentsOf = (path: TreeNode | undefined): Segment[] => path?.descendants(...SEGMENT_KINDS) ?? [];
    if (node.is("use_list")) return node.parts.flatMap((part) => read(part, prefix));
    if (node.is("scoped_use_list")) return read(node.field("list"), [...prefix, ...segmentsOf(node.field("path"))]);
    const own = segmentsOf(node.is("use_as_clause") ? node.field("path") : node);
    const segments = prefix.length > 0 && own[0]?.text === "self" ? prefix : [...prefix, ...own];
    return [{ segments, node, declaration, alias: node.field("alias")?.text, isGlob: node.is("use_wildcard") }];
  };
  return read(declaration.field("argument"), []);
}

export function nameBoundBy({ alias, isGlob, segments }: UseLeaf): string | undefined {
  return isGlob ? undefined : (alias ?? segments.at(-1)?.text);
}

/** The leaf as all after `use`, with another path. */
export function spellLeaf({ alias, isGlob }: UseLeaf, path: readonly string[]): string {
  return path.join("::") + (isGlob ? "::*" : alias ? ` as ${alias}` : "");
}

/** The paths outside `use`, a lone name included. They are read from the tokens, so those in macros are found too. */
export function pathsIn(root: TreeNode): Segment[][] {
  const { source } = root;
  const paths: Segment[][] = [];
  for (const token of root.descendants(...SEGMENT_KINDS)) {
    const isDeclared = token.parent?.kind.endsWith("_item") && token.parent.field("name") === token;
    if (isDeclared || token.closest("use_declaration", "visibility_modifier")) continue;
    const last = paths.at(-1);
    if (last && /^\s*::\s*$/.test(source.slice(last.at(-1)?.end, token.start))) last.push(token);
    else if (!/(::|[^.]\.)\s*$/.test(source.slice(Math.max(0, token.start - 40), token.start))) paths.push([token]);
  }
  for (const literal of root.descendants("string_literal").filter((each) => each.closest("token_tree"))) {
    for (const { 0: text, index } of literal.text.matchAll(/(?<=\{)[A-Za-z_]\w*(?=[:}])/g)) {
      paths.push([{ text, start: literal.start + index, end: literal.start + index + text.length }]);
    }
  }
  return paths;
}
