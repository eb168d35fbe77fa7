// Lays two versions of a file side by side. They align if they have the same syntax tree and layout, but for the
// spelling of names and for what stands within a run of imports.

import type { TreeNode } from "../../../shared/tree/tree.js";
import { IMPORTS } from "../../syntax/nodes.js";

export type Pair<Item> = readonly [old: Item, fresh: Item];

export interface Differences {
  /** Names, and dotted names such as `shop.till.change`. */
  names: Pair<TreeNode>[];
  /** The contents of strings. */
  strings: Pair<TreeNode>[];
  /** Import statements that follow one another, with the comments among them. */
  runs: Pair<readonly TreeNode[]>[];
  /** Where each difference ends, in source order. */
  ends: Pair<number>[];
}

/** A comment that the type checker reads. */
export const DIRECTIVE = /#\s*(type|pyright):/;
const DOTTED_NAME = /^\w+(\.\w+)*$/;

/** Undefined where the two do not align. */
export function differencesBetween(old: TreeNode, fresh: TreeNode): Differences | undefined {
  const found: Differences = { names: [], strings: [], runs: [], ends: [] };
  return align(old, fresh, found) ? found : undefined;
}

/** Where text that starts outside the differences, or at the start of one, was before. */
export function oldOffsetOf(differences: Differences | undefined, offset: number): number {
  const [old, fresh] = differences?.ends.findLast(([, end]) => end <= offset) ?? [0, 0];
  return offset + old - fresh;
}

/** Whether the order of this import and its neighbours is of no concern to the checker. */
export function joinsRun(node: TreeNode | undefined): boolean {
  return node?.is("import_statement", "import_from_statement") === true && !node.child("wildcard_import");
}

function align(old: TreeNode, fresh: TreeNode, found: Differences): boolean {
  if (old.kind === fresh.kind && old.text === fresh.text) return true;
  const both = (test: (node: TreeNode) => boolean): boolean => test(old) && test(fresh);
  const isName = both((node) => node.is("identifier", "attribute") && DOTTED_NAME.test(node.text));
  const isString = both((node) => node.is("string_content"));
  if (isName || isString || both((node) => node.isComment)) {
    found.ends.push([old.end, fresh.end]);
    if (isName) found.names.push([old, fresh]);
    if (isString) found.strings.push([old, fresh]);
    return isString ? withoutWords(old) === withoutWords(fresh) : both((node) => !DIRECTIVE.test(node.text));
  }
  const [ours, theirs] = [groupsOf(old), groupsOf(fresh)];
  if (old.kind !== fresh.kind || ours.length === 0 || layoutOf(old, ours) !== layoutOf(fresh, theirs)) return false;
  return ours.every((group, index) => {
    const other = theirs[index] ?? [];
    const [[a], [b]] = [group, other];
    if (!a || !b) return false;
    if (!a.is(...IMPORTS) || !b.is(...IMPORTS)) return align(a, b, found);
    if (textOf(group) === textOf(other)) return true;
    found.runs.push([group, other]);
    found.ends.push([group.at(-1)?.end ?? 0, other.at(-1)?.end ?? 0]);
    return true;
  });
}

/** The children, with each run of imports as one. */
function groupsOf({ children }: TreeNode): TreeNode[][] {
  const groups: TreeNode[][] = [];
  for (const child of children) {
    const last = groups.at(-1);
    if (last && joinsRun(last[0]) && (child.isComment || joinsRun(child))) last.push(child);
    else groups.push([child]);
  }
  return groups;
}

/** The text around the groups. It decides which line a `# type: ignore` is about. */
function layoutOf({ source, start, end }: TreeNode, groups: readonly TreeNode[][]): string {
  const ends = [start, ...groups.map((group) => group.at(-1)?.end)];
  return ends.map((from, index) => source.slice(from, groups[index]?.[0]?.start ?? end)).join("\0");
}

function textOf(group: readonly TreeNode[]): string {
  return group[0]?.source.slice(group[0].start, group.at(-1)?.end) ?? "";
}

/** Escapes stay, since one that is malformed is a syntax error. */
function withoutWords({ text }: TreeNode): string {
  return text.replace(/(\\\w*(?:\{[^}]*\})?)|[\w./]+/g, (_, escaped: string | undefined) => escaped ?? "w");
}
