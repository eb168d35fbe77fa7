import type { Context } from "../../languages/api/language.js";
import { languagesPresent, optionalCapability, sourceFilesOf } from "../../languages/api/lookup.js";
import { type Answer, type Diagnostic, SEVERITIES, type Severity } from "../../languages/api/navigation.js";
import { MortiseError } from "../../workspace/errors.js";
import type { Range } from "../../workspace/text-file.js";
import { compareText, count, listSome } from "../../workspace/wording.js";
import { navigatorFor } from "./navigate.js";
import { unreadableFolderWarnings } from "./outlines.js";

export interface DiagnosticResult extends Pick<Diagnostic, "severity" | "message" | "code" | "source"> {
  file: string;
  range: Range;
}

/** Of one file. If it cannot be checked, that is an error. */
export async function diagnoseFile(context: Context, path: string): Promise<Answer<Diagnostic>> {
  context.snapshot.document(path);
  return (await navigatorFor(context, path)).diagnostics(context, [path]);
}

/** Of the sources that pass the test. A language that fails is a warning while another can answer. */
export async function diagnoseFiles(
  context: Context,
  isWanted: (path: string) => boolean,
): Promise<Answer<Diagnostic>> {
  const { snapshot, task } = context;
  const answers: Answer<Diagnostic>[] = [];
  const warnings = unreadableFolderWarnings(context);
  const failures: MortiseError[] = [];
  for (const language of languagesPresent(context)) {
    const sources = (await sourceFilesOf(context, language)).filter(isWanted);
    const navigator = sources.length > 0 ? await optionalCapability(language, "navigation") : undefined;
    if (!navigator) continue;
    const unreadable = new Set(sources.filter((path) => !snapshot.tryDocument(path)));
    if (unreadable.size > 0) warnings.push(`Not checked, being too large or not text: ${listSome([...unreadable])}.`);
    await task.checkpoint(`Checking ${count(sources.length, `${language.name} file`)}`);
    try {
      const readable = sources.filter((path) => !unreadable.has(path));
      answers.push(await navigator.diagnostics(context, readable));
    } catch (error) {
      if (!(error instanceof MortiseError) || error.name === "E_CANCELLED") throw error;
      failures.push(error);
      warnings.push(`${language.name} was not checked. ${error.message}`);
    }
  }
  if (answers.length === 0 && failures[0]) throw failures[0];
  return {
    items: answers.flatMap(({ items }) => items),
    warnings: [...warnings, ...answers.flatMap((each) => each.warnings)],
  };
}

/** Those at least as severe as `lowest`: the most severe first, then by file and position. */
export function rankDiagnostics(diagnostics: readonly Diagnostic[], lowest: Severity): Diagnostic[] {
  const rank = ({ severity }: Diagnostic): number => SEVERITIES.indexOf(severity);
  return diagnostics
    .filter((diagnostic) => rank(diagnostic) <= SEVERITIES.indexOf(lowest))
    .sort((a, b) => rank(a) - rank(b) || compareText(a.path, b.path) || a.start - b.start);
}

export function describeDiagnostic({ snapshot }: Context, diagnostic: Diagnostic): DiagnosticResult {
  const { path, severity, message, code, source } = diagnostic;
  return { file: path, range: snapshot.document(path).range(diagnostic), severity, message, code, source };
}
