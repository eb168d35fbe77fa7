import { z } from "zod";
import { buildOverview } from "../../analysis/overview/build.js";
import { foldToFit } from "../../analysis/overview/fold.js";
import { overviewMarkdown } from "../../analysis/overview/markdown.js";
import type { Overview } from "../../analysis/overview/tree.js";
import { defineTool } from "../definition/define.js";
import { type QueryFooter, startQuery } from "./query-result.js";

/** `meta` is added after the folding. */
const FOOTER_ROOM = 60;

type Body = Omit<Overview, "warnings" | "tree"> & { tree?: Overview["tree"]; markdown?: string };
export type OverviewResult = Body & QueryFooter;

export const codebaseOverview = defineTool({
  name: "codebase_overview",
  title: "Map the codebase",
  description:
    "Shows the tree of files with the symbols in them; start here. Depth 0 is files only, 1 adds their declarations, 2 members, 3 and up parameters and locals. What does not fit is folded into counts.",
  toolset: "core",
  effect: "read",
  input: z.strictObject({
    depth: z.number().int().min(0).max(6).default(1),
    path: z.string().optional().describe("Only this folder or file."),
    filter: z.string().max(1000).optional().describe("A glob, such as src/**/*.ts."),
    includeImports: z.boolean().default(false),
    includeStats: z.boolean().default(false).describe("Count lines and diagnostics; slower."),
    response_format: z.enum(["markdown", "json"]).default("json"),
    max_chars: z.number().int().min(2000).optional().describe("Fold the result to this size."),
  }),
  mcp: { defaults: { response_format: "markdown", max_chars: 9900 }, text: ({ markdown }: OverviewResult) => markdown },
  async run({ path, filter, response_format, max_chars, ...request }, context): Promise<OverviewResult> {
    const finish = startQuery();
    const within = context.snapshot.resolveExisting(path ?? "");
    const whole = await buildOverview(context, { ...request, within, filter });
    const present = (overview: Overview): Body & Pick<Overview, "warnings"> => {
      const { projectRoot, summary, warnings } = overview;
      return response_format === "json"
        ? overview
        : { projectRoot, markdown: overviewMarkdown(overview), summary, warnings };
    };
    const sizeOf = (overview: Overview): number => JSON.stringify(present(overview)).length + FOOTER_ROOM;
    const { warnings, ...body } = present(max_chars === undefined ? whole : foldToFit(whole, max_chars, sizeOf));
    return { ...body, ...finish(warnings) };
  },
});
