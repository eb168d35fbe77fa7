import { declarationOf } from "../../model/target.js";
import type { DraftContext } from "../api/language.js";
import type { ReplaceMethodRequest } from "../api/refactorings.js";
import { replaceMethod } from "../shared/syntactic/replace-method/replace-method.js";
import { goDescription } from "./description.js";
import { followWithImports } from "./imports.js";
import { missingImportsOf } from "./missing-imports.js";

/** The imports follow, since in Go an unused one is an error just as a missing one is. */
export async function replaceGoMethod(context: DraftContext, request: ReplaceMethodRequest): Promise<void> {
  await replaceMethod(goDescription)(context, request);
  const { path } = declarationOf(request.target);
  followWithImports(context.draft.changes, path, await missingImportsOf(context, path));
}
