// What differs on Windows and macOS. Each function asks for the platform when it is called, so a test can stand in for it.

import { spawn } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { MortiseError } from "./errors.js";
import type { FileSystem } from "./file-system.js";

const WINDOWS_SUFFIXES = [".exe", ".cmd", ".bat", ""];
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i;
/** A `:` would write to a hidden stream of another file, and a closing dot or space is dropped. */
const NOT_IN_WINDOWS_NAMES = /[<>:"|?*\p{Cc}]|[. ]$/u;

export function isWindows(): boolean {
  return process.platform === "win32";
}

/** Whether paths that differ only in case usually name one file. */
function ignoresCase(): boolean {
  return isWindows() || process.platform === "darwin";
}

export function isSamePath(a: string, b: string): boolean {
  return a === b || (ignoresCase() && a.toLowerCase() === b.toLowerCase());
}

/**
 * A real path as the disk spells it, so that one file has one name. Node's own `realpath` keeps the case that it is
 * given. The system's may also lead from a mapped drive to its share, which is not wanted.
 */
export function inDiskCase(real: string, { realpathSync }: Pick<FileSystem, "realpathSync">): string {
  if (!ignoresCase()) return real;
  try {
    const native = realpathSync.native(real);
    if (isSamePath(native, real)) return native;
  } catch {
    // Some drives cannot be asked, and neither can a confined file system.
  }
  return real.replace(/^[a-z](?=:)/, (drive) => drive.toUpperCase());
}

/** Every program of one of these names, on PATH and then in `more`. The first name comes first. */
export function findPrograms(names: readonly string[], more: readonly string[] = []): string[] {
  // A relative entry would be looked up in the project.
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), ...more].filter((each) => path.isAbsolute(each));
  const suffixes = isWindows() ? WINDOWS_SUFFIXES : [""];
  const candidates = names.flatMap((name) =>
    folders.flatMap((folder) => suffixes.map((suffix) => path.join(folder, name + suffix))),
  );
  return [...new Set(candidates)].filter(isProgram);
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** What to start for a program. Windows would look for a bare name in the working directory, the project, first. */
export function programPath(name: string): string {
  if (!isWindows() || /[\\/]/.test(name)) return name;
  return findPrograms([name])[0] ?? path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", `${name}.exe`);
}

/** Node's `spawn`. On Windows that rejects `.cmd` and `.bat` programs, whose arguments must be escaped for cmd.exe. */
export function spawner(): typeof spawn {
  return isWindows() ? (createRequire(import.meta.url)("cross-spawn") as typeof spawn) : spawn;
}

/** Refuses a new path that this platform cannot hold. */
export function assertNameable(file: string): void {
  if (!isWindows()) return;
  const name = file.split("/").find((part) => WINDOWS_DEVICE.test(part) || NOT_IN_WINDOWS_NAMES.test(part));
  if (name === undefined) return;
  const reason = WINDOWS_DEVICE.test(name) ? "names a device" : 'has one of <>:"|?* or ends in a dot or a space';
  throw new MortiseError("E_INVALID_NAME", `${file} cannot exist on Windows: ${name} ${reason}. Choose another name.`, {
    path: file,
  });
}

/** Links a file or a folder. Windows lets few users link a file, so there it is copied. */
export function linkOrCopy(target: string, link: string): void {
  const isCopied = isWindows() && fs.statSync(target, { throwIfNoEntry: false })?.isFile();
  if (isCopied) fs.copyFileSync(target, link);
  else fs.symlinkSync(target, link, "junction");
}
