import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { programPath } from "./platform.js";

export function runGit(cwd: string, args: readonly string[], input = ""): SpawnSyncReturns<Buffer> {
  // A repository's config may name a program as its file monitor, and none of the project's code is run.
  return spawnSync(programPath("git"), ["-c", "core.fsmonitor=false", ...args], {
    cwd,
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}

/** What git prints. Empty where it fails or is not installed. */
export function askGit(cwd: string, args: readonly string[]): string {
  return runGit(cwd, args).stdout?.toString() ?? "";
}

/** The contents of some blobs, in order. Undefined for each that git could not give. */
export function readBlobs(cwd: string, ids: readonly string[]): (Buffer | undefined)[] {
  const { status, stdout } = runGit(cwd, ["cat-file", "--batch"], ids.map((id) => `${id}\n`).join(""));
  let offset = 0;
  return ids.map(() => {
    if (status !== 0) return undefined;
    const start = stdout.indexOf("\n", offset) + 1;
    const size = Number(/ blob (\d+)/.exec(stdout.toString("latin1", offset, start))?.[1] ?? -1);
    // A missing blob has only its header line.
    offset = start + size + 1;
    return size < 0 ? undefined : stdout.subarray(start, start + size);
  });
}
