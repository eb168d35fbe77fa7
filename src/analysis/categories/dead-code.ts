import { optionalCapability } from "../../languages/api/lookup.js";
import { symbolsOf } from "../../languages/api/symbols.js";
import { findGaps } from "../../languages/shared/gaps/find-gaps.js";
import type { UnusedCode, UnusedKind } from "../../model/code-facts.js";
import { holds } from "../../model/code-facts.js";
import { nounFor } from "../../model/declaration.js";
import type { FileSymbol } from "../../model/file-symbols.js";
import type { Subject } from "../../plan/subject.js";
import { entryPointsOf } from "../../refactor/clean-up.js";
import { MortiseError } from "../../workspace/errors.js";
import { groupBy } from "../../workspace/group-by.js";
import { count, listSome } from "../../workspace/wording.js";
import { KINDS } from "../findings/catalog.js";
import { advice, CONFIDENCE, type Observation, type RefactorCall, type Suggestion } from "../findings/finding.js";
import type { Check, Checks, Study } from "../findings/study.js";
import { sum } from "../measures/functions.js";
import { type GapResult, gapResult } from "../navigation/gaps.js";
import { scanSymbols } from "../navigation/outlines.js";

const FINDINGS = {
  imports: { kind: "unused_import", severity: "low", noun: "import" },
  symbols: { kind: "unused_symbol", severity: "medium", noun: "symbol" },
  parameters: { kind: "unused_parameter", severity: "low", noun: "parameter" },
  variables: { kind: "unused_variable", severity: "low", noun: "variable" },
  types: { kind: "unused_type", severity: "low", noun: "type" },
  unreachable: { kind: "unreachable_code", severity: "medium", noun: "code" },
} as const;

const searches = new WeakMap<Study, Promise<Map<string, UnusedCode[]>>>();

export const deadCodeChecks = Object.fromEntries(
  KINDS.dead_code.map((kind) => [kind, checkFor(kind)]),
) as Checks<"dead_code">;

function checkFor(kind: UnusedKind): Check {
  return async (study) => {
    const search = searches.get(study) ?? findUnused(study);
    searches.set(study, search);
    const observed: Observation[] = [];
    for (const [path, all] of await search) {
      const symbols = await symbolsOf(study.context, path);
      for (const unused of all.filter((each) => each.kind === kind)) {
        const symbol = symbols.all.find(({ name, nameSpan }) => name === unused.name && holds(unused, nameSpan.start));
        observed.push(observe(study, unused, symbol, all));
      }
    }
    return observed;
  };
}

/** By file. One search serves all the kinds that were asked for. */
async function findUnused(study: Study): Promise<Map<string, UnusedCode[]>> {
  const { context } = study;
  const kinds = KINDS.dead_code.filter((kind) => study.kinds.includes(kind));
  const outlines = await scanSymbols(context, study.files, false);
  for (const warning of outlines.warnings) study.warnings.add(warning);
  study.countSymbols(sum([...outlines.results.values()], ({ all }) => all.length));

  let found: UnusedCode[] = [];
  const gaps: string[] = [];
  let searched = false;
  for (const [language, files] of study.byLanguage([...outlines.results.keys()])) {
    const finder = await optionalCapability(language, "unusedCode");
    const [known = [], unknown = []] = [true, false].map((wanted) =>
      kinds.filter((kind) => (finder?.kinds.includes(kind) ?? false) === wanted),
    );
    if (unknown.length > 0) gaps.push(`Unused ${unknown.join(", ")} cannot be found in ${language?.name}.`);
    // Imports go apart, since only they may need a language server.
    for (const group of groupBy(known, (kind) => kind === "imports").values()) {
      try {
        found = found.concat(
          (await finder?.find(context, { files, entryPoints: entryPointsOf(context) }, group)) ?? [],
        );
        searched = true;
      } catch (error) {
        if (!(error instanceof MortiseError && error.name.endsWith("LANGUAGE_SERVER")) || kinds.length === 1)
          throw error;
        gaps.push(`Unused ${group.join(", ")} were not looked for in ${language?.name}. ${error.message}`);
      }
    }
  }
  const reasons = [...gaps, ...outlines.warnings];
  if (!searched && reasons.length > 0) throw new MortiseError("E_NOT_SUPPORTED", reasons.join(" "));
  for (const gap of gaps) study.warnings.add(gap);
  const kept = found.filter(({ doubt }) => doubt !== undefined);
  if (kept.length > 0) {
    study.gaps = await gapsOf(study, kept);
    const reasons = kept.map(({ path, name, isFile, doubt }) => `${isFile ? path : `${name} in ${path}`} (${doubt})`);
    study.warnings.add(
      `Not listed, since they may be in use though nothing is known to use them: ${listSome(reasons)}.`,
    );
  }
  return groupBy(
    found.filter(({ doubt }) => doubt === undefined),
    ({ path }) => path,
  );
}

