import os from "node:os";
import type { Command } from "commander";
import { MortiseError } from "../workspace/errors.js";
import type { Invocation } from "./invocation.js";
import { EXIT, Output } from "./output.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A mistake in the command line itself, which exits with status 2. */
export class UsageError extends MortiseError {
  constructor(message: string) {
    super("E_INVALID_ARGUMENT", message);
  }
}

/** For reading a flag with a parser that knows nothing of command lines. */
export function asUsage<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof MortiseError && error.name === "E_INVALID_ARGUMENT" ? new UsageError(error.message) : error;
  }
}

export interface ActionOptions {
  /** Prints JSON even without `--json`. */
  json?: boolean;
}

/**
 * Runs the body of a command. It reports an error, turns Ctrl-C into a cancellation, ends child processes, and
 * sets the exit status to what `body` returns.
 */
export async function perform(
  command: Command,
  body: (invocation: Invocation) => Promise<number | undefined>,
  { json = false }: ActionOptions = {},
): Promise<void> {
  const options = command.optsWithGlobals<{ root?: string; json?: boolean }>();
  const output = new Output(json || Boolean(options.json));
  const { Invocation } = await import("./invocation.js");
  const signal = abortOnSignals();
  const invocation = new Invocation(output, options.root, signal);
  try {
    process.exitCode = (await body(invocation)) ?? EXIT.done;
  } catch (error) {
    output.error(error);
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  } finally {
    await invocation.close();
  }
}

/** The first signal lets an apply roll back. A second ends the process, and leaves the rest to recovery. */
function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of STOP_SIGNALS) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(128 + os.constants.signals[name]);
      controller.abort();
    });
  }
  return controller.signal;
}
