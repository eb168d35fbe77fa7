import type { FileSymbol } from "../../../../model/file-symbols.js";
import type { Place } from "../../../../plan/change-set.js";
import type { Citation } from "../../../../plan/draft.js";
import type { Snapshot } from "../../../../workspace/snapshot.js";
import type { Context } from "../../../api/language.js";
import type { TreeNode } from "../../tree/tree.js";
import type { Description, ImportEntry } from "../description.js";

export interface ImportSite<Entry extends ImportEntry = ImportEntry> {
  snapshot: Snapshot;
  path: string;
  entry: Entry;
}

/** How one language writes and resolves imports. */
export interface ImportRules<Entry extends ImportEntry = ImportEntry> {
  read(snapshot: Snapshot, path: string): readonly Entry[];
  /** The workspace files that an import names. Default: none, since it names no file. */
  filesOf?(site: ImportSite<Entry>): string[];
  /** The offsets at which the file uses it. Default: the unqualified mentions of its name. */
  usesOf?(site: ImportSite<Entry>): number[];
  /** It is there for other files or tools, whether or not this file uses it. */
  isWanted?(site: ImportSite<Entry>): boolean;
  /** Why it may be needed though its name is not used, as a clause. */
  doubtAbout?(site: ImportSite<Entry>, context: Context): Promise<string | undefined>;
  /** Matches `code: message` of the server's word that an import is unused, for those whose names are not known. */
  unusedDiagnostic?: RegExp;
  /** Default: the module. */
  sortKeyOf?(entry: Entry): string;
  /** No import may be sorted past it. */
  holdsItsPlace?(site: ImportSite<Entry>): boolean;
}

/** A declaration with its syntax. */
export interface DeclarationSite {
  snapshot: Snapshot;
  symbol: FileSymbol;
  node: TreeNode;
  /** The names of its decorators, annotations or attributes. */
  attributes: readonly string[];
  modifiers: readonly string[];
}

/** A use that no source spells. */
export interface ImplicitUse {
  /** An `entry` is run from outside. A `hook` is called whenever its type is in use. A `doubt` may be either. */
  as: "entry" | "hook" | "doubt";
  /** A clause, such as "the test runner calls it". */
  reason: string;
}

/** What decides, in one language, whether code is in use. */
export interface UsageRules {
  description: Description;
  imports: ImportRules;
  /** Whether code outside the workspace may use it. */
  isPublic(site: DeclarationSite): boolean;
  implicitUseOf(site: DeclarationSite): ImplicitUse | undefined;
  /** The kinds of nodes that may have an effect, and of those whose content runs only later. */
  effects: { of: readonly string[]; deferredBy: readonly string[] } | ((site: DeclarationSite) => TreeNode | undefined);
  /** Whether a file could name it at all. Default: any can. */
  isVisibleIn?(site: DeclarationSite, path: string): boolean;
  /** What in its file cannot stay without it, such as a type's methods. */
  companionsOf?(site: DeclarationSite): TreeNode[];
  /** Its uses, where the syntax tells them exactly. Imports of it are among them. */
  exactUsesOf?(site: DeclarationSite): Place[] | undefined;
  /** Replaces the server's references, where those miss too much. */
  referencesOf?(context: Context, site: DeclarationSite): Promise<Citation[]>;
  /** No file can use another without importing it. */
  importsAreComplete?: boolean;
  /** A file whose last type goes is deleted. */
  filesHoldOnlyTypes?: boolean;
  /** The items that only make these files part of the build, such as Rust's `mod`. */
  registrationsOf?(snapshot: Snapshot, files: readonly string[]): { path: string; node: TreeNode }[];
}

/** For languages in which a framework finds annotated code. `inert` matches the attributes that mean no such thing. */
export function attributeDoubt({ attributes }: DeclarationSite, inert: RegExp): ImplicitUse | undefined {
  const name = attributes.find((each) => !inert.test(each));
  return name === undefined
    ? undefined
    : { as: "doubt", reason: `it is marked ${name}, by which other code may find it` };
}
