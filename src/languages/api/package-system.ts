import type { Move } from "../../plan/change-set.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { DraftContext } from "./language.js";
import type { PackageManager } from "./package-manager.js";

/** A later part of one step. It has a draft of its own, on the result of the part before. */
export type Stage = (context: DraftContext) => Promise<void>;

export interface ConsolidateRequest {
  /** The folder of the package that goes. */
  from: string;
  /** The folder of the package that takes it in, or of the module that it becomes there. */
  to: string;
}

export interface NewPackage {
  name: string;
  folder: string;
}

export interface ExtractPackageRequest extends NewPackage {
  /** The module's file or folder. */
  path: string;
  /** Drafts moves with all that follows them, as a move of files does. */
  move(context: DraftContext, moves: readonly Move[]): Promise<void>;
}

export interface PackageExtractor {
  /** What a caller means by a name or a folder, for a package that is made of code at `source`. */
  locate(context: DraftContext, source: string, target: string): NewPackage;
  /** A free path for a module in which the symbols of `source` are gathered before they leave. */
  gatheringFile(snapshot: Snapshot, source: string): string;
  stages(request: ExtractPackageRequest): Stage[];
  /** What to run before the new package can be used. */
  installCommand?(snapshot: Snapshot, source: string): string;
}

/** What one kind of manifest supports. A project can have manifests and no sources, so this stands beside `Language`. */
export interface PackageSystem {
  /** The id of the language whose modules it packages. */
  language: string;
  /** The base name of a package's manifest. */
  manifest: RegExp;
  /** The moves are already in the draft. Keeps the lists of a workspace's members true. */
  mendWorkspace?(): Promise<(context: DraftContext) => void>;
  consolidate?(): Promise<(context: DraftContext, request: ConsolidateRequest) => Stage[]>;
  extractor?(): Promise<PackageExtractor>;
  managers(): Promise<readonly PackageManager[]>;
}
