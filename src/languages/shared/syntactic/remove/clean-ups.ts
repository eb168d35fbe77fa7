import { nounFor } from "../../../../model/declaration.js";
import { languageOf } from "../../../api/lookup.js";
import type { CleanUpRequest, Refactoring } from "../../../api/refactorings.js";
import { guardMentions } from "../../text/sources.js";
import { findDeadCode } from "../usage/dead-code.js";
import type { UsageRules } from "../usage/rules.js";
import { findUnusedImports } from "../usage/unused-imports.js";
import { Removals } from "./removals.js";

export function deleteUnusedImports(rules: UsageRules): Refactoring<CleanUpRequest> {
  return async (context, { files }) => {
    const removals = new Removals(context, rules);
    removals.addUnused(await findUnusedImports(context, rules, files));
    await removals.commit();
  };
}

export function deleteDeadCode(rules: UsageRules): Refactoring<CleanUpRequest> {
  return async (context, request) => {
    const { draft, workspace } = context;
    const removals = new Removals(context, rules);
    const names = new Set<string>();
    for (const { site, nodes, doubt } of await findDeadCode(context, rules, request)) {
      const { symbol } = site;
      const place = { path: symbol.path, offset: symbol.nameSpan.start };
      if (doubt !== undefined)
        draft.warn(
          "kept_uncertain",
          `The ${nounFor(symbol)} ${symbol.qualifiedName} looks unused, but stays: ${doubt}.`,
          place,
        );
      else removals.add(symbol.path, ...nodes);
      if (doubt === undefined && !symbol.isLocal) names.add(symbol.name);
    }
    removals.addUnused(await findUnusedImports(context, rules, request.files));
    await removals.commit();
    guardMentions(context, { extensions: languageOf(workspace, request.files[0] ?? "")?.extensions ?? [] }, names);
  };
}
