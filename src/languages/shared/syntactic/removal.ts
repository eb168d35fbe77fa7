import type { ChangeSet } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";
import { startsLine } from "../text/indentation.js";
import { tidyRemovals } from "../text/removal.js";
import { contains, type TreeNode } from "../tree/tree.js";
import type { Description, ImportEntry } from "./description.js";
import { commentedSpanOf } from "./trivia.js";

/**
 * Removes statements, members and list items, with their own comments, separators and blank lines. Neighbours share
 * those, so give all of a file's nodes in one call.
 */
export function removeNodes(
  description: Description,
  changes: ChangeSet,
  path: string,
  given: readonly TreeNode[],
): void {
  const nodes = [...new Set(given.map((node) => description.wholeOf?.(node, given) ?? node))];
  const outermost = nodes.filter((node) => !node.parent?.lineage().some((each) => nodes.includes(each)));
  const separators = description.isIndented ? [",", ";"] : [","];
  const spans: Span[] = [];
  for (const node of outermost) {
    const siblings = node.parent?.parts ?? [];
    const staying = siblings.filter((each) => !outermost.includes(each));
    const comma = node.next?.is(...separators) ? node.next : undefined;
    const span = commentedSpanOf(description, node, comma?.end);

    if (description.isIndented && node.parent?.is("block") && staying.length === 0 && node === siblings[0]) {
      changes.replace({ path, ...span }, "pass");
      continue;
    }
    spans.push(span);
    // A list that had no comma at its end gains none, except that `("a",)` needs its own.
    const lastStaying = staying.at(-1);
    const isTuple = node.parent?.is("tuple", "expression_list") && staying.length === 1;
    if (
      !comma &&
      node === siblings.at(-1) &&
      lastStaying?.next?.is(...separators) &&
      !isTuple &&
      !startsLine(node.source, node.start)
    )
      spans.push(lastStaying.next);
  }
  const source = given[0]?.source ?? "";
  for (const span of tidyRemovals(source, spans))
    changes.remove({ path, ...(description.isIndented ? keepingWiderGap(source, span) : span) });
}

/** Definitions at the top stand two blank lines apart, so of the gaps on both sides the wider one must stay. */
function keepingWiderGap(text: string, { start, end }: Span): Span {
  const blanksAfter = /(?<=\n)([ \t]*\r?\n)*$/.exec(text.slice(start, end))?.[0].match(/.*\r?\n/g) ?? [];
  const before = /\S?\s*$/.exec(text.slice(Math.max(0, start - 200), start))?.[0] ?? "";
  if (before.trim() === "" || before.startsWith(":")) return { start, end };
  const surplus = blanksAfter.slice(Math.max(0, before.split("\n").length - 2));
  return { start, end: end - surplus.join("").length };
}

/** What to remove for these imports to go: a whole statement or group where none of its entries stays. */
export function nodesOfImports(all: readonly ImportEntry[], going: readonly ImportEntry[]): TreeNode[] {
  const staying = all.filter((entry) => !going.some(({ node }) => node === entry.node));
  return going.map(({ node, statement }) => {
    const lineage = node.lineage();
    const around = lineage.slice(0, lineage.indexOf(statement) + 1);
    return around.findLast((each) => !staying.some((entry) => contains(each, entry.node))) ?? node;
  });
}
