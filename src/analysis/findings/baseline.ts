import type { Context } from "../../languages/api/language.js";
import { MortiseError } from "../../workspace/errors.js";
import { FileContent } from "../../workspace/file-content.js";
import { askGit, readBlobs, runGit } from "../../workspace/git.js";
import { isProtected } from "../../workspace/paths.js";
import { SnapshotEditor } from "../../workspace/snapshot-editor.js";
import type { Baseline } from "./analyze.js";

const REGULAR_FILE = /^100/;

/**
 * The workspace as it was where HEAD left `ref`. It is held in memory: nothing is checked out. `unread` are the
 * paths that differ in a way that a snapshot cannot hold: links, submodules, modes, and files that are ignored or too large.
 */
export function baselineAt(context: Context, ref: string): Baseline & { unread: string[] } {
  const { snapshot, workspace } = context;
  const git = (args: readonly string[]): Buffer => outputOf(snapshot.root, ref, args);
  const commit = git(["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`])
    .toString()
    .trim();
  const base = git(["merge-base", commit, "HEAD"]).toString().trim();
  const fields = git(["diff", "--raw", "-z", "--no-abbrev", "--relative", "--find-renames", base, "--"])
    .toString()
    .split("\0");

  const added = git(["ls-files", "-z", "--others", "--exclude-standard"]).toString().split("\0");
  const earlier: { path: string; blob: string }[] = [];
  const moves = new Map<string, string>();
  const unread: string[] = [];
  for (let index = 0; index < fields.length - 1; ) {
    const [mode = "", newMode = "", blob = "", , status = ""] = (fields[index++] ?? "").slice(1).split(" ");
    const path = fields[index++] ?? "";
    const now = status.startsWith("R") ? (fields[index++] ?? "") : path;
    if (now !== path) moves.set(path, now);
    if (now !== path || status === "A") added.push(now);
    const isIgnored = status !== "D" && !snapshot.isListed(now);
    if (REGULAR_FILE.test(mode) && !isIgnored && !isProtected(path)) earlier.push({ path, blob });
    else if (status !== "A") unread.push(path);
    if (status !== "A" && status !== "D" && mode !== newMode) unread.push(now);
  }

  const editor = new SnapshotEditor(snapshot);
  for (const path of new Set(added)) {
    if (snapshot.isListed(path)) editor.remove(path);
    else if (path !== "" && !isProtected(path)) unread.push(path);
  }
  const convertsLineEnds = askGit(snapshot.root, ["config", "--bool", "core.autocrlf"]).trim() === "true";
  const blobs = readBlobs(
    snapshot.root,
    earlier.map(({ blob }) => blob),
  );
  for (const [index, { path }] of earlier.entries()) {
    const bytes = blobs[index];
    if (!bytes) throw cannotCompare(ref, `it could not read ${path} there`);
    if (bytes.length > workspace.config.limits.max_file_bytes) unread.push(path);
    else editor.write(path, new FileContent(convertsLineEnds ? withCrlf(bytes) : bytes));
  }
  return { context: { ...context, snapshot: editor.current }, moves, unread };
}

/** As git checks a file out under core.autocrlf: a binary one, or one that has a CR, stays as it is. */
function withCrlf(bytes: Buffer): Buffer {
  if (bytes.includes(0) || bytes.includes("\r")) return bytes;
  return Buffer.from(bytes.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
}

function outputOf(cwd: string, ref: string, args: readonly string[]): Buffer {
  const { status, stdout, stderr, error } = runGit(cwd, args);
  if (status === 0) return stdout;
  throw cannotCompare(
    ref,
    error?.message ?? (stderr.toString().trim().split("\n")[0] || "it shares no history with HEAD"),
  );
}

function cannotCompare(ref: string, reason: string): MortiseError {
  return new MortiseError(
    "E_NOT_FOUND",
    `git could not compare the tree with ${ref} (${reason}). Name a commit of this repository; a shallow clone must fetch its history first.`,
    { ref },
  );
}
