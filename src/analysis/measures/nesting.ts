import { holds } from "../../model/code-facts.js";
import { partitionPoint } from "../../workspace/sorted.js";
import type { Span } from "../../workspace/text-file.js";

/** Finds the innermost of some spans at an offset, or with `outside`, the one around that span. */
export type Innermost<Item> = (offset: number, outside?: Item) => Item | undefined;

/** The spans nest, as those of a syntax tree do. */
export function innermostAround<Item extends Span>(items: readonly Item[]): Innermost<Item> {
  const sorted = [...items].sort((a, b) => a.start - b.start || b.end - a.end);
  const parents = new Map<Item, Item | undefined>();
  const climb = (from: Item | undefined, offset: number): Item | undefined => {
    let item = from;
    while (item && !holds(item, offset)) item = parents.get(item);
    return item;
  };
  for (const [index, item] of sorted.entries()) parents.set(item, climb(sorted[index - 1], item.start));

  return (offset, outside) => {
    if (outside) return parents.get(outside);
    return climb(sorted[partitionPoint(sorted, ({ start }) => start <= offset) - 1], offset);
  };
}
