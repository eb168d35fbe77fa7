import { z } from "zod";
import {
  type DiagnosticResult,
  describeDiagnostic,
  diagnoseFile,
  diagnoseFiles,
  rankDiagnostics,
} from "../../analysis/navigation/diagnostics.js";
import { SEVERITIES } from "../../languages/api/navigation.js";
import { isWithin } from "../../workspace/paths.js";
import { type Paged, pageOf, pagingArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";
import { type QueryFooter, startQuery } from "./query-result.js";

export type DiagnosticsResult = { diagnostics: DiagnosticResult[] } & Paged & QueryFooter;

export const getDiagnostics = defineTool({
  name: "get_diagnostics",
  title: "List errors and warnings",
  description:
    "Lists the compiler's errors and warnings for a file, a folder or the whole workspace, most severe first.",
  toolset: "core",
  effect: "read",
  input: z.strictObject({
    path: z.string().optional(),
    severity: z.enum(SEVERITIES).default("Information").describe("The least severe to list."),
    ...pagingArguments(1000),
  }),
  async run(args, context): Promise<DiagnosticsResult> {
    const finish = startQuery();
    const path = context.snapshot.resolveExisting(args.path ?? "");
    const found = context.snapshot.isFile(path)
      ? await diagnoseFile(context, path)
      : await diagnoseFiles(context, (file) => isWithin(file, path));
    const { items, ...page } = pageOf(rankDiagnostics(found.items, args.severity), args);
    return { diagnostics: items.map((item) => describeDiagnostic(context, item)), ...page, ...finish(found.warnings) };
  },
});
