import type { Command } from "commander";
import type { Plan } from "../../plan/schema.js";
import type { Tool } from "../../tools/definition/define.js";
import { inputSchemaOf, type JsonSchema } from "../../tools/definition/json-schema.js";
import { findTool } from "../../tools/registry.js";
import { parseArguments } from "../../tools/session/normalize.js";
import { isRecord } from "../../workspace/jsonc.js";
import { extensionOf } from "../../workspace/paths.js";
import { asUsage, perform, UsageError } from "../action.js";
import { readStdinText } from "../input.js";
import type { Invocation } from "../invocation.js";
import { addOutcomeFlags, checkOutcomeFlags, conclude, type OutcomeFlags } from "../plan-outcome.js";
import { entryAt, subjectArguments, withRangeAsTyped } from "../subject.js";
import { addToolFlags } from "../tool-flags.js";

type Arguments = Record<string, unknown>;

/** A command line is `[KIND] SUBJECT [LAST]`. All else about a command comes from its tool. */
interface Syntax {
  tool: string;
  usage: string;
  /** The argument that the last word gives. */
  last?: string;
  examples: string[];
}

const SYNTAX: Record<string, Syntax> = {
  rename: {
    tool: "rename_plan",
    usage: "<subject> <new-name>",
    last: "new_name",
    examples: ["src/cart.ts total sum", "Cart.add insert --apply", "src/cart.ts:12:17 sum", "src/cart.ts basket.ts"],
  },
  "replace-method": {
    tool: "replace_method_plan",
    usage: "<subject> <replacement, or - for stdin>",
    last: "replacement",
    examples: ['Cart.total "return 0;" --mode replace-body', "src/cart.ts total - < new-total.txt"],
  },
  move: {
    tool: "move_plan",
    usage: "[merge] <subject> <destination>",
    last: "destination",
    examples: [
      "src/cart.ts total src/pricing.ts",
      "src/cart.ts src/shop/cart.ts",
      "src/shop packages/shop/src",
      "merge src/extra.ts src/types.ts",
      "src/cart.ts --symbols net,gross --into Prices",
    ],
  },
  delete: {
    tool: "delete_plan",
    usage: "[kind] [subject]",
    examples: ["src/cart.ts legacyTotal", "src/old.ts", "unused-imports src --fail-on-changes", "dead-code"],
  },
  extract: {
    tool: "extract_plan",
    usage: "[kind] <subject> <name>",
    last: "name",
    examples: ["function src/cart.ts:12:3-15:4 applyDiscount", 'variable src/cart.ts net --text "price * amount"'],
  },
  inline: {
    tool: "inline_plan",
    usage: "[kind] <subject>",
    examples: ["variable src/cart.ts total.net", "function src/cart.ts:20:9"],
  },
  reorder: {
    tool: "reorder_plan",
    usage: "<kind> <subject>",
    examples: ["parameters src/cart.ts total --order rate,items", "imports src/cart.ts"],
  },
  signature: {
    tool: "signature_plan",
    usage: "<subject>",
    examples: [
      "src/cart.ts total --add name=rate,type=number,value=0.2 --remove legacy",
      "shop/tax.py gross --add name=audit,default=False,value=True --calls-in '!tests'",
      "src/trip.ts route --to-object name=Trip,parameters=start,end",
    ],
  },
  transform: {
    tool: "transform_plan",
    usage: "<kind> <subject>",
    examples: [
      "to-async src/cart.ts load",
      "loop-to-iterator src/cart.ts:31",
      "to-named-export src/cart.ts",
      "bypass-barrel src/index.ts",
    ],
  },
};

/** Kinds that work on the whole workspace when no subject is given. */
const SWEEPS = ["unused_imports", "dead_code"];

const SUBJECT_HELP = `A subject is PATH SYMBOL, a SYMBOL that is unique, a PATH, a node ID, PATH:LINE,
PATH:LINE:COLUMN, or a range PATH:LINE:COLUMN-LINE:COLUMN. Lines and columns
count from 1, as they are printed; the flag --character counts from 0.`;

