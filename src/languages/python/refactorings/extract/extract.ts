import type { DraftContext } from "../../../api/language.js";
import type { ExtractRequest } from "../../../api/refactorings.js";
import { assertValidName } from "../../../shared/server/names.js";
import { pythonProfile } from "../../projects/profile.js";
import { projectOf } from "../../projects/project.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { objectIfTaken, objectIfUnparsed } from "../../rewrite/objections.js";
import { gapsOfNewName } from "../../semantics/uses/listing-gaps.js";
import { extractFunction } from "./function.js";
import { occurrencesOfConstant, occurrencesOfVariable } from "./occurrences.js";
import { selectCode, selectExpression } from "./selection.js";
import { extractConstant, extractVariable, replaceExpression } from "./variable.js";

export async function extract(context: DraftContext, request: ExtractRequest): Promise<void> {
  const { kind, selection, name, allOccurrences } = request;
  assertValidName(pythonProfile, name);
  const file = projectOf(context.snapshot).file(selection.path);
  objectIfUnparsed(context, file, file.root.covering(selection));
  if (kind === "function") await extractFunction(context, file, selectCode(file, selection), name, allOccurrences);
  else {
    const selected = selectExpression(file, selection);
    const find = kind === "variable" ? occurrencesOfVariable : occurrencesOfConstant;
    const [first = selected, ...others] = allOccurrences ? find(file, selected) : [];
    (kind === "variable" ? extractVariable : extractConstant)(context, file, first, name);
    if (kind === "constant") context.draft.gaps.push(...gapsOfNewName(file, name));
    for (const copy of others) {
      objectIfTaken(context, file, name, file.names.scopeAt(copy), file.names.scopeAt(copy));
      replaceExpression(context, file, copy, name);
    }
  }
  // A constant may stand for a parameter's default.
  context.draft.guarantee = "keeps signatures";
  context.draft.boundNames.add(name);
  checkBindingsOfEdits(context);
  context.draft.affected = new Set();
}
