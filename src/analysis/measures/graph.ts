/** What each node leads to. */
export type Edges = ReadonlyMap<string, ReadonlySet<string>>;

/** The strongly connected components, each after all that it leads to. Tarjan's algorithm, with a stack of its own. */
export function componentsOf(edges: Edges): string[][] {
  const components: string[][] = [];
  const order = new Map<string, number>();
  const unplaced: string[] = [];
  const placed = new Set<string>();
  const enter = (node: string): { node: string; low: number; height: number; next: Iterator<string> } => {
    order.set(node, order.size);
    return {
      node,
      low: order.size - 1,
      height: unplaced.push(node) - 1,
      next: (edges.get(node) ?? new Set<string>()).values(),
    };
  };
  for (const start of edges.keys()) {
    const path = order.has(start) ? [] : [enter(start)];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const step = top.next.next();
      if (!step.done) {
        const seen = order.get(step.value);
        if (seen === undefined) path.push(enter(step.value));
        else if (!placed.has(step.value)) top.low = Math.min(top.low, seen);
        continue;
      }
      path.pop();
      const below = path.at(-1);
      if (below) below.low = Math.min(below.low, top.low);
      if (top.low !== order.get(top.node)) continue;
      const component = unplaced.splice(top.height).sort();
      for (const node of component) placed.add(node);
      components.push(component);
    }
  }
  return components;
}

/** A path with the fewest steps, both ends included. */
export function shortestPath(edges: Edges, from: string, to: string): string[] | undefined {
  const cameFrom = new Map<string, string | undefined>([[from, undefined]]);
  for (const node of cameFrom.keys()) {
    if (cameFrom.has(to)) break;
    for (const next of edges.get(node) ?? []) if (!cameFrom.has(next)) cameFrom.set(next, node);
  }
  if (!cameFrom.has(to)) return undefined;
  const path: string[] = [];
  for (let node: string | undefined = to; node !== undefined; node = cameFrom.get(node)) path.unshift(node);
  return path;
}

/** The longest chain from each node, itself first. The nodes of a cycle count as one step. */
export function longestChains(edges: Edges): Map<string, readonly string[]> {
  const chains = new Map<string, readonly string[]>();
  for (const component of componentsOf(edges)) {
    const onward = component.flatMap((node) => [...(edges.get(node) ?? [])]).map((next) => chains.get(next) ?? []);
    const longest = onward.reduce((best, chain) => (chain.length > best.length ? chain : best), []);
    for (const node of component) chains.set(node, [node, ...longest]);
  }
  return chains;
}
