import type { Config } from "../workspace/config.js";
import { MAX_TIMEOUT_SECONDS } from "../workspace/config.js";
import { MortiseError } from "../workspace/errors.js";
import { CONFIG_FILE } from "../workspace/paths.js";
import { listSome } from "../workspace/wording.js";
import { CLAIM_VARIABLE } from "./lock.js";
import { runShellCommand } from "./shell-command.js";
import type { ApplyContext, TrialOptions, ValidationResult } from "./types.js";

const DEFAULT_NAME = "default";
export const DEFAULT_TIMEOUT_SECONDS = 60;

export interface Validation {
  command: string;
  timeout_seconds?: number | undefined;
}

export interface ValidationRun {
  result: ValidationResult;
  /** How it failed, as the start of a sentence. */
  failure?: string;
  timedOut: boolean;
}

/** The config's default validation, then the one asked for. */
export function chooseValidations({ validations }: Config, options: TrialOptions): Validation[] {
  const named = new Map<string, Validation>(Object.entries(validations));
  const standing = named.get(DEFAULT_NAME);
  const requested = requestedValidation(named, options);
  if (!requested) return standing ? [standing] : [];
  return standing && standing.command !== requested.command ? [standing, requested] : [requested];
}

function requestedValidation(
  named: ReadonlyMap<string, Validation>,
  { validation, allowCommands = true }: TrialOptions,
): Validation | undefined {
  if (!validation) return undefined;
  const { command, name, timeout_seconds } = validation;
  const invalid = (message: string): MortiseError => new MortiseError("E_INVALID_ARGUMENT", message);
  const choices =
    named.size > 0
      ? `Give validation.name as one of: ${listSome([...named.keys()], 20)}.`
      : `Name one under "validations" in ${CONFIG_FILE}.`;
  if (timeout_seconds !== undefined && !(timeout_seconds > 0 && timeout_seconds <= MAX_TIMEOUT_SECONDS)) {
    throw invalid(`A validation's time-out must be over 0 and at most ${MAX_TIMEOUT_SECONDS} seconds.`);
  }
  if (command !== undefined && name !== undefined)
    throw invalid("A validation has a command or a name. Give only one.");
  if (command?.trim() === "")
    throw invalid("The validation command is empty, so it would check nothing. Give a command.");

  const known =
    command === undefined
      ? named.get(name ?? DEFAULT_NAME)
      : [...named.values()].find((each) => each.command === command);
  if (known) return { command: known.command, timeout_seconds: timeout_seconds ?? known.timeout_seconds };
  if (name !== undefined) throw invalid(`The config has no validation named ${name}. ${choices}`);
  if (command === undefined) throw invalid("The validation says nothing to run. Give its command or its name.");
  if (allowCommands) return { command, timeout_seconds };
  throw new MortiseError("E_PERMISSION_DENIED", `Only validations that the config names may run here. ${choices}`, {
    validations: [...named.keys()],
  });
}

/** Runs them at the root, in order, until one fails. Undefined where there are none. Throws if cancelled. */
export async function runValidations(
  { workspace, task }: ApplyContext,
  validations: readonly Validation[],
  claim: string,
): Promise<ValidationRun | undefined> {
  if (validations.length === 0) return undefined;
  const result: ValidationResult = { passed: true, exit_code: 0, output: "", commands: [] };
  for (const { command, timeout_seconds = DEFAULT_TIMEOUT_SECONDS } of validations) {
    await task.checkpoint(`Validating: ${command}`);
    const { exitCode, timedOut, output } = await runShellCommand(command, {
      cwd: workspace.root,
      env: { [CLAIM_VARIABLE]: claim },
      timeoutSeconds: timeout_seconds,
      signal: task.signal,
    });
    await task.checkpoint();
    result.commands.push(command);
    result.output = output;
    if (exitCode === 0) continue;
    const ending = exitCode === null ? "did not run to its end" : `exited with status ${exitCode}`;
    return {
      result: { ...result, passed: false, exit_code: exitCode },
      failure: `The validation \`${command}\` ${timedOut ? `timed out after ${timeout_seconds} s` : ending}`,
      timedOut,
    };
  }
  return { result, timedOut: false };
}
