import fs from "node:fs";
import path from "node:path";
import type { Plan } from "../plan/schema.js";
import { decodePlan, loadPlan } from "../plan/store.js";
import { MortiseError, messageOf } from "../workspace/errors.js";
import { unlessMissing } from "../workspace/file-system.js";
import { readStdin, readStream } from "./input.js";
import type { Invocation } from "./invocation.js";

export const PLAN_ARGUMENT = "a plan id or the start of one, a plan file, or - for stdin";

/** A saved plan is indented, and may be UTF-16, so it is larger than the stored one that the limit is about. */
const SAVED_SIZE_FACTOR = 4;

export function savedPlanLimit(invocation: Invocation): Promise<number> {
  return invocation.run(async ({ workspace }) => workspace.config.limits.max_plan_bytes * SAVED_SIZE_FACTOR, {
    recover: false,
  });
}

export async function readPlan(invocation: Invocation, given: string): Promise<Plan> {
  if (given !== "-" && /^[0-9a-f]*$/.test(given) && !findInput(invocation, given)) {
    return invocation.run(async ({ workspace }) => loadPlan(workspace, given), { recover: false });
  }
  if (given !== "-" && !/[./\\]/.test(given) && !findInput(invocation, given)) {
    const message = `${given} is neither a plan id nor a file. List the stored plans with "mortise plans".`;
    throw new MortiseError("E_PLAN_NOT_FOUND", message, { plan_id: given });
  }
  return decodePlan(
    await readInput(invocation, given, await savedPlanLimit(invocation)),
    given === "-" ? "The input" : given,
  );
}

/** A file that a person named, which may lie outside the workspace; or stdin for `-`. */
export async function readInput(invocation: Invocation, given: string, limit: number): Promise<Buffer> {
  if (given === "-") return readStdin(invocation, limit);
  const file = findInput(invocation, given);
  if (file) return readStream(fs.createReadStream(file), given, limit);
  const resolved = path.resolve(given);
  const message = `${given} was not found, or is a folder (resolved to ${resolved}). Give the path of a file.`;
  throw new MortiseError("E_FILE_NOT_FOUND", message, { path: given, resolved });
}

export function findInput(invocation: Invocation, given: string): string | undefined {
  const candidates = [path.resolve(given), path.resolve(invocation.root, given)];
  return candidates.find((file) => unlessMissing(() => fs.statSync(file))?.isDirectory() === false);
}

/** The file that a plan was read from, as it was given. Undefined for a stored plan and for stdin. */
export function sourceOf(invocation: Invocation, given: string): string | undefined {
  return given !== "-" && findInput(invocation, given) ? given : undefined;
}

export function writeOutput(file: string, data: string | Uint8Array): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, data);
  } catch (error) {
    const message = `${file} could not be written: ${messageOf(error)}. Give --out another path.`;
    throw new MortiseError("E_INVALID_ARGUMENT", message, { path: file });
  }
}

/** Indented, so that it reads well in a pull request. */
export function planJson(plan: Plan): string {
  return `${JSON.stringify(plan, null, 2)}\n`;
}
