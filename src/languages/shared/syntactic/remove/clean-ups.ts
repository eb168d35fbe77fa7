import { nounFor } from "../../../../model/declaration.js";
import type { Context } from "../../../api/language.js";
import { languageOf } from "../../../api/lookup.js";
import type { CleanUpRequest, Refactoring } from "../../../api/refactorings.js";
import { guardMentions } from "../../text/sources.js";
import { findDeadCode } from "../usage/dead-code.js";
import type { UsageRules } from "../usage/rules.js";
import { findUnusedImports } from "../usage/unused-imports.js";
import { Removals } from "./removals.js";

/** The marks by which the tools of C# and Go know generated code. */
const GENERATED_HEADER = /^\s*(\/\/|\/?\*).*<auto-?generated|^\/\/ Code generated .* DO NOT EDIT\.\r?$/m;
const GENERATED_NAME = /\.(g|g\.i|designer|generated)\.cs$/i;

/** Its generator would write back whatever is removed from a generated file. */
function handWritten({ snapshot }: Context, files: readonly string[]): string[] {
  return files.filter(
    (path) =>
      !GENERATED_NAME.test(path) && !GENERATED_HEADER.test(snapshot.tryDocument(path)?.text.slice(0, 2000) ?? ""),
  );
}

export function deleteUnusedImports(rules: UsageRules): Refactoring<CleanUpRequest> {
  return async (context, { files }) => {
    const removals = new Removals(context, rules);
    removals.addUnused(await findUnusedImports(context, rules, handWritten(context, files)));
    await removals.commit();
  };
}

export function deleteDeadCode(rules: UsageRules): Refactoring<CleanUpRequest> {
  return async (context, asked) => {
    const request = { ...asked, files: handWritten(context, asked.files) };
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
