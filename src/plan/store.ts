import { randomBytes } from "node:crypto";
import path from "node:path";
import { MortiseError } from "../workspace/errors.js";
import { FileContent } from "../workspace/file-content.js";
import { unlessMissing } from "../workspace/file-system.js";
import { ensureStateDirectory, statePath } from "../workspace/state-directory.js";
import { listSome } from "../workspace/wording.js";
import type { Workspace } from "../workspace/workspace.js";
import { parsePlan } from "./identity.js";
import { checkPlanSize } from "./limits.js";
import type { Plan } from "./schema.js";

const DIRECTORY = "plans";
const PLAN_FILE = /^[0-9a-f]{32}\.json$/;
const MAX_STORE_BYTES = 256 * 1024 * 1024;
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

export interface StoredPlan {
  plan_id: string;
  /** When it was last planned. The Plan itself holds no time. */
  saved_at: Date;
  bytes: number;
}

/** Reads a plan file in any encoding that a shell may have saved it in. */
export function decodePlan(bytes: Buffer, source: string): Plan {
  let data: unknown;
  try {
    data = JSON.parse(new FileContent(bytes).decoded?.text ?? "");
  } catch {
    throw new MortiseError(
      "E_INVALID_PLAN",
      `${source} is not JSON, or was cut short. Save the plan again with --out.`,
    );
  }
  return parsePlan(data);
}

export function savePlan(workspace: Workspace, plan: Plan): void {
  const json = JSON.stringify(plan);
  checkPlanSize(Buffer.byteLength(json), workspace.config.limits.max_plan_bytes);
  const directory = ensureStateDirectory(workspace, DIRECTORY);
  const temporary = path.join(directory, `${randomBytes(8).toString("hex")}.tmp`);
  workspace.fs.writeFileSync(temporary, json, { flag: "wx" });
  workspace.fs.renameSync(temporary, path.join(directory, `${plan.plan_id}.json`));
  prune(workspace, directory, plan.plan_id);
}

/** Newest first. */
export function listPlans(workspace: Workspace): StoredPlan[] {
  const { fs } = workspace;
  const directory = statePath(workspace, DIRECTORY);
  return (unlessMissing(() => fs.readdirSync(directory)) ?? [])
    .filter((name) => PLAN_FILE.test(name))
    .flatMap((name) => {
      const stats = fs.lstatSync(path.join(directory, name), { throwIfNoEntry: false });
      return stats?.isFile() ? [{ plan_id: path.basename(name, ".json"), stats }] : [];
    })
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .map(({ plan_id, stats }) => ({ plan_id, saved_at: stats.mtime, bytes: stats.size }));
}

/** `id` may be a unique prefix. */
export function loadPlan(workspace: Workspace, id: string): Plan {
  const matches = id === "" ? [] : listPlans(workspace).filter(({ plan_id }) => plan_id.startsWith(id));
  const [stored] = matches;
  if (!stored) {
    throw new MortiseError(
      "E_PLAN_NOT_FOUND",
      `No plan ${id} is stored in ${workspace.root}. List the plans with plan_show or "mortise plans", or plan again.`,
      { plan_id: id },
    );
  }
  if (matches.length > 1) {
    const ids = matches.map(({ plan_id }) => plan_id);
    throw new MortiseError("E_INVALID_ARGUMENT", `${id} starts several plan ids: ${listSome(ids)}. Give more of it.`, {
      candidates: ids,
    });
  }
  checkPlanSize(stored.bytes, workspace.config.limits.max_plan_bytes);
  const file = statePath(workspace, DIRECTORY, `${stored.plan_id}.json`);
  const plan = decodePlan(workspace.fs.readFileSync(file), `The stored plan ${stored.plan_id}`);
  if (plan.plan_id !== stored.plan_id) {
    throw new MortiseError(
      "E_INVALID_PLAN",
      `The file stored as plan ${stored.plan_id} holds another plan. Plan again.`,
    );
  }
  return plan;
}

function prune(workspace: Workspace, directory: string, keep: string): void {
  const { fs } = workspace;
  let bytes = 0;
  for (const [index, stored] of listPlans(workspace)
    .filter(({ plan_id }) => plan_id !== keep)
    .entries()) {
    bytes += stored.bytes;
    if (index + 1 >= workspace.config.limits.stored_plans || bytes > MAX_STORE_BYTES) {
      fs.rmSync(path.join(directory, `${stored.plan_id}.json`), { force: true });
    }
  }
  for (const name of fs.readdirSync(directory).filter((each) => each.endsWith(".tmp"))) {
    const file = path.join(directory, name);
    const written = fs.lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - written > ABANDONED_AFTER_MS) fs.rmSync(file, { force: true });
  }
}
