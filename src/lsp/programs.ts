import path from "node:path";
import { text } from "node:stream/consumers";
import { MortiseError, messageOf } from "../workspace/errors.js";
import type { Task } from "../workspace/task.js";
import { ServerProcess } from "./server-process.js";
import type { Launch } from "./server-spec.js";

export { findPrograms } from "../workspace/platform.js";

export interface ProgramResult {
  succeeded: boolean;
  stdout: string;
  /** Its end. */
  stderr: string;
}

/** Runs a program to its end. Like a server, it is ended with all that it started on a time-out or a cancel. */
export async function runProgram(launch: Launch, cwd: string, seconds: number, task?: Task): Promise<ProgramResult> {
  const name = path.basename(launch.command[0] ?? "");
  const child = await ServerProcess.start(launch, cwd).catch((error: unknown) => {
    throw new MortiseError("E_NO_LANGUAGE_SERVER", `${name} could not be started (${messageOf(error)}). Install it.`);
  });
  let isLate = false;
  const stop = (): void => child.kill();
  const timer = setTimeout(() => {
    isLate = true;
    stop();
  }, seconds * 1000);
  task?.signal?.addEventListener("abort", stop);
  const [stdout] = await Promise.all([text(child.output), child.ended]).finally(() => {
    clearTimeout(timer);
    task?.signal?.removeEventListener("abort", stop);
  });
  await task?.checkpoint();
  if (isLate) throw new MortiseError("E_TIMEOUT", `${name} did not finish within ${seconds} s.`);
  return { succeeded: child.ending === "exit code 0", stdout, stderr: child.stderr };
}

/** What a program prints, or undefined if it is missing or fails. */
export async function outputOf(launch: Launch, cwd: string): Promise<string | undefined> {
  const result = await runProgram(launch, cwd, 30).catch(() => undefined);
  return result?.succeeded ? result.stdout.trim() : undefined;
}
