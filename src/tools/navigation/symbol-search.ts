import { z } from "zod";
import { SymbolTree } from "../../analysis/navigation/outlines.js";
import {
  describeOutline,
  describeSymbol,
  MOST_SYMBOLS,
  parseKinds,
  type SymbolEntry,
  searchSymbols,
} from "../../analysis/search/symbol-search.js";
import { symbolsOf } from "../../languages/api/symbols.js";
import { MortiseError } from "../../workspace/errors.js";
import { type Paged, pageOf, pagingArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";
import { type QueryFooter, startQuery } from "./query-result.js";

export type SymbolSearchResult = { mode: "workspace" | "document"; symbols: SymbolEntry[] } & Paged & QueryFooter;

export const symbolSearch = defineTool({
  name: "search_symbol_search",
  title: "Find symbols",
  description:
    "Finds declarations by name in every language, best match first (mode workspace: query, optionally path to search under), or outlines one file (mode document: path). A query is part of a name, its initials, or Type.member.",
  toolset: "core",
  effect: "read",
  input: z.strictObject({
    mode: z.enum(["workspace", "document"]).optional(),
    query: z.string().max(200).optional(),
    kinds: z.array(z.string()).default([]).describe("Such as Class or Method."),
    path: z.string().optional(),
    ...pagingArguments(1000, MOST_SYMBOLS),
  }),
  async run(args, context): Promise<SymbolSearchResult> {
    const finish = startQuery();
    const { query, path } = args;
    const kinds = parseKinds(args.kinds);
    const mode = args.mode ?? (query === undefined && path !== undefined ? "document" : "workspace");
    if (mode === "document" && path !== undefined) {
      const tree = new SymbolTree(await symbolsOf(context, context.snapshot.resolveFile(path)));
      const { items, ...page } = pageOf(describeOutline(context, tree, kinds), args);
      return { mode, symbols: items, ...page, ...finish() };
    }
    if (mode === "workspace" && query !== undefined) {
      const within = context.snapshot.resolveExisting(path ?? "");
      const found = await searchSymbols(context, { query: query.trim(), kinds, within });
      const { items, ...page } = pageOf(found.items, args);
      return {
        mode,
        symbols: items.map((symbol) => describeSymbol(context, symbol)),
        ...page,
        ...finish(found.warnings),
      };
    }
    const missing = mode === "document" ? "path, the file to outline" : "query, a name or part of one";
    throw new MortiseError("E_INVALID_ARGUMENT", `Mode ${mode} needs ${missing}.`, { mode });
  },
});