export async function defineRefactoring(command: Command): Promise<void> {
  const syntax = SYNTAX[command.name()];
  if (!syntax) throw new Error(`No syntax is defined for ${command.name()}`);
  const { tool } = await findTool(syntax.tool);
  const examples = syntax.examples.map((example) => `  mortise ${command.name()} ${example}`);
  command.description(tool.description).usage(`${syntax.usage} [options]`).argument("[words...]");
  const readFlags = addToolFlags(command, tool);
  addOutcomeFlags(command);
  command.addHelpText("after", `\n${SUBJECT_HELP}\n\nExamples:\n${examples.join("\n")}`);
  command.action((words: string[], flags: OutcomeFlags) =>
    perform(command, async (invocation) => {
      checkOutcomeFlags(flags);
      const usage = `Usage: mortise ${command.name()} ${syntax.usage}`;
      const args = await argumentsOf(invocation, { ...syntax, usage }, kindsOf(tool), words, readFlags());
      asUsage(() => parseArguments({ tool }, args));
      const plan = await invocation.call<Plan>(tool.name, args).catch((error: unknown) => {
        throw invocation.output.json ? error : withRangeAsTyped(error);
      });
      return conclude(invocation, plan, flags);
    }),
  );
}

function kindsOf(tool: Tool): string[] {
  return (inputSchemaOf(tool.input).properties?.kind as JsonSchema | undefined)?.enum?.map(String) ?? [];
}

async function argumentsOf(
  invocation: Invocation,
  { last, usage }: Syntax,
  kinds: readonly string[],
  given: readonly string[],
  flags: Arguments,
): Promise<Arguments> {
  const words = [...given];
  const args = { ...flags };
  if (typeof args.kind === "string") args.kind = args.kind.replaceAll("-", "_");
  if (typeof args.path === "string") args.path = invocation.path(args.path);
  // With --into the destination may be left out, and is told from a symbol by being a file's name.
  const lacksLast = "into" in args && !endsWithFile(words, "path" in args);
  if (last && !(last in args) && !lacksLast) args[last] = words.pop();

  // Alone, a word such as "file" is a symbol of that name.
  const hasSubject = ["path", "symbol", "nodeId"].some((name) => name in flags);
  const kind = "kind" in flags ? undefined : kinds.find((each) => each === words[0]?.replaceAll("-", "_"));
  if (kind && (words.length > 1 || hasSubject || SWEEPS.includes(kind))) args.kind = words.shift() && kind;
  if (words.length > 2) throw new UsageError(`There are too many arguments. ${usage}`);
  if (words.length === 0 && !hasSubject) {
    if (!SWEEPS.includes(String(args.kind))) throw new UsageError(`An argument is missing. ${usage}`);
    args.scope ??= "workspace";
  }

  const subject = "path" in flags && words.length === 1 ? { symbol: words[0] } : subjectArguments(invocation, words);
  for (const [name, value] of Object.entries(subject)) {
    if (value !== undefined && name in args) throw new UsageError(`The ${name} is given twice. ${usage}`);
    args[name] ??= value;
  }
  if (last && looksUnfinished(invocation, args, args[last])) {
    throw new UsageError(`${args[last]} could be a symbol or the file's new path. ${usage}, or add --kind file.`);
  }
  if (typeof args.destination === "string") args.destination = invocation.path(args.destination);
  if (isRecord(args.to_object) && typeof args.to_object.destination === "string")
    args.to_object = { ...args.to_object, destination: invocation.path(args.to_object.destination) };
  if (args.replacement === "-") args.replacement = await readStdinText(invocation);
  args.kind ??= impliedKind(invocation, args, kinds);
  if (typeof args.new_name === "string" && args.kind !== "symbol" && /[\\/]/.test(args.new_name)) {
    args.new_name = invocation.path(args.new_name);
  }
  return args;
}

function endsWithFile(words: readonly string[], hasPath: boolean): boolean {
  return words.length > (hasPath ? 0 : 1) && /[\\/]|\.([cm]?[jt]sx?|py)$/.test(words.at(-1) ?? "");
}

/** `rename cart.ts total` more likely lacks its new name than renames the file to "total". */
function looksUnfinished(invocation: Invocation, args: Arguments, last: unknown): boolean {
  if (args.kind !== undefined || impliedKind(invocation, args, ["file"]) === undefined) return false;
  if (!("new_name" in args || "destination" in args) || typeof last !== "string") return false;
  return extensionOf(String(args.path)) !== "" && !/[./\\]/.test(last) && !entryAt(invocation, invocation.path(last));
}

/** A path alone means that file or folder, and a symbol that moves to a file which is not there means a new module. */
function impliedKind(invocation: Invocation, args: Arguments, kinds: readonly string[]): string | undefined {
  const namesSymbol = ["symbol", "symbols", "nodeId", "line"].some((name) => args[name] !== undefined);
  let kind = "symbol";
  if (!namesSymbol && typeof args.path === "string") kind = entryAt(invocation, args.path) ?? "file";
  else if (typeof args.destination === "string" && !entryAt(invocation, args.destination)) kind = "to_module";
  return kinds.includes(kind) ? kind : undefined;
}
