// Which copies of the selected code can call its new function: those whose own extraction would give that function.

import { Draft } from "../../../../plan/draft.js";
import type { DraftContext } from "../../../api/language.js";
import { contains } from "../../../shared/tree/tree.js";
import type { Variable } from "../../syntax/names.js";
import { statementOf } from "../../syntax/nodes.js";
import { parameterText, returnTypeText } from "./annotations.js";
import type { Region } from "./data-flow.js";
import { type Extraction, planExtraction } from "./extraction.js";
import { inferredTypeOf, isTyped } from "./inferred-types.js";
import { assertionsFor } from "./narrowing.js";
import { selectionsLike } from "./occurrences.js";
import { codeSpanOf } from "./selection.js";

/** The selected code and those copies, in source order. Any other copy gets a warning. */
export async function withRepeats(context: DraftContext, selected: Extraction): Promise<Extraction[]> {
  const { region, name } = selected;
  const { file } = region;
  const all = [selected];
  for (const selection of selectionsLike(file, region.selection)) {
    const draft = new Draft(context.snapshot);
    const copy = planExtraction({ ...context, draft }, file, selection, name);
    const fits =
      draft.objections.length === 0 &&
      canReach(copy, selected) &&
      shapeOf(copy) === shapeOf(selected) &&
      commentsIn(copy.region) === commentsIn(region) &&
      (await haveSameTypes(context, copy, selected));
    if (fits) all.push({ ...copy, parameters: selected.parameters.flatMap((each) => namesakeIn(copy, each) ?? []) });
    else {
      const message = `This code is written like the selection, but stays: ${name} cannot stand for it here.`;
      context.draft.warn("copy_kept", message, { path: file.path, offset: selection.start });
    }
  }
  return all.sort((a, b) => a.region.selection.start - b.region.selection.start);
}

function canReach(copy: Extraction, { region, method, isNested }: Extraction): boolean {
  if (copy.isNested !== isNested || copy.method?.owner !== method?.owner) return false;
  if (!isNested) return true;
  // A nested function exists once its statement has run.
  const { parent, start } = statementOf(region.selection.first);
  const { frame, selection } = copy.region;
  return frame === region.frame && selection.start > start && parent !== undefined && contains(parent, selection);
}

/** All that the function's text depends on, but for types. */
function shapeOf({ region, data, exits, method, parameters, isAsync, isGenerator }: Extraction): string {
  const { file, selection } = region;
  const namesOf = (variables: Iterable<Variable>): string[] => [...variables].map(({ name }) => name);
  return JSON.stringify([
    [isAsync, isGenerator, method?.receiver.name, method?.isClassMethod],
    [namesOf(parameters).sort(), namesOf(data.outputs), namesOf(data.globals), namesOf(data.shared.keys())],
    [exits.closing, exits.replacements.map(({ text }) => text), assertionsFor(region)],
    file.names.within(selection).map(({ variable }) => variable.scope === file.names.module),
  ]);
}

function commentsIn({ selection }: Region): string {
  const code = codeSpanOf(selection);
  const comments = (selection.first.parent?.descendants("comment") ?? []).filter((each) => contains(code, each));
  return comments.map(({ text }) => text).join("\n");
}

/** A type that only one of them knows is taken to fit the other. */
async function haveSameTypes(context: DraftContext, copy: Extraction, model: Extraction): Promise<boolean> {
  const typeOf = async ({ region }: Extraction, variable: Variable | undefined): Promise<string | undefined> => {
    const written = variable && parameterText(region, variable).slice(variable.name.length + ": ".length);
    return written || (variable && isTyped(region) ? inferredTypeOf(context, region, variable) : undefined);
  };
  const pairs: (string | undefined)[][] = [[copy, model].map(({ region, exits }) => returnTypeText(region, exits))];
  for (const each of model.parameters)
    pairs.push([await typeOf(copy, namesakeIn(copy, each)), await typeOf(model, each)]);
  return pairs.every(([ours, theirs]) => !ours || !theirs || ours === theirs);
}

function namesakeIn({ parameters }: Extraction, { name }: Variable): Variable | undefined {
  return parameters.find((each) => each.name === name);
}
