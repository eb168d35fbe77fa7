// Replaces a function, or only its body, with code that the caller wrote.
//
//   @cache                       @cache
//   def fare(zones):             def fare(zones, cap=500):
//       """In cents."""              """In cents."""
//       return zones * 100           return min(cap, zones * 100)

import { declarationOf } from "../../../../model/target.js";
import { languageOf } from "../../../api/lookup.js";
import type { Refactoring, ReplaceMethodRequest } from "../../../api/refactorings.js";
import { guardMentions } from "../../text/sources.js";
import type { Description } from "../description.js";
import { replaceBody } from "./body.js";
import { replaceDeclaration } from "./declaration.js";
import { functionSiteOf } from "./function-site.js";

export function replaceMethod(description: Description): Refactoring<ReplaceMethodRequest> {
  return async (context, { target, replacement, mode }) => {
    const symbol = declarationOf(target);
    const site = functionSiteOf(description, context.snapshot.document(symbol.path), symbol);
    if (mode === "replace-body") replaceBody(context, site, replacement);
    else replaceDeclaration(context, site, replacement);

    if (mode === "replace-body" && !description.infersTypesFrom?.(site.node)) context.draft.affected = new Set();
    else {
      const extensions = languageOf(context.workspace, symbol.path)?.extensions ?? [];
      guardMentions(context, { extensions }, [(symbol.kind === "Constructor" && symbol.parent?.name) || symbol.name]);
    }
  };
}
