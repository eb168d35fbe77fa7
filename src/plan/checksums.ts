import { createHash } from "node:crypto";
import path from "node:path";
import type { Snapshot } from "../workspace/snapshot.js";

export type Checksums = Record<string, string | null>;

const CHUNK_BYTES = 1024 * 1024;

/** `null` where there is no file. A file over the size limit can still be moved or deleted, so it is streamed. */
export function checksumOf(snapshot: Snapshot, file: string): string | null {
  const size = snapshot.sizeOf(file);
  const origin = snapshot.originOf(file);
  const isOnDisk = origin !== undefined && !snapshot.layer.files.get(file)?.content;
  if (size === undefined || size <= snapshot.disk.maxFileBytes || !isOnDisk)
    return snapshot.read(file)?.checksum ?? null;

  const { fs } = snapshot.disk;
  const hash = createHash("sha256");
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = fs.openSync(path.join(snapshot.root, origin), "r");
  try {
    for (let read = fs.readSync(descriptor, chunk); read > 0; read = fs.readSync(descriptor, chunk)) {
      hash.update(chunk.subarray(0, read));
    }
  } finally {
    fs.closeSync(descriptor);
  }
  return hash.digest("hex");
}

export function checksumsOf(snapshot: Snapshot, files: readonly string[]): Checksums {
  return Object.fromEntries(files.map((file) => [file, checksumOf(snapshot, file)]));
}
