import { MortiseError } from "../workspace/errors.js";
import { extensionOf } from "../workspace/paths.js";
import type { Debugger } from "./debugger.js";

export interface DebuggerEntry {
  extensions: readonly string[];
  load(): Promise<Debugger>;
}

/** Newer versions of Node run TypeScript by blanking its types, which keeps every line where it is. */
const NODE_RUNS_TYPESCRIPT = Boolean((process.features as { typescript?: unknown }).typescript);

const DEBUGGERS: readonly DebuggerEntry[] = [
  { extensions: [".py"], load: async () => (await import("./python.js")).debugPython },
  {
    extensions: [".js", ".mjs", ".cjs", ...(NODE_RUNS_TYPESCRIPT ? [".ts", ".mts", ".cts"] : [])],
    load: async () => (await import("./node.js")).debugNode,
  },
];

export function debuggerFor(file: string): DebuggerEntry {
  const entry = DEBUGGERS.find(({ extensions }) => extensions.includes(extensionOf(file)));
  if (entry) return entry;
  const known = DEBUGGERS.flatMap(({ extensions }) => extensions).join(", ");
  throw new MortiseError(
    "E_NOT_SUPPORTED",
    `${file} cannot be debugged here. Use a file that ends in one of ${known}, such as its compiled form.`,
    { path: file },
  );
}
