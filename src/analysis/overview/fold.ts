import { count } from "../../workspace/wording.js";
import { countSymbols, type Folded, type Overview, type OverviewNode, type OverviewSymbol } from "./tree.js";

/** No entry takes fewer characters, so a view with too many is passed over without being drawn. */
const SMALLEST_ENTRY = 8;
const HOW_TO_NARROW = "To see more, narrow it with path or filter, or lower depth.";

/** How much of an overview stays open. */
interface View {
  symbolLevels: number;
  showsImports: boolean;
  treeLevels: number;
  /** The most entries of one folder, on the last level. */
  width: number;
}

/** The fullest form of an overview that fits. The deepest levels go first, and each leaves a count behind. */
export function foldToFit(overview: Overview, limit: number, sizeOf: (overview: Overview) => number): Overview {
  const mayFit = (entries: number): boolean => entries * SMALLEST_ENTRY <= limit;
  const { totalFiles, totalSymbols } = overview.summary;
  if (mayFit(totalFiles + totalSymbols) && sizeOf(overview) <= limit) return overview;

  let folded = overview;
  for (const view of narrowingViews(overview.tree)) {
    const folder = new Folder(view);
    const { children: tree, folded: rest } = folder.entries(overview.tree, 1);
    const note = `Folded to fit ${limit} characters: ${describe(view)}. ${HOW_TO_NARROW}`;
    folded = { ...overview, tree, folded: rest, warnings: [note, ...overview.warnings] };
    if (mayFit(folder.shown) && sizeOf(folded) <= limit) break;
  }
  return folded;
}

function* narrowingViews(tree: readonly OverviewNode[]): Generator<View> {
  const open: View = { symbolLevels: 0, showsImports: true, treeLevels: Infinity, width: Infinity };
  for (let symbolLevels = symbolDepthOf(tree) - 1; symbolLevels >= 0; symbolLevels--) yield { ...open, symbolLevels };
  const bare = { ...open, showsImports: false };
  yield bare;
  for (let treeLevels = treeDepthOf(tree); treeLevels > 1; treeLevels--) {
    // One crowded folder should not hide what is in its neighbours.
    for (const width of [Infinity, 50, 20]) yield { ...bare, treeLevels, width };
  }
  yield { ...bare, treeLevels: 1 };
  for (let width = Math.min(tree.length, 4096) >> 1; width > 0; width >>= 1) yield { ...bare, treeLevels: 1, width };
  yield { ...bare, treeLevels: 1, width: 0 };
}

function describe({ symbolLevels, treeLevels, width, showsImports }: View): string {
  if (symbolLevels > 0) return `symbols below level ${symbolLevels} are shown as counts`;
  if (showsImports) return "symbols are shown as counts";
  if (treeLevels === Infinity) return "what is in each file is shown as counts";
  const crowded = width === Infinity ? "" : ` or past a folder's first ${count(width, "entry", "entries")} there`;
  return `symbols, and what lies below level ${treeLevels} of the tree${crowded}, are shown as counts`;
}

class Folder {
  shown = 0;
  readonly #view: View;

  constructor(view: View) {
    this.#view = view;
  }

  entries(nodes: readonly OverviewNode[], level: number): { children: OverviewNode[]; folded: Folded | undefined } {
    const { treeLevels, width } = this.#view;
    const kept = level < treeLevels ? Infinity : level === treeLevels ? width : 0;
    const children = nodes.slice(0, kept).map((node) => this.#node(node, level));
    return { children, folded: nonEmpty(totalOf(nodes.slice(kept))) };
  }

  #node({ children, symbols, imports, ...node }: OverviewNode, level: number): OverviewNode {
    this.shown++;
    if (children) return { ...node, ...this.entries(children, level + 1) };
    const { symbolLevels, showsImports } = this.#view;
    return {
      ...node,
      symbols: symbolLevels > 0 ? symbols?.map((symbol) => this.#symbol(symbol, 1)) : undefined,
      imports: showsImports ? imports : undefined,
      folded: nonEmpty({
        symbols: symbolLevels > 0 ? 0 : countSymbols(symbols),
        imports: showsImports ? 0 : (imports?.length ?? 0),
      }),
    };
  }

  #symbol(symbol: OverviewSymbol, level: number): OverviewSymbol {
    this.shown++;
    const { children } = symbol;
    if (!children) return symbol;
    return level < this.#view.symbolLevels
      ? { ...symbol, children: children.map((child) => this.#symbol(child, level + 1)) }
      : { ...symbol, children: undefined, folded: { symbols: countSymbols(children) } };
  }
}

function totalOf(nodes: readonly OverviewNode[], total = { files: 0, symbols: 0 }): Folded {
  for (const { children, symbols } of nodes) {
    if (children) totalOf(children, total);
    else total.files++;
    total.symbols += countSymbols(symbols);
  }
  return total;
}

function nonEmpty(folded: Folded): Folded | undefined {
  const counts = Object.entries(folded).filter(([, amount]) => amount > 0);
  return counts.length > 0 ? Object.fromEntries(counts) : undefined;
}

function treeDepthOf(nodes: readonly { children?: readonly object[] | undefined }[] = []): number {
  return nodes.reduce((deepest, { children }) => Math.max(deepest, 1 + (children ? treeDepthOf(children) : 0)), 0);
}

function symbolDepthOf(nodes: readonly OverviewNode[]): number {
  return nodes.reduce(
    (deepest, { children, symbols }) => Math.max(deepest, children ? symbolDepthOf(children) : treeDepthOf(symbols)),
    0,
  );
}
