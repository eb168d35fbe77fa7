/** By binary search, the index of the first item that fails a test which all before it pass and none after it. */
export function partitionPoint<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The items of a sorted list that start with a prefix. */
export function withPrefix(sorted: readonly string[], prefix: string): readonly string[] {
  const firstFrom = (bound: string): number => partitionPoint(sorted, (file) => file < bound);
  return sorted.slice(firstFrom(prefix), firstFrom(`${prefix}\uffff`));
}
