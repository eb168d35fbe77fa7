import { z } from "zod";
import { Breakpoints } from "../../debug/breakpoints.js";
import { debuggerFor } from "../../debug/debuggers.js";
import { MortiseError } from "../../workspace/errors.js";
import { isWithin } from "../../workspace/paths.js";
import { count } from "../../workspace/wording.js";
import { defineTool } from "../definition/define.js";

const lineNumber = z.number().int().min(1);

const breakpointSet = defineTool({
  name: "breakpoint_set",
  title: "Set a breakpoint",
  description: "Keeps a breakpoint in a Python or JavaScript file for debug_run. It replaces one on the same line.",
  toolset: "debug",
  effect: "plan",
  input: z.strictObject({
    path: z.string().min(1),
    line: lineNumber,
    condition: z.string().max(2000).optional().describe("An expression in the file's language that must be true."),
  }),
  async run({ path: given, line, condition }, { workspace, snapshot }) {
    const path = snapshot.resolveFile(given);
    debuggerFor(path);
    const document = snapshot.document(path);
    const lines = document.lineAt(Math.max(0, document.text.length - 1));
    if (line > lines) {
      throw new MortiseError("E_INVALID_ARGUMENT", `${path} has ${count(lines, "line")}, so there is no line ${line}.`);
    }
    const breakpoint = { path, line, ...(condition?.trim() && { condition }) };
    const breakpoints = new Breakpoints(workspace);
    breakpoints.set(breakpoint);
    return { success: true, ...breakpoint, breakpoints: breakpoints.list() };
  },
});

const breakpointClear = defineTool({
  name: "breakpoint_clear",
  title: "Clear breakpoints",
  description: "Removes the breakpoint at path and line, those in a file or folder, or with no argument all of them.",
  toolset: "debug",
  effect: "plan",
  input: z.strictObject({ path: z.string().min(1).optional(), line: lineNumber.optional() }),
  async run({ path: given, line }, { workspace, snapshot }) {
    if (given === undefined && line !== undefined) {
      throw new MortiseError("E_INVALID_ARGUMENT", "line was given without a file. Give path too.");
    }
    // The file need not exist any more.
    const path = given === undefined ? "" : snapshot.resolve(given);
    const breakpoints = new Breakpoints(workspace);
    const cleared = breakpoints.clear((each) => isWithin(each.path, path) && each.line === (line ?? each.line));
    return { success: true, cleared, breakpoints: breakpoints.list() };
  },
});

const debugRun = defineTool({
  name: "debug_run",
  title: "Run under a debugger",
  description:
    "Runs a Python or JavaScript program to its end, at the workspace root. Returns the stack and locals at each breakpoint that it passes, its output and its exit code.",
  toolset: "debug",
  effect: "write",
  mcp: { openWorld: true, runsPrograms: true },
  input: z.strictObject({
    path: z.string().min(1).describe("The program."),
    args: z.array(z.string()).default([]).describe("Its arguments."),
    timeout_seconds: z.number().positive().max(3600).default(60).describe("When to stop the program."),
    max_hits: z
      .number()
      .int()
      .min(1)
      .max(1000)
      .default(50)
      .describe("After this many, the program runs on unobserved."),
  }),
  async run(request, context) {
    const { debugProgram } = await import("../../debug/run.js");
    return debugProgram(context, request);
  },
});

export const debugTools = [breakpointSet, breakpointClear, debugRun];
