import { z } from "zod";
import { gapsInUses } from "../../analysis/navigation/gaps.js";
import { findPlaces, hoverOf } from "../../analysis/navigation/navigate.js";
import {
  describePlaces,
  describeTarget,
  type PlaceResult,
  type SymbolResult,
} from "../../analysis/navigation/places.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import type { Range } from "../../workspace/text-file.js";
import { type Paged, pageOf, pagingArguments, targetArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";
import { type QueryFooter, startQuery } from "./query-result.js";

const NAVIGATE_ACTIONS = ["references", "implementations", "definition", "type_definition", "hover"] as const;

export interface NavigateResult extends Partial<Paged>, QueryFooter {
  symbol: SymbolResult;
  action: (typeof NAVIGATE_ACTIONS)[number];
  references?: PlaceResult[];
  implementations?: PlaceResult[];
  definitions?: PlaceResult[];
  contents?: string;
  range?: Range;
}

export const symbolNavigate = defineTool({
  name: "symbol_navigate",
  title: "Navigate from a symbol",
  description:
    "Lists a symbol's references, implementations, definition or type definition across all projects, or shows its type and docs (hover).",
  toolset: "core",
  effect: "read",
  input: z.strictObject({
    ...targetArguments,
    action: z.enum(NAVIGATE_ACTIONS).default("references"),
    includeDeclaration: z.boolean().default(true),
    ...pagingArguments(1000),
  }),
  async run(args, context): Promise<NavigateResult> {
    const finish = startQuery();
    const { action } = args;
    const target = await resolveTarget(context, args);
    const head = { symbol: describeTarget(target), action };
    if (action === "hover") return { ...head, ...(await hoverOf(context, target)), ...finish([], target.resolvedVia) };

    const found = await findPlaces(context, target, action, args.includeDeclaration);
    const gaps = action === "references" ? await gapsInUses(context, target, found.items) : [];
    const { items, ...page } = pageOf(found.items, args);
    const field = action === "references" || action === "implementations" ? action : "definitions";
    return {
      ...head,
      [field]: await describePlaces(context, items),
      ...page,
      ...finish(found.warnings, target.resolvedVia, gaps),
    };
  },
});
