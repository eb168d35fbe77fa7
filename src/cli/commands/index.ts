import type { Command } from "commander";

interface CommandEntry {
  name: string;
  summary: string;
  /** Gives the function that adds the command's arguments, flags and action. */
  load(): Promise<(command: Command) => void | Promise<void>>;
}

function refactoring(name: string, summary: string): CommandEntry {
  return { name, summary, load: async () => (await import("./refactorings.js")).defineRefactoring };
}

function query(name: string, summary: string): CommandEntry {
  return { name, summary, load: async () => (await import("./queries.js")).defineQuery };
}

/** By their headings in the help. A command's module loads only when the command line names it. */
export const COMMANDS: Record<string, CommandEntry[]> = {
  "Make a plan:": [
    refactoring("rename", "rename a symbol, a file or a folder"),
    refactoring("replace-method", "replace a function or method, or its body"),
    refactoring("move", "move a symbol, a file or a folder"),
    refactoring("delete", "delete a symbol, a file, unused imports or dead code"),
    refactoring("extract", "turn code into a function, variable or constant"),
    refactoring("inline", "replace a variable's or function's uses with its code"),
    refactoring("reorder", "reorder parameters or imports"),
    refactoring("signature", "add, remove, reorder or gather parameters"),
    refactoring("transform", "make a function async, or a loop an iterator"),
    {
      name: "rewrite",
      summary: "replace all code that fits a pattern",
      load: async () => (await import("./rewrite.js")).defineRewrite,
    },
    {
      name: "run",
      summary: "plan a recipe's steps as one plan",
      load: async () => (await import("./run.js")).defineRun,
    },
    {
      name: "replan",
      summary: "plan again on the tree as it is now",
      load: async () => (await import("./replan.js")).defineReplan,
    },
  ],
  "Review and apply:": [
    {
      name: "show",
      summary: "show a plan as a diff, patch, Markdown or HTML",
      load: async () => (await import("./show.js")).defineShow,
    },
    {
      name: "review",
      summary: "show the changes that no refactoring explains",
      load: async () => (await import("./review.js")).defineReview,
    },
    {
      name: "check",
      summary: "check a plan by planning it again here",
      load: async () => (await import("./check.js")).defineCheck,
    },
    {
      name: "apply",
      summary: "write a plan, all of it or none",
      load: async () => (await import("./apply.js")).defineApply,
    },
    { name: "undo", summary: "take back an apply", load: async () => (await import("./history.js")).defineUndo },
    { name: "plans", summary: "list the stored plans", load: async () => (await import("./history.js")).definePlans },
    { name: "history", summary: "list the applies", load: async () => (await import("./history.js")).defineHistory },
    {
      name: "recover",
      summary: "roll back an interrupted apply",
      load: async () => (await import("./history.js")).defineRecover,
    },
  ],
  "Explore the code:": [
    query("overview", "show the tree of files and symbols"),
    query("symbols", "search for symbols, or outline a file"),
    query("refs", "list a symbol's references or definitions"),
    query("calls", "list a function's callers or callees"),
    query("diagnostics", "list errors and warnings"),
    {
      name: "analyze",
      summary: "find complex, dead, tangled or untested code",
      load: async () => (await import("./analyze.js")).defineAnalyze,
    },
    {
      name: "doctor",
      summary: "say what works here, and what to install",
      load: async () => (await import("./doctor.js")).defineDoctor,
    },
  ],
  "For agents and scripts:": [
    {
      name: "mcp",
      summary: "serve the tools over MCP on stdio",
      load: async () => (await import("./mcp.js")).defineMcp,
    },
    {
      name: "serve",
      summary: "serve the tools to a team over HTTP",
      load: async () => (await import("./serve.js")).defineServe,
    },
    {
      name: "token",
      summary: "issue a token for that server",
      load: async () => (await import("./token.js")).defineToken,
    },
    {
      name: "tool",
      summary: "call any tool with JSON, and print JSON",
      load: async () => (await import("./tool.js")).defineToolCommand,
    },
  ],
};
