import type { Span } from "../../../../workspace/text-file.js";
import type { Context } from "../../../api/language.js";
import { capabilityFor } from "../../../api/lookup.js";
import type { Description, ImportEntry } from "../description.js";
import { codeMentionsIn } from "./declarations.js";
import type { ImportSite, UsageRules } from "./rules.js";

export interface UnusedImport extends ImportSite {
  /** Why it may be needed all the same. */
  doubt: string | undefined;
}

/** The imports that nothing in their files uses. */
export async function findUnusedImports(
  context: Context,
  rules: UsageRules,
  files: readonly string[],
): Promise<UnusedImport[]> {
  const sites = files.flatMap((path) => importSitesIn(context, rules, path));
  const isKnown = ({ entry }: ImportSite): boolean => entry.name !== undefined && !entry.isNameGuessed;
  const unmentioned = sites.filter((site) => usesOfImport(rules, site).length === 0);
  const reported = await reportedUnused(
    context,
    rules,
    unmentioned.filter((site) => !isKnown(site)),
  );
  return judged(context, rules, [...unmentioned.filter(isKnown), ...reported]);
}

/** The imports that only the code in these spans uses. */
export function findOrphanedImports(
  context: Context,
  rules: UsageRules,
  path: string,
  removed: readonly Span[],
): Promise<UnusedImport[]> {
  const isRemoved = (offset: number): boolean => removed.some(({ start, end }) => start <= offset && offset < end);
  const orphans = importSitesIn(context, rules, path).filter((site) => {
    const uses = usesOfImport(rules, site);
    return uses.length > 0 && uses.every(isRemoved) && !isRemoved(site.entry.node.start);
  });
  return judged(context, rules, orphans);
}

export function importSitesIn({ snapshot }: Context, { imports }: UsageRules, path: string): ImportSite[] {
  return snapshot.tryDocument(path) ? imports.read(snapshot, path).map((entry) => ({ snapshot, path, entry })) : [];
}

export function usesOfImport({ imports, description }: UsageRules, site: ImportSite): number[] {
  return imports.usesOf?.(site) ?? unqualifiedMentions(description, site.entry);
}

function unqualifiedMentions(description: Description, { name, node }: ImportEntry): number[] {
  if (name === undefined) return [];
  return codeMentionsIn(description, node.root, name, true).filter(
    (offset) =>
      (offset < node.start || offset >= node.end) &&
      !/([^.]\.|::)$/.test(node.source.slice(Math.max(0, offset - 2), offset)),
  );
}

async function judged(
  context: Context,
  { imports }: UsageRules,
  sites: readonly ImportSite[],
): Promise<UnusedImport[]> {
  const found: UnusedImport[] = [];
  for (const site of sites) {
    if (imports.isWanted?.(site)) continue;
    found.push({ ...site, doubt: await imports.doubtAbout?.(site, context) });
  }
  return found;
}

async function reportedUnused(
  context: Context,
  { imports }: UsageRules,
  sites: readonly ImportSite[],
): Promise<ImportSite[]> {
  const { unusedDiagnostic } = imports;
  const asked = sites.filter((site) => !imports.isWanted?.(site));
  if (!asked[0] || !unusedDiagnostic) return [];
  const navigator = await capabilityFor(context.workspace, asked[0].path, "navigation");
  const { items } = await navigator.diagnostics(context, [...new Set(asked.map(({ path }) => path))]);
  const reports = items.filter(({ code, message }) => unusedDiagnostic.test(`${code}: ${message}`));
  return asked.filter(({ path, entry: { node } }) =>
    reports.some((report) => report.path === path && report.start < node.end && node.start < report.end),
  );
}
