import { z } from "zod";
import { type CallResult, describeCall, findCalls } from "../../analysis/navigation/calls.js";
import { gapsInUses } from "../../analysis/navigation/gaps.js";
import { describeTarget, type SymbolResult } from "../../analysis/navigation/places.js";
import type { CallDirection } from "../../languages/api/navigation.js";
import { resolveTarget } from "../../refactor/resolve-target.js";
import { type Paged, pageOf, pagingArguments, targetArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";
import { type QueryFooter, startQuery } from "./query-result.js";

export type CallsResult = { symbol: SymbolResult; direction: CallDirection; calls: CallResult[] } & Paged & QueryFooter;

export const symbolCalls = defineTool({
  name: "symbol_calls",
  title: "List callers or callees",
  description:
    "Lists what calls a function, method or class (incoming), or what it calls (outgoing), with each call site.",
  toolset: "core",
  effect: "read",
  input: z.strictObject({
    ...targetArguments,
    direction: z.enum(["incoming", "outgoing"]).default("incoming"),
    ...pagingArguments(1000),
  }),
  async run(args, context): Promise<CallsResult> {
    const finish = startQuery();
    const { direction } = args;
    const target = await resolveTarget(context, args);
    const found = await findCalls(context, target, direction);
    const sites = found.items.flatMap((call) => call.sites);
    const gaps = direction === "incoming" ? await gapsInUses(context, target, sites) : [];
    const { items, ...page } = pageOf(found.items, args);
    const calls: CallResult[] = [];
    for (const call of items) calls.push(await describeCall(context, call, direction));
    return {
      symbol: describeTarget(target),
      direction,
      calls,
      ...page,
      ...finish(found.warnings, target.resolvedVia, gaps),
    };
  },
});
