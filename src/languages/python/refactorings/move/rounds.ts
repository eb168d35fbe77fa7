import { Draft } from "../../../../plan/draft.js";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import { Rehearsal } from "../../../shared/server/actions/rehearsal.js";
import { projectOf } from "../../projects/project.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { moduleIdentityGaps } from "../../semantics/uses/moved-gaps.js";
import { topLevelOf } from "../../syntax/nodes.js";
import { findScopeRebindings } from "../../verification/rebindings.js";
import { moveCode } from "./move-symbols.js";
import { type Move, MovedCode } from "./moved-code.js";

/** A move that is made of simpler ones, each drafted on the result of the last. */
export class Rounds {
  readonly #outer: DraftContext;
  readonly #rehearsal: Rehearsal;
  /** Stands for the places of later rounds, which the user's files do not have. */
  readonly #site: FileSpan;

  constructor(outer: DraftContext, site: FileSpan) {
    this.#outer = outer;
    this.#rehearsal = new Rehearsal(outer);
    this.#site = site;
  }

  /** `bindsNames`: the round is there to give names a meaning that they lacked. */
  async run(write: (context: DraftContext) => Promise<void> | void, { bindsNames = false } = {}): Promise<void> {
    const before = this.#rehearsal.context;
    const draft = new Draft(before.snapshot);
    await write({ ...before, draft });
    checkBindingsOfEdits({ ...before, draft });
    this.#rehearsal.apply(draft.changes);
    const files = [...draft.changes.editedFiles(), ...draft.changes.deleted];
    // The new uses of the declaration itself may get their imports only in a later round.
    const places = findScopeRebindings({ before, after: this.#rehearsal.context }, draft, files).filter(
      ({ path, offset }) =>
        before.snapshot !== this.#outer.snapshot || path !== this.#site.path || offset !== this.#site.start,
    );
    const problem = "A name would clash with another, or change its meaning.";
    if (places.length > 0 && !bindsNames)
      draft.object({ name: "E_NAME_CONFLICT", problem, remedy: "Rename one of them first.", places });

    const { draft: outer, snapshot } = this.#outer;
    const { path, start, end } = this.#site;
    const isReal = (file = ""): boolean =>
      snapshot.tryDocument(file)?.text === (before.snapshot.tryDocument(file)?.text ?? null);
    for (const objection of draft.objections) {
      const cited = objection.places.map((place) => (isReal(place.path) ? place : { ...place, path, offset: start }));
      outer.object({ ...objection, places: cited });
    }
    outer.gaps.push(...draft.gaps.map((gap) => (isReal(gap.path) ? gap : { ...gap, path, span: { start, end } })));
    outer.warnings.push(
      ...draft.warnings.map((each) => (isReal(each.path) ? each : { code: each.code, message: each.message })),
    );
    outer.guards.push(...draft.guards);
  }

  /** Moves these top-level functions of the site's file. */
  move(names: readonly string[], move: Omit<Move, "code">): Promise<void> {
    return this.run((context) => {
      const source = projectOf(context.snapshot).file(this.#site.path);
      const statements = names.flatMap(
        (name) => source.names.global(name)?.writes.map(({ node }) => topLevelOf(node)) ?? [],
      );
      context.draft.gaps.push(...statements.flatMap((each) => moduleIdentityGaps(source, each, move.destination)));
      return moveCode(context, { ...move, code: new MovedCode(source, statements) });
    });
  }

  finish(): void {
    this.#rehearsal.finish({ fitsIndentation: false });
    this.#outer.draft.hasComparedBindings = true;
  }
}
