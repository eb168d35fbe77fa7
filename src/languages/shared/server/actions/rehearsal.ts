import { diffArrays } from "diff";
import { addProposedEdit, type ProposedEdit } from "../../../../lsp/workspace-edit.js";
import { ChangeSet, type Place } from "../../../../plan/change-set.js";
import { replay, type Splice } from "../../../../plan/replay.js";
import type { Context, DraftContext } from "../../../api/language.js";
import { narrowSplices } from "../narrow-edits.js";

/** A refactoring in several rounds, each on the result of the last. Its outcome goes into the draft as one. */
export class Rehearsal {
  /** The state after the rounds so far. */
  context: Context;
  readonly #outer: DraftContext;
  readonly #rounds: ChangeSet[] = [];

  constructor(outer: DraftContext) {
    const { workspace, snapshot, task } = outer;
    this.#outer = outer;
    this.context = { workspace, snapshot, task };
  }

  /** The changes must be made on the current state, and move nothing. */
  apply(changes: ChangeSet): void {
    this.#rounds.push(changes);
    this.context = { ...this.context, snapshot: replay(this.context.snapshot, [changes.toWorkspaceEdit()]) };
  }

  applyProposal(proposed: ProposedEdit): void {
    const { snapshot } = this.context;
    const changes = new ChangeSet(snapshot);
    const splices = [...proposed.splices].map(
      ([path, list]) => [path, narrowSplices(snapshot.document(path), list)] as const,
    );
    addProposedEdit(changes, { ...proposed, splices: new Map(splices) });
    this.apply(changes);
  }

  /** Where a place of the first state is now. Undefined once it has been replaced. */
  follow(place: Place): Place | undefined {
    return this.#rounds.reduce<Place | undefined>((now, round) => now && round.placesAfter(now).at(-1), place);
  }

  finish({ fitsIndentation = true } = {}): void {
    const { snapshot: first, draft } = this.#outer;
    const touched = this.context.snapshot
      .changes()
      .filter(({ path }) => this.#rounds.some((round) => round.touches(path)));
    const texts = touched.map(({ path }) => first.tryDocument(path)?.text ?? "");
    for (const [index, { path, exists }] of touched.entries()) {
      const old = texts[index] ?? "";
      // jdtls indents with tabs of four columns, whatever the file has. A file without indentation follows the others.
      const model = [old, ...texts].find((text) => /^(\t| {2})/m.test(text)) ?? "";
      const usesSpaces = fitsIndentation && /^ {2}/m.test(model) && !/^ *\t/m.test(model);
      const fitted = (indent: string): string => (usesSpaces ? indent.replaceAll("\t", "    ") : indent);
      if (!exists) draft.changes.delete(path);
      else if (!first.isFile(path))
        draft.changes.createFile(path, this.context.snapshot.text(path).replace(/^[ \t]+/gm, fitted));
      else {
        for (const { start, end, text } of changedLines(old, this.context.snapshot.text(path))) {
          draft.changes.replaceVerbatim({ path, start, end }, text.replace(/^[ \t]+/gm, fitted));
        }
      }
    }
  }
}

/** The splices of whole lines that turn one text into another. */
export function changedLines(before: string, after: string): Splice[] {
  const splices: Splice[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffArrays(before.split(/(?<=\n)/), after.split(/(?<=\n)/))) {
    const text = value.join("");
    const end = added ? offset : offset + text.length;
    const last = splices.at(-1);
    if (last?.end === offset && (added || removed)) Object.assign(last, { end, text: last.text + (added ? text : "") });
    else if (added || removed) splices.push({ start: offset, end, text: added ? text : "" });
    offset = end;
  }
  return splices;
}
