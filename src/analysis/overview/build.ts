import type { Context } from "../../languages/api/language.js";
import { optionalCapability } from "../../languages/api/lookup.js";
import { kebabKind, SYMBOL_KINDS } from "../../model/declaration.js";
import type { FileSymbol } from "../../model/file-symbols.js";
import { MortiseError } from "../../workspace/errors.js";
import { matcherFor } from "../../workspace/globs.js";
import { baseName, isWithin, parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { TextFile } from "../../workspace/text-file.js";
import { compareText } from "../../workspace/wording.js";
import { diagnoseFiles } from "../navigation/diagnostics.js";
import { SymbolTree, scanSources, scanSymbols, unreadableFolderWarnings } from "../navigation/outlines.js";
import { countSymbols, type Overview, type OverviewNode, type OverviewSymbol } from "./tree.js";

const BUILD_OUTPUT = /(^|\/)(dist|build)\//;
/** Depth 2 is for members, so parameters and locals wait for 3 even in a top-level function. */
const FIRST_LOCAL_DEPTH = 3;
const KINDS = new Map(SYMBOL_KINDS.map((kind) => [kind, kebabKind(kind)]));

export interface OverviewRequest {
  /** A resolved file or folder. */
  within: string;
  depth: number;
  filter: string | undefined;
  includeImports: boolean;
  includeStats: boolean;
}

export async function buildOverview(context: Context, request: OverviewRequest): Promise<Overview> {
  const { snapshot } = context;
  const { depth, includeImports, includeStats } = request;
  const files = selectFiles(snapshot, request);
  const outlines = await scanSymbols(context, depth > 0 ? files : [], depth >= FIRST_LOCAL_DEPTH);
  const imports = await scanSources(context, includeImports ? files : [], "importedModules", async (path, language) =>
    (await optionalCapability(language, "importedModules"))?.(context, path),
  );

  const nodes = new Map<string, OverviewNode>();
  let totalSymbols = 0;
  for (const path of files) {
    const node: OverviewNode = { name: baseName(path), type: "file" };
    const outline = outlines.results.get(path);
    if (outline) node.symbols = symbolsToDepth(new SymbolTree(outline), snapshot.document(path), depth);
    if (imports.results.has(path)) node.imports = imports.results.get(path);
    if (includeStats) node.lines = linesOf(snapshot.tryDocument(path));
    totalSymbols += countSymbols(node.symbols);
    nodes.set(path, node);
  }
  const { tree, totalDirectories } = arrange(nodes);
  const overview: Overview = {
    projectRoot: snapshot.root,
    tree,
    summary: { totalFiles: files.length, totalDirectories, totalSymbols },
    warnings: [...new Set([...unreadableFolderWarnings(context), ...outlines.warnings, ...imports.warnings])],
  };
  if (files.length === 0 && request.filter !== undefined) overview.warnings.push(`No file matches ${request.filter}.`);
  if (includeStats) await addDiagnosticCounts(context, overview, (path) => nodes.has(path));
  return overview;
}

/** Build output is skipped below the folder that was asked for, so it can still be asked for by name. */
function selectFiles(snapshot: Snapshot, { within, filter }: OverviewRequest): string[] {
  const matches = filter ? matcherFor(snapshot.root, filter) : () => true;
  return snapshot
    .files()
    .filter((path) => isWithin(path, within) && !BUILD_OUTPUT.test(path.slice(within.length)) && matches(path));
}

function symbolsToDepth(tree: SymbolTree, document: TextFile, depth: number): OverviewSymbol[] {
  const describe = (symbols: readonly FileSymbol[], level: number): OverviewSymbol[] => {
    const described: OverviewSymbol[] = [];
    for (const symbol of symbols) {
      const { name, kind, detail, span, nodeId, isLocal } = symbol;
      const own = isLocal ? Math.max(level, FIRST_LOCAL_DEPTH) : level;
      if (own > depth) continue;
      const range = { start: document.lineAt(span.start), end: document.lineAt(span.end) };
      const entry: OverviewSymbol = { name, kind: KINDS.get(kind) ?? kind, detail, range, nodeId };
      const children = own < depth ? describe(tree.childrenOf(symbol), own + 1) : [];
      if (children.length > 0) entry.children = children;
      described.push(entry);
    }
    return described;
  };
  return describe(tree.roots, 1);
}

/** A final line end starts no new line. */
function linesOf(document: TextFile | undefined): number | undefined {
  return document && document.lineCount - (document.lineText(document.lineCount) === "" ? 1 : 0);
}

function arrange(files: ReadonlyMap<string, OverviewNode>): { tree: OverviewNode[]; totalDirectories: number } {
  const tree: OverviewNode[] = [];
  const folders = new Map([["", tree]]);
  const entriesOf = (folder: string): OverviewNode[] => {
    let children = folders.get(folder);
    if (!children) {
      children = [];
      folders.set(folder, children);
      entriesOf(parentOf(folder)).push({ name: baseName(folder), type: "directory", children });
    }
    return children;
  };
  for (const [path, node] of files) entriesOf(parentOf(path)).push(node);
  for (const entries of folders.values()) entries.sort(foldersFirst);
  return { tree, totalDirectories: folders.size - 1 };
}

function foldersFirst(a: OverviewNode, b: OverviewNode): number {
  return (
    compareText(a.type, b.type) ||
    compareText(a.name.toLowerCase(), b.name.toLowerCase()) ||
    compareText(a.name, b.name)
  );
}

async function addDiagnosticCounts(
  context: Context,
  overview: Overview,
  isShown: (path: string) => boolean,
): Promise<void> {
  try {
    const { items, warnings } = await diagnoseFiles(context, isShown);
    const amount = (wanted: string): number => items.filter(({ severity }) => severity === wanted).length;
    overview.summary.diagnosticCounts = { errors: amount("Error"), warnings: amount("Warning") };
    overview.warnings = [...new Set([...overview.warnings, ...warnings])];
  } catch (error) {
    if (!(error instanceof MortiseError) || error.name === "E_CANCELLED") throw error;
    overview.warnings.push(`Diagnostics were not counted. ${error.message}`);
  }
}
