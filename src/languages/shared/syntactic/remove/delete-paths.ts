import type { Citation } from "../../../../plan/draft.js";
import { findMentions } from "../../../../workspace/mentions.js";
import { baseName, parentOf } from "../../../../workspace/paths.js";
import { languageOf } from "../../../api/lookup.js";
import type { DeletePathsRequest, Refactoring } from "../../../api/refactorings.js";
import { symbolsOf } from "../../../api/symbols.js";
import { guardMentions } from "../../text/sources.js";
import { siteOf } from "../usage/declarations.js";
import { findReferences, sourcesBeside } from "../usage/references.js";
import type { UsageRules } from "../usage/rules.js";
import { importSitesIn } from "../usage/unused-imports.js";
import { Removals } from "./removals.js";

/** Objects where a file that stays imports one of the deleted files, or uses something that one declares. */
export function deletePaths(rules: UsageRules): Refactoring<DeletePathsRequest> {
  return async (context, { files }) => {
    const { snapshot, draft, workspace } = context;
    const own = files.filter(
      (path) => languageOf(workspace, path)?.id === rules.description.grammar && snapshot.tryDocument(path),
    );
    if (!own[0]) return;
    const gone = new Set(files);
    const staying = (await sourcesBeside(context, own[0])).filter((path) => !gone.has(path));
    const removals = new Removals(context, rules);
    for (const { path, node } of rules.registrationsOf?.(snapshot, own) ?? [])
      if (!gone.has(path)) removals.add(path, node);

    const words = [
      ...new Set(own.flatMap((path) => [baseName(path).replace(/\..*/, ""), baseName(parentOf(path))])),
    ].filter(Boolean);
    const neighbours = staying.filter((path) => own.some((each) => path.startsWith(parentOf(each))));
    const importers = new Set([
      ...neighbours,
      ...words.flatMap((word) => [...findMentions(snapshot, staying, word).keys()]),
    ]);
    const places: Citation[] = [...importers]
      .flatMap((path) => (rules.imports.filesOf ? importSitesIn(context, rules, path) : []))
      .flatMap((site) => {
        const named = rules.imports.filesOf?.(site) ?? [];
        const isBroken = named.length > 0 && named.every((path) => gone.has(path));
        return isBroken ? { path: site.path, offset: site.entry.node.start, reason: `this imports ${named[0]}` } : [];
      });

    for (const path of rules.importsAreComplete ? [] : own) {
      for (const symbol of (await symbolsOf(context, path)).roots.filter(
        ({ isImport, isLocal }) => !isImport && !isLocal,
      )) {
        const site = siteOf(rules, snapshot, symbol);
        if (rules.implicitUseOf(site)?.as === "entry") continue;
        words.push(symbol.name);
        places.push(
          ...(await findReferences(
            context,
            rules,
            site,
            (file, offset) => gone.has(file) || removals.covers(file, offset),
          )),
        );
      }
    }
    await removals.commit();
    guardMentions(context, { extensions: languageOf(workspace, own[0])?.extensions ?? [] }, words);
    if (places.length > 0)
      draft.object({
        name: "E_STILL_REFERENCED",
        problem: "Other files still use what would be deleted.",
        remedy: "Remove those uses first, or pass force.",
        places,
      });
  };
}
