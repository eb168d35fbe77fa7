import type { Span } from "../../../../workspace/text-file.js";
import type { TreeNode } from "../../tree/tree.js";

const LISTS = /^(parameter_list|parameters|formal_parameters|argument_list|arguments|token_tree)$/;

/** A parameter or an argument. */
export interface Item extends Span {
  nodes: TreeNode[];
  /** The type that it shares with the next ones, as `a` does in Go's `a, b int`. */
  sharedType?: string | undefined;
}

export function isReceiver({ nodes }: Item): boolean {
  return /^(&\s*('\w+\s+)?)?(mut\s+)?self\b|^this\s/.test(nodes[0]?.text ?? "");
}

/** The name by which C# passes an argument. */
export function keywordOf({ nodes: [node] }: Item): string | undefined {
  return node?.kind === "argument" ? node.field("name")?.text : undefined;
}

export function isVariadicItem({ nodes }: Item): boolean {
  return /\.\.\.|^params\b/.test(nodes[0]?.text.replace(/\(.*\)/s, "") ?? "");
}

/** The list in parentheses that follows a name, after any type arguments. */
export function listAfter(name: TreeNode): TreeNode | undefined {
  for (const node of name.lineage()) {
    const next = node.parent?.children.find(
      (each) => each.start >= node.end && !/^(::|type_(parameter|argument)(s|_list))$/.test(each.kind),
    );
    if (next) return LISTS.test(next.kind) && next.text.startsWith("(") ? next : undefined;
  }
  return undefined;
}

export function itemsOf(list: TreeNode): Item[] {
  const groups: TreeNode[][] = [[]];
  for (const part of list.children.slice(1, -1)) {
    if (part.kind === ",") groups.push([]);
    else if (!part.kind.includes("comment")) groups.at(-1)?.push(part);
  }
  return groups.flatMap((nodes): Item[] => {
    const [first, last] = [nodes[0], nodes.at(-1)];
    if (!first || !last) return [];
    const whole = { start: first.start, end: last.end, nodes };
    const names =
      first.kind === "parameter_declaration" ? first.fields("name").filter((name) => name.is("identifier")) : [];
    const sharing = names
      .slice(0, -1)
      .map((name) => ({ start: name.start, end: name.end, nodes, sharedType: first.field("type")?.text }));
    const final = names.at(-1);
    return final ? [...sharing, { ...whole, start: final.start }] : [whole];
  });
}
