// Replaces a function, or only its body, with code that the caller wrote.
//
//   /** In cents. */                         /** In cents. */
//   export function fare(zones: number) {    export function fare(zones: number, cap: number) {
//     return zones * 100;                      return Math.min(cap, zones * 100);
//   }                                        }

import * as ts from "typescript/ast";
import { declarationOf } from "../../../../model/target.js";
import type { DraftContext } from "../../../api/language.js";
import type { ReplaceMethodRequest } from "../../../api/refactorings.js";
import { parseFile } from "../../compiler/parse.js";
import { guardMentions, guardProjectsOf } from "../../projects/guards.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { replaceBody } from "./body.js";
import { replaceDeclaration } from "./declaration.js";
import { type FunctionSite, functionSiteOf } from "./function-site.js";

export async function replaceMethod(
  context: DraftContext,
  { target, replacement, mode }: ReplaceMethodRequest,
): Promise<void> {
  const symbol = declarationOf(target);
  const site = functionSiteOf(parseFile(context, symbol.path), symbol);
  if (mode === "replace-body") replaceBody(context, site, replacement);
  else replaceDeclaration(context, site, replacement);

  guardProjectsOf(context, [symbol.path]);
  if (mode !== "replace-body" || !hasWrittenType(site))
    guardMentions(context, [
      ts.isConstructorDeclaration(site.value) ? (symbol.parent?.name ?? symbol.name) : symbol.name,
    ]);
}

/** Then no other file can tell one body from another. A constructor's assignments may give fields their types. */
function hasWrittenType({ path, value }: FunctionSite): boolean {
  return !isJavaScript(path) && value.type !== undefined;
}
