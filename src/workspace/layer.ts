import type { FileContent } from "./file-content.js";

export interface LayerFile {
  /** The path on disk that it came from; absent for a new file. */
  origin?: string | undefined;
  /** Absent where the bytes are still those of `origin`. */
  content?: FileContent | undefined;
}

/** What a Snapshot holds in memory over the disk. */
export interface Layer {
  /** `null` marks a path on disk that is gone. */
  files: Map<string, LayerFile | null>;
  /**
   * The unlisted entries (see Listing) of moved and deleted folders, from their path on disk to where they are now,
   * or to `null`. They travel whole and unread.
   */
  carried: Map<string, string | null>;
}

export function copyLayer(layer?: Layer): Layer {
  return { files: new Map(layer?.files), carried: new Map(layer?.carried) };
}
