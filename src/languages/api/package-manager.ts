import type { Snapshot } from "../../workspace/snapshot.js";
import type { FileSpan, TextFile } from "../../workspace/text-file.js";

export const MANAGER_IDS = ["npm", "yarn", "pnpm", "pip", "cargo", "go", "maven", "nuget", "swiftpm"] as const;

/** One place where a project asks for a package. The span is that of the requirement. */
export interface Dependency extends FileSpan {
  name: string;
  /** As written, such as `^1.2.0`. */
  requirement: string;
  /** Why no version can be given to it. */
  obstacle?: string | undefined;
  /** Why an update of all dependencies leaves it alone. */
  heldBack?: string | undefined;
}

/** A copy of a workspace's manifests and lock files, in which a package manager may do as it likes. */
export interface Scratch {
  /** The workspace itself, as it was before. */
  snapshot: Snapshot;
  /** The project's folder. */
  folder: string;
  read(path: string): TextFile | undefined;
  write(path: string, text: string): void;
  /** The names in one of the copy's folders. */
  list(folder: string): string[];
  /** Runs a program without a shell, and gives what it printed. A failure throws, unless it `mayFail`. */
  run(
    command: readonly string[],
    options?: { cwd?: string; env?: Record<string, string>; mayFail?: boolean },
  ): Promise<string>;
}

export interface PackageManager {
  id: (typeof MANAGER_IDS)[number];
  /** What to run next, to install what the files then name. */
  installCommand: string | ((dependency: Dependency) => string);
  /** Where several managers read one kind of manifest: whether this is the project's. */
  claims?(snapshot: Snapshot, folder: string): boolean;
  /** The paths of the files that it reads, anywhere in the workspace. */
  inputs: RegExp;
  /** Settings beside or above the project that git may ignore, such as `.npmrc`. */
  settings?: readonly string[];
  /** A file that is kept even where the project did not have it. */
  creates?: string;
  /** Adds what else the manager must find in the copy. */
  prepare?(scratch: Scratch): void;
  dependencies(scratch: Scratch): Dependency[];
  /** The versions that the lock file holds for it. */
  locked?(scratch: Scratch, dependency: Dependency): string[];
  /** The versions that are published, or else a way to have the manager choose one. */
  published: ((scratch: Scratch, dependency: Dependency) => Promise<string[]>) | RangeTrial;
  /** The requirement for what a caller gave. Default: just that. */
  requirementFor?(dependency: Dependency, given: string): string;
  /** A requirement that only this version meets, for a manager that would lock the newest that fits. */
  pin?(version: string): string;
  /** Has the manager resolve the edited manifest, and bring its lock file in line. */
  resolve(scratch: Scratch, dependency: Dependency): Promise<void>;
}

/** For a manager that cannot list versions: it is given a range, and what it locks is the newest in it. */
export interface RangeTrial {
  range(floor: string, ceiling: string | undefined): string;
  unlock(scratch: Scratch, dependency: Dependency): Promise<void>;
}
