import type { Stats } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { systemErrorCode } from "../workspace/errors.js";
import { type FileSystem, unlessMissing } from "../workspace/file-system.js";

/** Flushes in flight at once. The disk serves many with one barrier, and each holds a descriptor. */
const FLUSH_POOL_SIZE = 64;
/** As many as Node has threads for, so that no rename waits in a queue after its target was checked. */
const RENAME_POOL_SIZE = 4;
const WINDOWS_RETRY_DELAYS_MS = [10, 30, 100, 300, 600];
const IS_WINDOWS = process.platform === "win32";

export interface Permissions {
  mode: number;
  uid?: number;
  gid?: number;
}

export interface NewFile {
  /** Absolute. Nothing may be there yet. */
  file: string;
  bytes: Buffer;
  /** Default: those of any new file. */
  permissions?: Permissions | undefined;
}

export function permissionsOf({ mode, uid, gid }: Stats): Required<Permissions> {
  return { mode: mode & 0o7777, uid, gid };
}

/** Does not follow a final symlink. Undefined where there is nothing. */
export function entryAt(fs: FileSystem, absolute: string): Stats | undefined {
  return unlessMissing(() => fs.lstatSync(absolute, { throwIfNoEntry: false }));
}

/** Runs a system call, and answers whether it worked where it fails in one of the expected ways. */
function tolerating(codes: readonly string[], call: () => void): boolean {
  try {
    call();
    return true;
  } catch (error) {
    if (codes.includes(systemErrorCode(error) ?? "")) return false;
    throw error;
  }
}

export function isWritable(fs: FileSystem, absolute: string): boolean {
  return tolerating(["EACCES", "EPERM", "EROFS"], () => fs.accessSync(absolute, fs.constants.W_OK));
}

/** Creates files and flushes their bytes. Their names last only once their folders are flushed too. */
export async function writeFlushed(fs: FileSystem, files: readonly NewFile[]): Promise<void> {
  await inPool(FLUSH_POOL_SIZE, files, async ({ file, bytes, permissions }) => {
    const descriptor = await promisify(fs.open)(file, "wx", permissions ? permissions.mode & 0o777 : 0o666);
    try {
      for (let done = 0; done < bytes.length; ) done += fs.writeSync(descriptor, bytes, done, bytes.length - done);
      if (permissions) setPermissions(fs, descriptor, permissions);
      await flush(fs, descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Flushes each folder that exists, once. Windows has no such call, and some file systems refuse it. */
export async function flushFolders(fs: FileSystem, folders: Iterable<string>): Promise<void> {
  if (IS_WINDOWS) return;
  await inPool(FLUSH_POOL_SIZE, [...new Set(folders)], async (folder) => {
    const mayOpen = (): void => fs.accessSync(folder, fs.constants.R_OK);
    if (!entryAt(fs, folder)?.isDirectory() || !tolerating(["EACCES"], mayOpen)) return;
    const descriptor = fs.openSync(folder, "r");
    try {
      await flush(fs, descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Renames files over their targets, several at a time, since freeing the old blocks can wait on the disk. */
export async function replaceAll<T>(
  fs: FileSystem,
  items: readonly T[],
  prepare: (item: T) => [from: string, to: string],
): Promise<void> {
  await inPool(RENAME_POOL_SIZE, items, async (item) => {
    const [from, to] = prepare(item);
    if (IS_WINDOWS) rename(fs, from, to);
    else await promisify(fs.rename)(from, to);
  });
}

/** Renames, and flushes both folders. */
export async function renameFlushed(fs: FileSystem, from: string, to: string): Promise<void> {
  rename(fs, from, to);
  await flushFolders(fs, [path.dirname(from), path.dirname(to)]);
}

/** On Windows a virus scanner or an indexer holds a new file for a moment. */
export function rename(fs: FileSystem, from: string, to: string): void {
  for (const delay of IS_WINDOWS ? WINDOWS_RETRY_DELAYS_MS : []) {
    if (tolerating(["EPERM", "EBUSY"], () => fs.renameSync(from, to))) return;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
  }
  fs.renameSync(from, to);
}

export function removeFile(fs: FileSystem, file: string): void {
  tolerating(["ENOENT", "ENOTDIR"], () => fs.unlinkSync(file));
}

export function removeFolderIfEmpty(fs: FileSystem, folder: string): void {
  tolerating(["ENOENT", "ENOTDIR", "ENOTEMPTY", "EEXIST", "EBUSY"], () => fs.rmdirSync(folder));
}

/** A deleted folder may have held another user's files, and failing to prune those must not block later work. */
export function removeTreeIfAllowed(fs: FileSystem, folder: string): void {
  tolerating(["EACCES", "EPERM", "ENOTEMPTY", "EBUSY"], () => fs.rmSync(folder, { recursive: true, force: true }));
}

export function ensureFolder(fs: FileSystem, folder: string, permissions?: Permissions): void {
  tolerating(["EEXIST"], () => fs.mkdirSync(folder));
  if (!permissions || IS_WINDOWS) return;
  const descriptor = fs.openSync(folder, "r");
  try {
    setPermissions(fs, descriptor, permissions);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Only root can give a file away, so another user's file keeps just its group, where that is allowed. */
function setPermissions(fs: FileSystem, descriptor: number, wanted: Permissions): void {
  const now = permissionsOf(fs.fstatSync(descriptor));
  const { mode, uid = now.uid, gid = now.gid } = wanted;
  const refusals = ["EPERM", "EINVAL", "ENOTSUP"];
  if ((uid !== now.uid || gid !== now.gid) && !tolerating(refusals, () => fs.fchownSync(descriptor, uid, gid))) {
    tolerating(refusals, () => fs.fchownSync(descriptor, now.uid, gid));
  }
  if (mode !== now.mode) tolerating(refusals, () => fs.fchmodSync(descriptor, mode));
}

async function flush(fs: FileSystem, descriptor: number): Promise<void> {
  try {
    await promisify(fs.fsync)(descriptor);
  } catch (error) {
    if (!["EINVAL", "ENOTSUP"].includes(systemErrorCode(error) ?? "")) throw error;
  }
}

/** After a failure it starts no more work, and waits for the rest, so that nothing writes during a rollback. */
async function inPool<T>(size: number, items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  const queue = items.values();
  const failures: unknown[] = [];
  const worker = async (): Promise<void> => {
    for (const item of queue) {
      if (failures.length > 0) return;
      await work(item).catch((error: unknown) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: Math.min(size, items.length) }, worker));
  if (failures.length > 0) throw failures[0];
}
