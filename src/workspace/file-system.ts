import type nodeFs from "node:fs";
import { systemErrorCode } from "./errors.js";

/** Node's `fs`, or a stand-in such as memfs for fault injection. */
export type FileSystem = typeof nodeFs;

/** Runs a read, and answers undefined where there is nothing at its path. */
export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"].includes(systemErrorCode(error) ?? "")) return undefined;
    throw error;
  }
}
