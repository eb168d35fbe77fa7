import type { Command } from "commander";
import type { Plan } from "../../plan/schema.js";
import { printable } from "../../review/printable.js";
import { describePlace } from "../../review/review.js";
import { perform, UsageError } from "../action.js";
import type { Invocation } from "../invocation.js";
import { EXIT } from "../output.js";
import { addOutcomeFlags, checkOutcomeFlags, conclude, type OutcomeFlags } from "../plan-outcome.js";

const EXAMPLES = `
In a pattern, $A stands for one node and $$$A for several. Quote it, so that the shell leaves the $ alone.

Examples:
  mortise rewrite 'console.log($$$A)'
  mortise rewrite '$S.indexOf($X) !== -1' '$S.includes($X)' --types S=string
  mortise rewrite 'pad($T, $W)' 'align($W, $T)' --names pad=src/old.ts#pad --names align=src/text.ts#align
  mortise rewrite --kind text 'Acme Ltd' 'Acme Inc.' --filter '*.md'`;

interface RewriteFlags extends OutcomeFlags {
  kind?: string;
  find?: string;
  replace?: string;
  names?: string[];
  types?: string[];
  path?: string;
  filter?: string;
  language?: string;
  basePlanId?: string;
  verify: boolean;
}

export function defineRewrite(command: Command): void {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  command
    .description(
      "Plans replacing all code that fits a pattern, and mends the imports. Without a replacement it lists the matches.",
    )
    .usage("<find> [replace] [options]")
    .argument("[find]")
    .argument("[replace]")
    .option("--find <pattern>", "in place of the first argument")
    .option("--replace <pattern>", "in place of the second argument")
    .option("--kind <name>", "pattern (default), or text for a literal replace-all")
    .option("--names <name=module#export>", "what a name in a pattern means; repeat it, or give JSON", collect)
    .option("--types <A=type>", "the type that $A must have; repeat it, or give JSON", collect)
    .option("--path <path>", "the file or folder to look in (default: the root)")
    .option("--filter <glob>", "only these files")
    .option("--language <name>", "needed where the pattern matches in several")
    .option("--base-plan-id <id>", "plan on the result of that plan")
    .option("--no-verify", "do not check syntax, types and bindings")
    .option("--force", "plan past a refusal; with --apply, accept a plan that failed its verification")
    .addHelpText("after", EXAMPLES);
  addOutcomeFlags(command);
  command.action((first: string | undefined, second: string | undefined, flags: RewriteFlags) =>
    perform(command, async (invocation) => {
      checkOutcomeFlags(flags);
      const words = [first, second];
      const find = flags.find ?? words.shift();
      const replace = flags.replace ?? words.shift();
      if (find === undefined || words.some((word) => word !== undefined))
        throw new UsageError("Give a pattern, and at most one replacement. Usage: mortise rewrite <find> [replace]");
      const { kind, filter, language, verify, force, basePlanId } = flags;
      const plan = await invocation.call<Plan>("rewrite_plan", {
        ...{ kind, find, replace, filter, language, verify, force, base_plan_id: basePlanId },
        names: flags.names && pairsOf("--names", flags.names),
        types: flags.types && pairsOf("--types", flags.types),
        path: flags.path && invocation.path(flags.path),
      });
      return replace === undefined && !invocation.output.json
        ? list(invocation, plan, flags)
        : conclude(invocation, plan, flags);
    }),
  );
}

function pairsOf(flag: string, values: readonly string[]): Record<string, unknown> {
  return Object.assign(
    {},
    ...values.map((value) => {
      const [, key, text] = /^([^={]+)=(.+)$/s.exec(value) ?? [];
      if (key !== undefined) return { [key.trim()]: text };
      try {
        return { ...JSON.parse(value) };
      } catch {
        throw new UsageError(`${flag} takes NAME=VALUE or a JSON object, and ${JSON.stringify(value)} is neither.`);
      }
    }),
  );
}

/** A line for each match, as grep gives them. */
function list(invocation: Invocation, { warnings, metadata, verification }: Plan, flags: OutcomeFlags): number {
  const { output } = invocation;
  const lineOf = ({ path, line, message }: Plan["warnings"][number]): string =>
    printable([describePlace({ path: path && invocation.shownPath(path), line }), message].filter(Boolean).join(": "));
  const matches = warnings.filter(({ code }) => code === "match");
  if (matches.length > 0) output.text(matches.map(lineOf).join("\n"));
  for (const note of [...(verification.gaps ?? []), ...warnings.filter(({ code }) => code !== "match")])
    output.note(lineOf(note));
  return flags.failOnChanges && metadata.matches !== 0 ? EXIT.gate : EXIT.done;
}
