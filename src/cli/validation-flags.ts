import { type Command, InvalidArgumentError, Option } from "commander";
import type { ValidationRequest } from "../apply/index.js";
import { nonEmpty } from "./flag-values.js";

const DAY_SECONDS = 86_400;

export interface ValidationFlags {
  validate?: string;
  validation?: string;
  timeout?: number;
}

export function addValidationFlags(command: Command): Command {
  return command
    .option("--validate <command>", "a shell command that must pass on the changed tree", nonEmpty)
    .addOption(
      new Option("--validation <name>", "the same, by its name in the config")
        .conflicts("validate")
        .argParser(nonEmpty),
    )
    .option("--timeout <seconds>", "how long the validation may take (default: 60)", seconds);
}

export function validationOf({ validate, validation, timeout }: ValidationFlags): ValidationRequest | undefined {
  if ((validate ?? validation ?? timeout) === undefined) return undefined;
  return { command: validate, name: validation, timeout_seconds: timeout };
}

function seconds(value: string): number {
  const amount = Number(value);
  if (!(amount > 0 && amount <= DAY_SECONDS)) throw new InvalidArgumentError(`Give seconds, at most ${DAY_SECONDS}.`);
  return amount;
}
