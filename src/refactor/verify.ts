import type { Context, Language } from "../languages/api/language.js";
import { belongsTo, languageOf, languagesOf, languagesPresent, optionalCapability } from "../languages/api/lookup.js";
import type { Comparison, Problem } from "../languages/api/verifier.js";
import { checkDataFiles } from "../languages/shared/manifests/data-syntax.js";
import { isProgram } from "../languages/shared/text/file-kinds.js";
import type { Citation, Draft } from "../plan/draft.js";
import type { Gap } from "../plan/gap.js";
import type { WorkspaceEdit } from "../plan/schema.js";
import { extensionOf } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { count } from "../workspace/wording.js";
import { type ErrorSearch, findNewErrors } from "./new-errors.js";

export interface ErrorReport {
  /** In the later state. */
  problems: Problem[];
  filesChecked: number;
  /** How many of those a proof spared the type checker. */
  filesProven: number;
  /** Whether any of those files was given to a type checker, or proven. */
  hasCheckedTypes: boolean;
  gaps: Gap[];
  /** The touched code files that not even a parser saw. */
  unparsed: Gap[];
}

/** Syntax and types: compares the state that `edits` produce with the disk. */
export async function checkErrors(
  after: Context,
  edits: readonly WorkspaceEdit[],
  affected: ReadonlySet<string> | "dependents",
  { copiesCode = false, respelled }: Partial<Pick<ErrorSearch, "copiesCode" | "respelled">> = {},
): Promise<ErrorReport> {
  const before = { ...after, snapshot: after.snapshot.base };
  const touched = after.snapshot.changes().map(({ path }) => path);
  const report: ErrorReport = {
    problems: [],
    filesChecked: 0,
    filesProven: 0,
    hasCheckedTypes: false,
    gaps: [],
    unparsed: [],
  };
  const claimed = new Set<string>();
  const checked = new Set<string>();

  const present = new Set([before, after].flatMap(languagesPresent));
  const isDataOf = (language: Language, path: string): boolean =>
    present.has(language) && (language.importsData?.includes(extensionOf(path)) ?? false);
  for (const language of languagesOf(after.workspace)) {
    const hasOthers = present.has(language) && touched.some((path) => !belongsTo(language, path));
    const templates = (hasOthers && (await (await optionalCapability(language, "templates"))?.(after))) || [];
    const own = touched.filter(
      (path) => belongsTo(language, path) || isDataOf(language, path) || templates.includes(path),
    );
    const named = affected === "dependents" ? [] : [...affected].filter((path) => belongsTo(language, path));
    const verifier = own.length + named.length > 0 ? await optionalCapability(language, "verifier") : undefined;
    if (!verifier) continue;
    const proof = await verifier.proveAlike?.({ before, after });
    const reach = proof?.doubted ?? [
      ...own,
      ...(affected === "dependents" ? await verifier.dependentsOf({ before, after }, own) : named),
    ];
    const files = [...new Set(reach)].filter((path) => after.snapshot.isFile(path)).sort();
    await after.task.checkpoint(`Checking ${count(files.length, `${language.name} file`)}`);
    const removed = own.filter((path) => !after.snapshot.isFile(path));
    const { problems, gaps } = await findNewErrors({
      verifier,
      before,
      after,
      files,
      removed,
      edits,
      copiesCode,
      respelled,
    });
    const isRespelled = proof !== undefined && removed.length === 0;
    const broken = isRespelled ? [] : (verifier.findBrokenRules?.({ before, after }) ?? []);
    report.problems = report.problems.concat(problems, broken);
    report.gaps = report.gaps.concat(gaps);
    report.hasCheckedTypes = true;
    report.filesProven += proof?.proven.length ?? 0;
    for (const path of [...files, ...(proof?.proven ?? [])]) checked.add(path);
    for (const path of own) claimed.add(path);
  }

  const data = await checkDataFiles(after.snapshot);
  const faulty = new Set(report.problems.filter(({ check }) => check === "syntax").map(({ path }) => path));
  report.problems = [...data.problems.filter(({ path }) => !faulty.has(path)), ...report.problems];
  report.filesChecked = new Set([...checked, ...data.files]).size;

  report.unparsed = touched
    .filter((path) => !claimed.has(path) && isProgram(path) && after.snapshot.isFile(path))
    .map((path) => ({ code: "unchecked_language", message: "No checker is available for this file.", path }));
  return report;
}

export interface BindingReport {
  places: Citation[];
  gaps: Gap[];
  hasCompared: boolean;
}

/** Bindings: the places where one step makes a name lead to another declaration. */
export async function checkBindings(comparison: Comparison, draft: Draft): Promise<BindingReport> {
  const result: BindingReport = { places: [], gaps: [], hasCompared: draft.hasComparedBindings };
  if (draft.boundNames.size === 0) return result;
  const { before, after } = comparison;
  await after.task.checkpoint("Checking that each name keeps its meaning");

  const filesByLanguage = new Map<Language, string[]>();
  for (const path of draft.boundFiles ?? touchedByStep(before.snapshot, after.snapshot)) {
    const language = languageOf(before.workspace, path);
    if (language && !filesByLanguage.get(language)?.push(path)) filesByLanguage.set(language, [path]);
  }
  for (const [language, files] of filesByLanguage) {
    const verifier = await optionalCapability(language, "verifier");
    if (verifier?.findRebindings) {
      result.places.push(...(await verifier.findRebindings(comparison, draft, files)));
      result.hasCompared = true;
    } else if (verifier) {
      const message = `Bindings cannot be checked in ${language.name}.`;
      result.gaps.push(...files.map((path): Gap => ({ code: "not_checked", message, path })));
    }
  }
  return result;
}

/** The files of `before` that are not the same in `after`. */
function touchedByStep(before: Snapshot, after: Snapshot): string[] {
  const paths = new Set([...before.layer.files.keys(), ...after.layer.files.keys()]);
  return [...paths]
    .filter((path) => before.isFile(path) && before.layer.files.get(path) !== after.layer.files.get(path))
    .sort();
}
