import type { DraftContext } from "../../../api/language.js";
import type { ExtractRequest } from "../../../api/refactorings.js";
import { assertValidName } from "../../../shared/server/names.js";
import { pythonProfile } from "../../projects/profile.js";
import { projectOf } from "../../projects/project.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { objectIfUnparsed } from "../../rewrite/objections.js";
import { extractFunction } from "./function.js";
import { selectCode, selectExpression } from "./selection.js";
import { extractConstant, extractVariable } from "./variable.js";

export async function extract(context: DraftContext, { kind, selection, name }: ExtractRequest): Promise<void> {
  assertValidName(pythonProfile, name);
  const file = projectOf(context.snapshot).file(selection.path);
  objectIfUnparsed(context, file, file.root.covering(selection));
  if (kind === "function") await extractFunction(context, file, selectCode(file, selection), name);
  else
    (kind === "variable" ? extractVariable : extractConstant)(context, file, selectExpression(file, selection), name);
  context.draft.boundNames.add(name);
  checkBindingsOfEdits(context);
  context.draft.affected = new Set();
}
