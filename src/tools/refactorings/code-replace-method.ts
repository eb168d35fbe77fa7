import { z } from "zod";
import { describeTarget } from "../../analysis/navigation/places.js";
import { resolveFunction } from "../../refactor/resolve-function.js";
import type { Position, Range } from "../../workspace/text-file.js";
import { targetArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";
import { planAndApply, writeArguments } from "../definition/plan-and-apply.js";
import { type FileEdits, listEdits } from "../definition/touched-files.js";
import { replaceMethodPlan, replacementArguments } from "./replace-method-plan.js";

export const codeReplaceMethod = defineTool({
  name: "code_replace_method",
  title: "Replace a function",
  description: "Plans, verifies and applies replacing a function or its body in one call. workspace_undo reverses it.",
  toolset: "direct",
  effect: "write",
  input: z.strictObject({
    ...targetArguments,
    ...replacementArguments,
    apply: z.boolean().default(true).describe("False only plans."),
    ...writeArguments,
  }),
  async run(args, context) {
    const { apply: _apply, dry_run: _dryRun, ...shared } = args;
    const symbol = describeTarget(await resolveFunction(context, args));
    const step = replaceMethodPlan.toStep(replaceMethodPlan.input.parse(shared));
    const { plan, result } = await planAndApply(context, [step], args);
    const edits = listEdits(plan, context.workspace.root);
    const changes = edits.changes.map((change) => ({ ...change, ...describeReplacement(change) }));
    return { ...result, symbol, mode: args.mode, ...edits, changes };
  },
});

export interface Replacement {
  range: Range;
  oldText: string;
  newText: string;
  linesReplaced: number;
}

/** The function's own edit is the last: any other is to what stands above it. */
function describeReplacement({ edits }: FileEdits): Replacement {
  const { line, character, oldText, newText } = edits.at(-1) as FileEdits["edits"][number];
  const lines = oldText.split(/\r\n|\n|\r/);
  const end: Position = {
    line: line + lines.length - 1,
    character: (lines.length === 1 ? character : 0) + (lines.at(-1)?.length ?? 0),
  };
  return { range: { start: { line, character }, end }, oldText, newText, linesReplaced: lines.length };
}
