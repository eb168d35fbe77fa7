import { type Command, Option } from "commander";
import { SEVERITIES } from "../../languages/api/navigation.js";
import { printable } from "../../review/printable.js";
import type { Paged } from "../../tools/definition/arguments.js";
import type { DiagnosticsResult } from "../../tools/navigation/get-diagnostics.js";
import type { QueryFooter } from "../../tools/navigation/query-result.js";
import { findTool } from "../../tools/registry.js";
import { parseArguments } from "../../tools/session/normalize.js";
import { asUsage, perform, UsageError } from "../action.js";
import type { Invocation } from "../invocation.js";
import { EXIT } from "../output.js";
import { entryAt, subjectArguments } from "../subject.js";
import { addToolFlags } from "../tool-flags.js";
import { QueryText } from "./queries-text.js";

type Arguments = Record<string, unknown>;

/** What a command adds to its tool, from which its description and flags come. */
interface Query {
  tool: string;
  usage: string;
  mostWords: number;
  /** Whether it needs words, unless flags stand in for them. */
  needsSubject?: boolean;
  read(invocation: Invocation, words: readonly string[]): Arguments;
  render: keyof QueryText;
  examples: string[];
}

const readPath: Query["read"] = (invocation, [path]) => (path === undefined ? {} : { path: invocation.path(path) });
const bySubject = { usage: "<subject>", mostWords: 2, needsSubject: true, read: subjectArguments };

const QUERIES: Record<string, Query> = {
  overview: {
    tool: "codebase_overview",
    usage: "[path]",
    mostWords: 1,
    read: readPath,
    render: "overview",
    examples: ["--depth 0", "src/shop --depth 2", '--filter "*.py" --include-imports'],
  },
  symbols: {
    tool: "search_symbol_search",
    usage: "<query [path] | file>",
    mostWords: 2,
    needsSubject: true,
    read(invocation, [first, within]) {
      if (first === undefined) return {};
      const isFile = entryAt(invocation, invocation.path(first)) === "file" || /[\\/].*\.\w+$/.test(first);
      if (isFile && within === undefined) return readPath(invocation, [first]);
      return { query: first, ...readPath(invocation, within === undefined ? [] : [within]) };
    },
    render: "symbols",
    examples: ["total", "Cart.add src/shop", "user --kinds class,interface", "src/cart.ts"],
  },
  refs: {
    ...bySubject,
    tool: "symbol_navigate",
    render: "places",
    examples: ["src/cart.ts total", "Shape --action implementations", "src/main.ts:12:8 --action definition"],
  },
  calls: {
    ...bySubject,
    tool: "symbol_calls",
    render: "calls",
    examples: ["Cart.add", "src/cart.ts total --direction outgoing"],
  },
  diagnostics: {
    tool: "get_diagnostics",
    usage: "[path]",
    mostWords: 1,
    read: readPath,
    render: "diagnostics",
    examples: ["src/cart.ts", "--fail-on error"],
  },
};

export async function defineQuery(command: Command): Promise<void> {
  const query = QUERIES[command.name()];
  if (!query) throw new Error(`No query is defined for ${command.name()}`);
  const { tool } = await findTool(query.tool);
  command.description(tool.description).usage(`${query.usage} [options]`).argument("[words...]");
  const readFlags = addToolFlags(command, tool);
  if (query.render === "diagnostics") {
    const choices = SEVERITIES.map((severity) => severity.toLowerCase());
    command.addOption(
      new Option("--fail-on <severity>", "exit with 3 if any is at least this severe").choices(choices),
    );
  }
  const examples = query.examples.map((example) => `  mortise ${command.name()} ${example}`);
  command.addHelpText("after", `\nExamples:\n${examples.join("\n")}`);
  command.action((words: string[], { failOn }: { failOn?: string }) =>
    perform(command, async (invocation) => {
      const args = argumentsOf(
        invocation,
        query,
        `Usage: mortise ${command.name()} ${query.usage}`,
        words,
        readFlags(),
      );
      asUsage(() => parseArguments({ tool }, args));
      const result = await invocation.call<QueryFooter & Partial<Paged>>(tool.name, args);
      const { output } = invocation;
      // The table pairs each tool with the renderer of its result.
      output.result(result, (colors) => new QueryText(invocation, colors)[query.render](result as never));
      if (!output.json) for (const note of notesOn(result, args)) output.note(printable(note));
      return failOn !== undefined && (await hasSeverity(invocation, args.path, failOn)) ? EXIT.gate : EXIT.done;
    }),
  );
}

function argumentsOf(
  invocation: Invocation,
  query: Query,
  usage: string,
  words: readonly string[],
  flags: Arguments,
): Arguments {
  const args = { ...flags };
  if (typeof args.path === "string") args.path = invocation.path(args.path);
  if (typeof args.action === "string") args.action = args.action.replaceAll("-", "_");
  if (words.length > query.mostWords) throw new UsageError(`There are too many arguments. ${usage}`);
  if (
    query.needsSubject &&
    words.length === 0 &&
    !["path", "symbol", "nodeId", "query"].some((name) => name in flags)
  ) {
    throw new UsageError(`An argument is missing. ${usage}`);
  }
  for (const [name, value] of Object.entries(query.read(invocation, words))) {
    if (value !== undefined && name in args) throw new UsageError(`The ${name} is given twice. ${usage}`);
    args[name] ??= value;
  }
  return args;
}

/** These go to stderr, so that stdout holds only places. */
function notesOn({ warnings = [], total, has_more }: QueryFooter & Partial<Paged>, { offset }: Arguments): string[] {
  const notes = warnings.map((warning) => `warning: ${warning}`);
  if (has_more || (total && offset)) notes.push(`This is one page of ${total}. Use --limit and --offset for the rest.`);
  if (total === 0) notes.push("None found.");
  return notes;
}

/** Asked apart from the listing, which --severity, --limit and --offset may have narrowed. */
async function hasSeverity(invocation: Invocation, path: unknown, wanted: string): Promise<boolean> {
  const severity = SEVERITIES.find((each) => each.toLowerCase() === wanted);
  return (await invocation.call<DiagnosticsResult>("get_diagnostics", { path, severity, limit: 1 })).total > 0;
}
