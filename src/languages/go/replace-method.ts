import { declarationOf } from "../../model/target.js";
import type { DraftContext } from "../language.js";
import type { ReplaceMethodRequest } from "../refactorings.js";
import { replaceMethod } from "../syntactic/replace-method/replace-method.js";
import { goDescription } from "./description.js";
import { followWithImports } from "./imports.js";

/** An import that only the old code used would be an error, so it goes too. */
export async function replaceGoMethod(context: DraftContext, request: ReplaceMethodRequest): Promise<void> {
  await replaceMethod(goDescription)(context, request);
  followWithImports(context.draft.changes, declarationOf(request.target).path);
}
