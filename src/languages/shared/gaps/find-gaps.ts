import { ChangeSet } from "../../../plan/change-set.js";
import type { PathSubject, Subject, SymbolSubject } from "../../../plan/subject.js";
import { type Exposure, GapSearch } from "../../api/gaps.js";
import type { Context } from "../../api/language.js";
import { languageOf, languagesPresent, optionalCapability } from "../../api/lookup.js";
import { searchOtherFiles } from "./other-files.js";

/** The one search for what may depend on some subjects unseen. Plans, clean-ups, queries and findings all ask it. */
export async function findGaps(
  context: Context,
  subjects: readonly Subject[],
  changes = new ChangeSet(context.snapshot),
): Promise<GapSearch> {
  const search = new GapSearch(context, changes);
  if (subjects.length === 0) return search;
  const symbols = subjects.filter((subject): subject is SymbolSubject => subject.kind === "symbol");
  const paths = subjects.filter((subject): subject is PathSubject => subject.kind !== "symbol");
  const exposures = new Map<SymbolSubject, Exposure>();
  for (const language of languagesPresent(context)) {
    const own = symbols.filter(({ site }) => languageOf(context.workspace, site.path) === language);
    const finder = own.length + paths.length > 0 ? await optionalCapability(language, "gaps") : undefined;
    if (!finder) continue;
    for (const subject of own) exposures.set(subject, await finder.exposureOf(context, subject));
    if (own.length > 0) await finder.ofSymbols(search, own);
    if (paths.length > 0) await finder.ofPaths(search, paths);
  }
  await searchOtherFiles(search, exposures, paths);
  return search;
}
