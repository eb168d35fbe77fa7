import path from "node:path";
import { z } from "zod";
import { guardSchema } from "../plan/schema.js";
import { systemErrorCode } from "../workspace/errors.js";
import { type FileSystem, unlessMissing } from "../workspace/file-system.js";
import { ensureStateDirectory, type Site, statePath } from "../workspace/state-directory.js";
import type { Workspace } from "../workspace/workspace.js";
import { entryAt, flushFolders, rename, writeFlushed } from "./durable.js";
import { JournalFolder } from "./journal-folder.js";
import type { HistoryEntry } from "./types.js";

const FORMAT = 1;
const DIRECTORY = "history";
const RECORD_FILE = "record.json";
/** A sequence number, which no clock can disorder, and the bytes that the entry holds. */
const ENTRY_NAME = /^(\d{10})-(\d+)$/;
const MAX_HISTORY_BYTES = 256 * 1024 * 1024;

const paths = z.array(z.string());

const recordSchema = z.object({
  format: z.literal(FORMAT),
  plan_id: z.string(),
  description: z.string(),
  applied_at: z.string(),
  /** What must still hold for an undo to be safe. */
  guards: z.array(guardSchema),
  files: z.object({
    applied_files: paths,
    created_files: paths,
    deleted_files: paths,
    moved_files: z.array(z.object({ from: z.string(), to: z.string() })),
  }),
});

export type ApplyRecord = z.output<typeof recordSchema>;

export interface PastApply {
  folder: JournalFolder;
  /** Undefined where it is damaged, or from a newer version. */
  record: ApplyRecord | undefined;
}

/** The applies that can be undone, newest first. */
export function listHistory(workspace: Workspace): HistoryEntry[] {
  return [...pastApplies(workspace)].flatMap(({ record }) => {
    if (!record) return [];
    const { plan_id, description, applied_at, files } = record;
    return [{ plan_id, description, applied_at, affected_files: files.applied_files.length }];
  });
}

/** Newest first. */
export function* pastApplies(site: Site): Generator<PastApply> {
  for (const name of entryNames(site)) {
    const folder = new JournalFolder(site, [DIRECTORY, name]);
    yield { folder, record: readRecord(site.fs, path.join(folder.path, RECORD_FILE)) };
  }
}

/** Commits. Its last act is the rename that does so: if this throws, the journal is still live. */
export async function enterHistory(
  site: Site,
  live: JournalFolder,
  record: Omit<ApplyRecord, "format" | "applied_at">,
): Promise<void> {
  const { fs } = site;
  const directory = ensureStateDirectory(site, DIRECTORY);
  const stored: ApplyRecord = { format: FORMAT, applied_at: new Date().toISOString(), ...record };
  await writeFlushed(fs, [{ file: path.join(live.path, RECORD_FILE), bytes: Buffer.from(JSON.stringify(stored)) }]);
  await flushFolders(fs, [live.path, path.dirname(directory)]);
  const sequence = Number.parseInt(entryNames(site)[0] ?? "0", 10) + 1;
  rename(fs, live.path, path.join(directory, `${String(sequence).padStart(10, "0")}-${sizeOf(fs, live.path)}`));
}

/** Makes the latest commit last, and drops the entries that are over the bounds. The latest always stays. */
export async function settleHistory(workspace: Workspace): Promise<void> {
  await flushFolders(workspace.fs, [statePath(workspace, DIRECTORY), statePath(workspace)]);
  let bytes = 0;
  for (const [index, name] of entryNames(workspace).entries()) {
    bytes += Number(ENTRY_NAME.exec(name)?.[2]);
    if (index > 0 && (index >= workspace.config.limits.undo_history || bytes > MAX_HISTORY_BYTES)) {
      await new JournalFolder(workspace, [DIRECTORY, name]).discard();
    }
  }
}

function entryNames(site: Site): string[] {
  const names = unlessMissing(() => site.fs.readdirSync(statePath(site, DIRECTORY))) ?? [];
  return names
    .filter((name) => ENTRY_NAME.test(name))
    .sort()
    .reverse();
}

function readRecord(fs: FileSystem, file: string): ApplyRecord | undefined {
  const text = entryAt(fs, file)?.isFile() ? unlessMissing(() => fs.readFileSync(file, "utf8")) : undefined;
  try {
    return recordSchema.safeParse(JSON.parse(text ?? "")).data;
  } catch {
    return undefined;
  }
}

function sizeOf(fs: FileSystem, entry: string): number {
  try {
    const stats = fs.lstatSync(entry);
    if (!stats.isDirectory()) return stats.size;
    return fs.readdirSync(entry).reduce((sum, name) => sum + sizeOf(fs, path.join(entry, name)), 0);
  } catch (error) {
    if (systemErrorCode(error) === "EACCES") return 0;
    throw error;
  }
}
