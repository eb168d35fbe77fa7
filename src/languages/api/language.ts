import type { Declaration, SymbolKind } from "../../model/declaration.js";
import type { Place } from "../../plan/change-set.js";
import type { Draft } from "../../plan/draft.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { Task } from "../../workspace/task.js";
import type { FileSpan, Span } from "../../workspace/text-file.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { AnalysisCapabilities } from "./analysis.js";
import type { GapFinder } from "./gaps.js";
import type { NavigationCapabilities } from "./navigation.js";
import type { RefactoringCapabilities, RefactoringOption } from "./refactorings.js";
import type { Verifier } from "./verifier.js";

/** What one call works with. A compiler or server that outlives the call is a `workspace.resource`. */
export interface Context {
  workspace: Workspace;
  snapshot: Snapshot;
  task: Task;
}

export interface DraftContext extends Context {
  draft: Draft;
}

/** The name at a position. */
export interface SymbolSite {
  name: string;
  kind: SymbolKind;
  span: Span;
  /** Its name where it is declared, if that is in the workspace. Imports are followed while the name stays. */
  definition: FileSpan | undefined;
}

/** A name for a path from the root. Both sides may hold one `*`. */
export interface Alias {
  key: string;
  target: string;
}

export interface Capabilities extends RefactoringCapabilities, NavigationCapabilities, AnalysisCapabilities {
  /** The declarations of a file, from its syntax alone. */
  outline: (context: Context, path: string) => Promise<Declaration[]>;
  symbolAt: (context: Context, place: Place) => Promise<SymbolSite | undefined>;
  /** The file or folder of the module whose name stands at a place, in a language where modules are named by path. */
  moduleNamedAt: (context: Context, place: Place) => Promise<{ kind: "file" | "directory"; path: string } | undefined>;
  /** The folders and files that are build output, and not sources. */
  outputDirectories: (context: Context) => Promise<readonly string[]>;
  /** The aliases that a bundler lets a style sheet or page use. The file need not exist. */
  aliases: (context: Context) => Promise<(file: string) => readonly Alias[]>;
  /** What keeps parts of this workspace from being read, each with its remedy. */
  setupNotes: (context: Context) => Promise<string[]>;
  verifier: Verifier;
  gaps: GapFinder;
}

/** Each capability is imported on first use, so that knowing a language costs nothing. */
export type CapabilityLoaders = { readonly [Name in keyof Capabilities]?: () => Promise<Capabilities[Name]> };

/** Which files are a language's. Its server needs to know that too. */
export interface LanguageFiles {
  /** In lower case, as in a plan's metadata and the config's `servers`. */
  id: string;
  extensions: readonly string[];
  /** The base names of the files that define its projects. */
  manifests: RegExp | undefined;
}

export interface Language extends LanguageFiles {
  name: string;
  /** The extensions of data files that its sources import with a type, so that editing one can break them. */
  importsData?: readonly string[];
  /** The optional arguments that its refactorings honour. Any other is `E_NOT_SUPPORTED`. */
  options?: readonly RefactoringOption[];
  capabilities: CapabilityLoaders;
}
