import path from "node:path";
import { type FileChange, fileChangesOf } from "../plan/file-changes.js";
import { findMismatches, stalePlanError } from "../plan/freshness.js";
import { replay } from "../plan/replay.js";
import type { Plan } from "../plan/schema.js";
import { askGit } from "../workspace/git.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { hunkHeader, hunksOf } from "./hunks.js";

const SYMLINK_MODE = "120000";

// Git compares bytes, so all text here is Latin-1, in which each character is one byte of the file.

/** A patch with which `git apply` writes the same bytes as applying the plan. It needs the tree that was planned on. */
export function patchOf(disk: Snapshot, plan: Plan): Buffer {
  const mismatches = findMismatches(disk, plan.file_checksums);
  if (mismatches.length > 0) throw stalePlanError(plan, mismatches);
  const after = replay(disk, plan.edits);
  return patchBetween(disk, after, fileChangesOf(after));
}

export function patchBetween(before: Snapshot, after: Snapshot, changes: readonly FileChange[]): Buffer {
  // Git reads the paths of a patch from the top of the repository, and skips those outside its folder without a word.
  const prefix = askGit(before.root, ["rev-parse", "--show-prefix"]).replace(/\n$/, "");
  return Buffer.concat(changes.map((change) => Buffer.from(filePatch(before, after, change, prefix), "latin1")));
}

function filePatch(before: Snapshot, after: Snapshot, change: FileChange, prefix: string): string {
  const from = change.kind === "moved" ? change.from : change.path;
  const [oldName, newName] = [quoted(`a/${prefix}${from}`), quoted(`b/${prefix}${change.path}`)];
  const header = [`diff --git ${oldName} ${newName}`];
  if (change.kind === "created") header.push("new file mode 100644");
  if (change.kind === "deleted") header.push(`deleted file mode ${modeOf(before, from)}`);
  if (change.kind === "moved")
    header.push(`rename from ${quoted(prefix + from)}`, `rename to ${quoted(prefix + change.path)}`);

  const hunks = change.kind === "moved" && !change.edited ? [] : hunksOf(...sidesOf(before, after, change, from));
  if (hunks.length > 0) {
    header.push(`--- ${change.kind === "created" ? "/dev/null" : oldName}`);
    header.push(`+++ ${change.kind === "deleted" ? "/dev/null" : newName}`);
  }
  if (hunks.length === 0 && change.kind === "edited") return "";
  const body = hunks.flatMap((hunk) => [
    `${hunkHeader(hunk)}\n`,
    ...hunk.map(({ sign, text }) => sign + text + (text.endsWith("\n") ? "" : "\n\\ No newline at end of file\n")),
  ]);
  return `${header.join("\n")}\n${body.join("")}`;
}

function sidesOf(base: Snapshot, after: Snapshot, change: FileChange, from: string): [string, string] {
  const bytesOf = (snapshot: Snapshot, file: string): string => snapshot.read(file)?.bytes.toString("latin1") ?? "";
  if (change.kind === "created") return ["", bytesOf(after, change.path)];
  if (change.kind !== "deleted") return [bytesOf(base, from), bytesOf(after, change.path)];
  if (modeOf(base, from) !== SYMLINK_MODE) return [bytesOf(base, from), ""];
  return [asBytes(base.disk.fs.readlinkSync(path.join(base.root, from))), ""];
}

function modeOf(disk: Snapshot, file: string): string {
  const stats = disk.disk.fs.lstatSync(path.join(disk.root, file), { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return SYMLINK_MODE;
  return (stats?.mode ?? 0) & 0o100 ? "100755" : "100644";
}

/** Git's C-style quoting. Names with spaces are quoted too, which spares git guessing where they end. */
function quoted(name: string): string {
  const escaped = asBytes(name).replace(/["\\]|[^ -~]/g, (byte) =>
    '"\\'.includes(byte) ? `\\${byte}` : `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escaped === name && !name.includes(" ") ? name : `"${escaped}"`;
}

function asBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}
