import type { Command } from "commander";
import { MAX_RECIPE_BYTES, parseRecipe } from "../../tools/plans/recipe.js";
import { planSteps } from "../../tools/plans/steps.js";
import { perform } from "../action.js";
import { readInput } from "../plan-files.js";
import { addOutcomeFlags, checkOutcomeFlags, conclude, type OutcomeFlags } from "../plan-outcome.js";

const EXAMPLE = `
A recipe:
  steps:
    - tool: rename_plan
      args: { path: src/cart.ts, symbol: total, new_name: sum }

Example:
  mortise run migration.yaml --out plan.json`;

export function defineRun(command: Command): void {
  command
    .description("Plans a recipe's steps as one plan. Paths in a recipe start at the root.")
    .argument("<recipe>", "a YAML or JSON file, or - for stdin")
    .option("--no-verify", "do not check syntax, types and bindings")
    .option("--force", "with --apply, accept a plan that failed or skipped its verification")
    .addHelpText("after", EXAMPLE);
  addOutcomeFlags(command);
  command.action((given: string, flags: OutcomeFlags & { verify: boolean }) =>
    perform(command, async (invocation) => {
      checkOutcomeFlags(flags);
      const steps = parseRecipe(
        await readInput(invocation, given, MAX_RECIPE_BYTES),
        given === "-" ? "on stdin" : given,
      );
      const options = { verify: flags.verify, refusal: "E_INVALID_ARGUMENT" } as const;
      return conclude(invocation, await invocation.run((context) => planSteps(context, steps, options)), flags);
    }),
  );
}
