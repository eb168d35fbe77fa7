// The one answer to "who uses this?". Rename, reorder, inline, delete, references, callers and the search for gaps
// all ask it.

import * as ts from "typescript/ast";
import type { CompilerView } from "../../compiler/view.js";
import { isQuoted } from "../../syntax/nodes.js";
import { type AssignedMember, traceAssignedMember, traceUntypedUses } from "../bindings/assigned-members.js";
import { memberBehindCast } from "../bindings/casts.js";
import { declarationAt } from "../bindings/declaration-refs.js";
import type { Occurrence } from "../bindings/occurrences.js";
import { findReferences, occurrencesOf, type References } from "../bindings/references.js";
import { type Export, exportsAmong, followAliases } from "./aliases.js";
import { followShapes, NO_SHAPES, type Shapes } from "./shapes.js";
import { fillsMemberTest, keysOfDoubles } from "./test-doubles.js";
import { isUntyped } from "./untyped.js";
import { moduleUsesOf } from "./whole-modules.js";

/** What a rename adds to the question. */
export interface Renaming {
  newName: string;
  /** The module goes on exporting the old name, so the search ends there. */
  keepsExportedName: boolean;
}

export class Uses {
  readonly view: CompilerView;
  readonly name: string;
  readonly renaming: Renaming | undefined;
  /** The places that share its name, with the members that it overrides, implements or meets by shape. */
  readonly references: References;
  /** Set for a member that JavaScript makes by assignment, which the compiler does not bind. */
  readonly assigned: AssignedMember | undefined;
  /** It is a member, or an export of a module that is used as an object. */
  readonly actsAsMember: boolean;
  readonly shapes: Shapes;
  #named: Occurrence[] | undefined;
  #traced: Occurrence[] | undefined;

  constructor(view: CompilerView, origin: Occurrence, renaming?: Renaming) {
    this.view = view;
    this.name = origin.node.text;
    this.renaming = renaming;
    this.references = findReferences(view, origin, renaming?.keepsExportedName);
    this.assigned = traceAssignedMember(view, this.references);
    this.actsAsMember = origin.isMember || this.#isOnModuleObject();
    this.shapes = this.actsAsMember ? followShapes(view, this.references, renaming?.newName) : NO_SHAPES;
  }

  /** Each place that names it in any project, under its own name or one that an import or export gave it. */
  get named(): Occurrence[] {
    this.#named ??= followAliases(this.view, this.references);
    return this.#named;
  }

  /** The mentions that the compiler does not bind, and that the syntax tree or the type behind a cast shows to mean it. */
  get traced(): Occurrence[] {
    const { view, references } = this;
    const isOurs = (each: Occurrence): boolean => references.family.includes(memberBehindCast(view, each));
    this.#traced ??= this.assigned?.uses ?? [
      ...new Set([
        ...(this.actsAsMember ? traceUntypedUses(view, references) : []),
        ...(references.origin.isMember ? references.candidates.filter(isOurs) : []),
      ]),
    ];
    return this.#traced;
  }

  /** The mentions that may mean it, for all that the types say. */
  get untyped(): Occurrence[] {
    const { references, assigned } = this;
    if (references.isFileLocal) return [];
    const traced = new Set(this.traced);
    // Tracing has already told an assigned member's accesses from those on other objects.
    const isAnothers = (each: Occurrence): boolean =>
      assigned === undefined
        ? references.origin.isMember && memberBehindCast(this.view, each).length > 0
        : ts.isAccessExpression(each.node.parent) && !assigned.untraced.includes(each);
    const doubles = new Set(keysOfDoubles(this.view, references));
    const fillsMember = fillsMemberTest(this.name, this.shapes);
    return references.candidates
      .filter((each) => !traced.has(each) && (doubles.has(each) || isUntyped(each, references)))
      .filter((each) => !isAnothers(each) && !fillsMember(each));
  }

  /** Those of the family that are in the workspace's sources. */
  get declarations(): ts.Node[] {
    return this.references.family.members.flatMap(({ path, handle }) =>
      path === undefined ? [] : (declarationAt(this.view, handle) ?? []),
    );
  }

  /** The modules that offer it to their importers. A rename changes only the exports that go by its name. */
  get exports(): Export[] {
    if (this.renaming?.keepsExportedName) return [];
    if (!this.renaming) return exportsAmong(this.named);
    return exportsAmong(occurrencesOf(this.references)).filter(({ name }) => name === this.name);
  }

  /** That matters only where some member or string has the name. */
  #isOnModuleObject(): boolean {
    const { candidates, isFileLocal } = this.references;
    if (isFileLocal || this.renaming?.keepsExportedName) return false;
    if (!candidates.some(({ isMember, node }) => isMember || isQuoted(node))) return false;
    return exportsAmong(occurrencesOf(this.references))
      .filter(({ name }) => name === this.name)
      .map(({ path }) => moduleUsesOf(this.view, path))
      .some(({ whole, isInTypes }) => whole.length > 0 || isInTypes);
  }
}

const searches = new WeakMap<Occurrence, Uses>();
const renames = new WeakMap<CompilerView, Uses>();

/** Each origin is searched once in a view. */
export function searchUses(view: CompilerView, origin: Occurrence): Uses {
  const uses = searches.get(origin) ?? new Uses(view, origin);
  searches.set(origin, uses);
  return uses;
}

/** A rename goes on to widen the family, so its search is not shared, except with `searchOfRename`. */
export function searchForRename(view: CompilerView, origin: Occurrence, renaming: Renaming): Uses {
  const uses = new Uses(view, origin, renaming);
  renames.set(view, uses);
  return uses;
}

/** What the rename that was just drafted in this view found. */
export function searchOfRename(view: CompilerView, name: string): Uses | undefined {
  const uses = renames.get(view);
  return uses?.name === name ? uses : undefined;
}
