import type { CommandEntry } from "./index.js";

function query(name: string, summary: string): CommandEntry {
  return { name, summary, load: async () => (await import("./queries-define.js")).defineQuery };
}

export const queryCommands: CommandEntry[] = [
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
];