/** The first gap of each piece of code that is kept. */
async function gapsOf({ context }: Study, kept: readonly UnusedCode[]): Promise<GapResult[]> {
  const subjects: Subject[] = [];
  for (const unused of kept.filter(({ kind }) => kind !== "imports")) {
    const { path, name, isFile } = unused;
    const symbol = (await symbolsOf(context, path)).all.find(
      (each) => each.name === name && holds(unused, each.nameSpan.start),
    );
    if (isFile) subjects.push({ kind: "file", change: "removed", path });
    else if (symbol) subjects.push({ kind: "symbol", change: "removed", name, site: { path, ...symbol.nameSpan } });
  }
  const { gaps } = await findGaps(context, subjects);
  return [...groupBy(gaps, ({ subject }) => subject).values()].flatMap(([gap]) => (gap ? gapResult(context, gap) : []));
}

function observe(
  study: Study,
  unused: UnusedCode,
  symbol: FileSymbol | undefined,
  inFile: readonly UnusedCode[],
): Observation {
  const { path, name, isFile = false, isExported = false } = unused;
  const { kind, severity } = FINDINGS[unused.kind];
  const noun = symbol && !symbol.isImport ? nounFor(symbol) : FINDINGS[unused.kind].noun;
  const document = study.document(path);
  const span = isFile ? { start: 0, end: document.text.trimEnd().length } : unused;
  const lines = document.lineAt(span.end) - document.lineAt(span.start) + 1;
  const shown = symbol?.isLocal || !symbol ? name : symbol.qualifiedName;
  const imports = inFile.filter((each) => each.kind === "imports").length;
  const removed = unused.kind === "imports" ? count(imports, "import") : count(lines, "line");
  let message = `The ${noun} ${shown} is never used.`;
  if (isFile) message = "No entry point reaches this file.";
  else if (unused.kind === "unreachable") message = "This code can never run.";
  else if (unused.goesWith === "workspace" || isExported) message = `No entry point reaches the ${noun} ${shown}.`;
  return {
    kind: isFile ? "unused_file" : kind,
    severity,
    path,
    span: isFile ? undefined : unused,
    symbol: isFile || name === "" ? undefined : shown,
    symbolKind: symbol?.kind,
    key: symbol?.container ?? "",
    metrics: { lines, exported: isExported },
    message,
    suggest: async () => suggestRemoval(unused, symbol, `Removes ${removed}`),
  };
}

async function suggestRemoval(
  unused: UnusedCode,
  symbol: FileSymbol | undefined,
  impact: string,
): Promise<Suggestion[]> {
  const { path, name, kind, isFile, isExported } = unused;
  // A numbered ID would shift when a namesake goes.
  const isAddressable = isFile || (symbol !== undefined && !/#\d+$/.test(symbol.nodeId));
  const goesWith = unused.goesWith === "itself" && !isAddressable ? "file" : unused.goesWith;
  const call = (description: string, isSafe: boolean, args: RefactorCall["arguments"]): Suggestion[] => [
    {
      action: kind === "imports" ? "remove_unused_imports" : "remove_dead_code",
      description,
      estimated_impact: goesWith === "itself" || goesWith === "imports" ? impact : `${impact} or more`,
      safety: isSafe ? "safe" : "requires_review",
      confidence: isSafe ? CONFIDENCE.proven : CONFIDENCE.likely,
      reversible: true,
      refactor_call: { command: "delete_plan", arguments: args },
    },
  ];
  switch (goesWith) {
    case "imports":
      return call("Remove the file's unused imports.", true, { kind: "unused_imports", path });
    case "itself":
      return call(
        `Delete ${name}.`,
        !isExported,
        isFile ? { kind: "file", path } : { kind: "symbol", nodeId: symbol?.nodeId },
      );
    case "file":
      return call("Remove the file's dead code.", unused.hasDeadExportsBeside === false, { kind: "dead_code", path });
    case "workspace":
      return call("Remove the workspace's dead code, since dead code in other files uses this.", false, {
        kind: "dead_code",
        scope: "workspace",
      });
    default:
      return advice(
        "remove_by_hand",
        kind === "parameters"
          ? `Remove ${name} here and in each call, or start its name with _.`
          : "Check it, and remove it by hand.",
        impact,
      )();
  }
}
