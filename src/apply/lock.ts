import { randomBytes } from "node:crypto";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MortiseError } from "../workspace/errors.js";
import { unlessMissing } from "../workspace/file-system.js";
import { ensureStateDirectory, type Site, statePath } from "../workspace/state-directory.js";
import { removeFile } from "./durable.js";
import { isProvablyAlive, isProvablyDead, ownIdentity, type ProcessIdentity } from "./process-identity.js";
import type { ApplyContext } from "./types.js";

// The lock is a folder of empty files, each named after a process that claims it. A claim that finds itself alone
// holds the lock. A name is complete as soon as it exists and is never used again, so there is no half-written lock,
// and removing a dead owner's claim cannot remove a live one's.

const DIRECTORY = "lock";
const CLAIM = /^v1\.(?<pid>[1-9]\d{0,8})\.(?<started>\w+)\.[0-9a-f]+@(?<host>.*)$/;
const ANY_CLAIM = /^v\d+\./;
const POLL_MS = 40;

/** Tells a validation command's own calls to Mortise which claim they run under. */
export const CLAIM_VARIABLE = "MORTISE_VALIDATING";

/** Claims of this process that an I/O error kept it from removing. */
const abandoned = new Set<string>();

export interface LockOptions {
  /** Breaks a claim whose owner cannot be shown to be alive. */
  force?: boolean | undefined;
}

export async function withLock<T>(
  context: ApplyContext,
  { force = false }: LockOptions,
  work: (claim: string) => Promise<T>,
): Promise<T> {
  const { workspace } = context;
  const { host, pid, started } = ownIdentity();
  const claim = `v1.${pid}.${started}.${randomBytes(6).toString("hex")}@${host}`;
  const file = path.join(ensureStateDirectory(workspace, DIRECTORY), claim);
  try {
    await acquire(context, file, force);
    return await work(claim);
  } finally {
    try {
      removeFile(workspace.fs, file);
    } catch {
      abandoned.add(claim);
    }
  }
}

/** Whether this process was started by the validation of the commit that holds the lock. */
export function isInsideValidation(site: Site): boolean {
  const claim = process.env[CLAIM_VARIABLE];
  return claim !== undefined && claimsIn(site).includes(claim) && !isStale(claim, false);
}

/** Waits for the lock's holder to finish, without taking the lock. Answers false if the wait ran out. */
export async function untilUnlocked({ workspace, task }: ApplyContext): Promise<boolean> {
  const deadline = performance.now() + workspace.config.limits.lock_wait_seconds * 1000;
  for (let attempt = 0; claimsIn(workspace).some((claim) => !isStale(claim, false)); attempt++) {
    if (performance.now() >= deadline) return false;
    await task.checkpoint(attempt === 0 ? "Waiting for an apply to finish" : undefined);
    await sleep(POLL_MS);
  }
  return true;
}

async function acquire({ workspace, task }: ApplyContext, file: string, force: boolean): Promise<void> {
  const { fs } = workspace;
  const findRival = (): string | undefined =>
    claimsIn(workspace).find((claim) => {
      if (claim === path.basename(file)) return false;
      if (!isStale(claim, force)) return true;
      removeFile(fs, path.join(path.dirname(file), claim));
      return false;
    });

  const deadline = performance.now() + workspace.config.limits.lock_wait_seconds * 1000;
  for (let attempt = 0; ; attempt++) {
    let rival = findRival();
    if (rival === undefined) {
      fs.closeSync(fs.openSync(file, "wx"));
      rival = findRival();
      if (rival === undefined) return;
      removeFile(fs, file);
    }
    if (performance.now() >= deadline || rival === process.env[CLAIM_VARIABLE]) throw lockedError(rival);
    await task.checkpoint(attempt === 0 ? "Waiting for another apply to finish" : undefined);
    await sleep(POLL_MS * (0.5 + Math.random()));
  }
}

function claimsIn(site: Site): string[] {
  const names = unlessMissing(() => site.fs.readdirSync(statePath(site, DIRECTORY))) ?? [];
  return names.filter((name) => ANY_CLAIM.test(name));
}

function ownerOf(claim: string): ProcessIdentity | undefined {
  const { host, pid, started } = CLAIM.exec(claim)?.groups ?? {};
  return host === undefined || started === undefined ? undefined : { host, pid: Number(pid), started };
}

function isStale(claim: string, force: boolean): boolean {
  const owner = ownerOf(claim);
  if (!owner) return force;
  return abandoned.has(claim) || isProvablyDead(owner) || (force && !isProvablyAlive(owner));
}

function lockedError(claim: string): MortiseError {
  const owner = ownerOf(claim);
  const otherwise = owner && isProvablyAlive(owner) ? "" : ' If it is not Mortise, run "mortise recover --force".';
  const message =
    owner?.host === ownIdentity().host
      ? `Process ${owner.pid} is applying a plan in this workspace. Try again when it has finished, or raise limits.lock_wait_seconds.${otherwise}`
      : `The workspace is locked from another host or container (${owner?.host ?? claim}). If nothing is running there, run "mortise recover --force".`;
  return new MortiseError("E_WORKSPACE_LOCKED", message, { host: owner?.host, pid: owner?.pid });
}
