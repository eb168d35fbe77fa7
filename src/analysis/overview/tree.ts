/** What a node holds that is not shown. */
export interface Folded {
  files?: number;
  symbols?: number;
  imports?: number;
}

export interface OverviewSymbol {
  name: string;
  /** LSP's kind in kebab case. */
  kind: string;
  detail?: string | undefined;
  /** Its first and last line. */
  range: { start: number; end: number };
  nodeId: string;
  children?: OverviewSymbol[] | undefined;
  folded?: Folded | undefined;
}

export interface OverviewNode {
  name: string;
  type: "directory" | "file";
  children?: OverviewNode[] | undefined;
  symbols?: OverviewSymbol[] | undefined;
  imports?: string[] | undefined;
  lines?: number | undefined;
  folded?: Folded | undefined;
}

export interface Overview {
  projectRoot: string;
  tree: OverviewNode[];
  /** Of all that was asked for, folded or not. */
  summary: {
    totalFiles: number;
    totalDirectories: number;
    totalSymbols: number;
    diagnosticCounts?: { errors: number; warnings: number };
  };
  /** The entries at the top of the tree that are not shown. */
  folded?: Folded | undefined;
  warnings: string[];
}

export function countSymbols(symbols: readonly OverviewSymbol[] = []): number {
  return symbols.reduce((sum, { children }) => sum + 1 + (children ? countSymbols(children) : 0), 0);
}
