import type { FileSymbol } from "../../../model/file-symbols.js";
import { declarationOf, type Target } from "../../../model/target.js";
import type { ChangeSet, NewText } from "../../../plan/change-set.js";
import { inTextOrder, type Splice } from "../../../plan/replay.js";
import { MortiseError } from "../../../workspace/errors.js";
import type { Span } from "../../../workspace/text-file.js";
import type { DraftContext } from "../../api/language.js";
import { symbolsOf } from "../../api/symbols.js";
import type { Description } from "../syntactic/description.js";
import { commentedSpanOf } from "../syntactic/trivia.js";
import { tidyRemovals } from "../text/removal.js";
import { treeOf } from "../tree/tree.js";

/** Removes declarations with their attributes and own comments. Returns those wider spans, in source order. */
export function cutDeclarations(
  changes: ChangeSet,
  description: Description,
  path: string,
  spans: readonly Span[],
): Span[] {
  const cut = commentedSpans(changes, description, path, spans);
  for (const span of tidyRemovals(changes.snapshot.text(path), cut)) changes.remove({ path, ...span });
  return cut;
}

function commentedSpans(
  { snapshot }: ChangeSet,
  description: Description,
  path: string,
  spans: readonly Span[],
): Span[] {
  const root = treeOf(description.grammar, snapshot.document(path));
  const wide = new Map(spans.map((span) => [span.start, commentedSpanOf(description, root.covering(span))]));
  return [...wide.values()].sort((a, b) => a.start - b.start);
}

/** The text of a span with the splices that lie in it. */
export function textWith(source: string, { start, end }: Span, splices: readonly Splice[]): string {
  const inside = inTextOrder(splices.filter((splice) => start <= splice.start && splice.end <= end));
  const pieces = inside.map(
    (splice, index) => source.slice(inside[index - 1]?.end ?? start, splice.start) + splice.text,
  );
  return pieces.join("") + source.slice(inside.at(-1)?.end ?? start, end);
}

/** Adds text at the end of a file, after a blank line. */
export function appendTo(changes: ChangeSet, path: string, newText: NewText): void {
  const text = changes.snapshot.text(path);
  const lineEnds = /\s*$/.exec(text.slice(-200))?.[0].match(/\r\n|\n|\r/g)?.length ?? 0;
  const gap = text.trim() === "" ? "" : "\n".repeat(Math.max(0, 2 - lineEnds));
  changes.insert({ path, offset: text.length }, [gap, newText, "\n"].flat());
}

/** The declarations to move, each of which must be at the top of its file. */
export function topLevelSymbols(targets: readonly Target[]): [FileSymbol, ...FileSymbol[]] {
  const symbols = targets.map(declarationOf);
  const nested = symbols.find(({ parent, isLocal, isImport }) => parent || isLocal || isImport);
  if (!nested) return symbols as [FileSymbol, ...FileSymbol[]];
  throw new MortiseError(
    "E_UNSAFE_REFACTORING",
    `${nested.qualifiedName} is not a top-level declaration. Move the declaration that holds it.`,
  );
}

/** Objects where one of these files declares one of the names at its top level already. */
export async function objectToTakenNames(
  context: DraftContext,
  files: readonly string[],
  names: readonly string[],
): Promise<void> {
  const places = [];
  for (const path of files.filter((file) => context.snapshot.isFile(file))) {
    const taken = (await symbolsOf(context, path)).roots.filter(
      ({ qualifiedName, isImport }) => !isImport && names.includes(qualifiedName),
    );
    places.push(
      ...taken.map(({ name, nameSpan }) => ({ path, offset: nameSpan.start, reason: `${name} is declared here` })),
    );
  }
  if (places.length === 0) return;
  const remedy = "Rename one of the two first, or choose another destination.";
  context.draft.object({ name: "E_NAME_CONFLICT", problem: "The destination has that name already.", remedy, places });
}
