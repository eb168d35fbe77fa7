import type { Span } from "../workspace/text-file.js";

/** Why a place may depend on a change unseen: it was not read, it goes by name, or outside code calls it. */
type GapSource = "not read" | "reached by name" | "called from outside";

interface GapKind {
  source: GapSource;
  /** For the reference. */
  meaning: string;
  remedy: string;
}

const MEND = "If it means what changed, mend it with text_edit_plan on this plan's base_plan_id.";

const notRead = (meaning: string, remedy: string): GapKind => ({ source: "not read", meaning, remedy });
const byName = (meaning: string, remedy = MEND): GapKind => ({ source: "reached by name", meaning, remedy });
const outside = (meaning: string, remedy: string): GapKind => ({ source: "called from outside", meaning, remedy });

/** The reference of gap codes is generated from this table. A released code keeps its meaning. */
export const GAP_KINDS = {
  file_too_large: notRead(
    "A file over the size limit may use what changed.",
    "Raise limits.max_file_bytes, or ignore the file.",
  ),
  file_unreadable: notRead("A file or folder could not be read.", "Make it readable, or ignore it in the config."),
  sparse_checkout: notRead("Part of the repository is not checked out.", "Plan in a full checkout."),
  merge_conflict: notRead(
    "A file with conflict markers may use what changed.",
    "Resolve the conflict, and plan again.",
  ),
  unchecked_language: notRead(
    "Code in a language with no checker is edited, or may use what changed.",
    "Build and test that code.",
  ),
  config_not_loaded: notRead("A project config did not load.", "Install or generate what the config needs."),
  unresolved_import: notRead(
    "An import did not resolve, and may lead to what changed.",
    "Install or generate what it needs, or declare its alias in the project's config.",
  ),
  untraced_package: notRead(
    "A workspace package is imported through built files whose source was not found.",
    "Point the package's types or exports at its source.",
  ),
  ignored_source: notRead(
    "Ignored code, which is not edited, may use what changed.",
    "Mend that code, or generate it again.",
  ),
  not_checked: notRead("The checker did not look at a file, or could not run.", "Build and test that code."),
  copied_error: notRead("Copied code already had an error, which may hide a new one.", "Mend that error first."),
  silenced_error: notRead(
    "A file gains a type error, which a comment hides from the project's own build.",
    "Mend the error, or run the project's tests with apply --validate.",
  ),
  analysis_bound: notRead(
    "An analysis reached its limit before it finished.",
    "Run the project's tests with apply --validate.",
  ),
  unknown_effect: notRead(
    "Code runs at another time or in another mode, and what it does could not be worked out.",
    "Run the project's tests with apply --validate.",
  ),
  broken_link: notRead("A symbolic link no longer leads to its target.", "Make the link again."),
  unverified_step: notRead("An earlier step was not verified.", "Plan the chain again with verify."),

  untyped_use: byName("The name is used on a value of unknown type.", `Give the value a type. ${MEND}`),
  computed_key: byName("The object or module that holds the name is indexed by a computed key."),
  enumerated: byName("Code lists the keys of the object or module that holds the name."),
  handed_on: byName("The symbol, or its object or module, is passed to code that cannot be analysed."),
  name_in_string: byName("A string contains the name, and code could use it to look the name up."),
  name_in_template: byName("A template or component contains the name."),
  name_in_config: byName("A config, data file or script contains the name."),
  path_in_text: byName("A string, config, script or style sheet contains the path."),
  computed_path: byName("A path that is computed at run time may lead to the file."),
  glob_match: byName(
    "A file starts or stops matching a glob.",
    "Change the glob, or choose a path that it treats alike.",
  ),
  twin_file: byName(
    "A mock, snapshot or platform variant of the file could not be changed with it.",
    "Change the twin in the same way.",
  ),

  library_member: outside(
    "A library's base class or interface may call the member by its name.",
    "Install the library with its types, or check its docs for the name.",
  ),
  loaded_by_convention: outside(
    "A framework or tool may find the file or export by its name or path, without an import.",
    "Check what loads it, and change that too.",
  ),
  needs_migration: outside(
    "A column or table gets a new name, and the migrations still create the old one.",
    "After applying, write a migration that renames it, as with makemigrations.",
  ),
  registered: outside(
    "A decorator, annotation or base class may register the declaration under its name or module.",
    "Check what looks it up, and change that too.",
  ),
} satisfies Record<string, GapKind>;

export type GapCode = keyof typeof GAP_KINDS;

/** A place that may depend on a change, and that no check could settle. It makes a plan `partial`. */
export interface Gap {
  code: GapCode;
  /** One sentence. It leaves the place out, which later steps may shift. */
  message: string;
  /** Default: that of the code. */
  remedy?: string | undefined;
  path: string;
  /** The text that raises the doubt. A later step that mends this text closes the gap. Without it, the whole file. */
  span?: Span | undefined;
}

export function remedyOf({ code, remedy }: Gap): string {
  return remedy ?? GAP_KINDS[code].remedy;
}
