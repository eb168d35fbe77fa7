import { type Diagnostic as CompilerDiagnostic, DiagnosticCategory } from "typescript/sync";
import { parseJsonc } from "../../../workspace/jsonc.js";
import { baseName } from "../../../workspace/paths.js";
import { listSome } from "../../../workspace/wording.js";
import type { Context } from "../../api/language.js";
import type { Answer, Diagnostic, Severity } from "../../api/navigation.js";
import { viewOf } from "../compiler/compiler.js";
import type { LoadedProject } from "../compiler/loaded-project.js";
import type { CompilerView } from "../compiler/view.js";
import { isDeclarationFile, isJavaScript, PROJECT_CONFIG } from "../syntax/file-types.js";
import { messageOf } from "../verification/verifier.js";

const SEVERITY: Record<DiagnosticCategory, Severity> = {
  [DiagnosticCategory.Error]: "Error",
  [DiagnosticCategory.Warning]: "Warning",
  [DiagnosticCategory.Message]: "Information",
  [DiagnosticCategory.Suggestion]: "Hint",
};
/** A name declared twice and a second default export, which fail in JavaScript whether it is checked or not. */
const ALWAYS_WRONG = [2451, 2528];
const ASKS_FOR_CHECK = /^\s*\/\/+\s*@ts-check\b/m;

/** What each file's own project reports. Verification checks more than that, such as all JavaScript. */
export async function diagnosticsOf(context: Context, files: readonly string[]): Promise<Answer<Diagnostic>> {
  const view = viewOf(context);
  const sources = files.filter((path) => view.layout.ownerOf(path));
  const lists: Diagnostic[][] = [];
  for (const project of view.load([...new Set(sources.flatMap((path) => view.layout.ownerOf(path) ?? []))])) {
    await context.task.checkpoint();
    lists.push(
      diagnoseProject(
        view,
        project,
        sources.filter((path) => view.layout.ownerOf(path) === project.spec),
      ),
    );
  }
  const others = files.filter((path) => !view.layout.ownerOf(path));
  const warnings = others.length > 0 ? [`Not checked, being build output or ignored: ${listSome(others)}.`] : [];
  return { items: lists.flat(), warnings: [...warnings, ...brokenConfigs(context)] };
}

/** The files of such a project are checked under other options than its own, or the wrong ones. */
function brokenConfigs({ snapshot }: Context): string[] {
  return snapshot
    .files()
    .filter((path) => PROJECT_CONFIG.test(baseName(path)))
    .flatMap((path) => {
      const document = snapshot.tryDocument(path);
      const error = document && parseJsonc(document).error;
      return error
        ? [`${path}:${error.line} is not valid JSON (${error.message}), so its options may not all apply.`]
        : [];
    });
}

function diagnoseProject(view: CompilerView, { program, spec }: LoadedProject, files: readonly string[]): Diagnostic[] {
  const { names } = view.compiler;
  const { checkJs, skipLibCheck } = spec.config?.options ?? {};
  const isChecked = (path: string): boolean =>
    isJavaScript(names.absolute(path))
      ? checkJs === true || ASKS_FOR_CHECK.test(view.snapshot.text(path))
      : !(skipLibCheck && isDeclarationFile(path));
  // An empty list would mean the whole program.
  const ask = (
    paths: readonly string[],
    question: (names: string[]) => readonly CompilerDiagnostic[],
  ): readonly CompilerDiagnostic[] => (paths.length > 0 ? question(paths.map((path) => names.absolute(path))) : []);
  const checked = files.filter(isChecked);
  return [
    ...ask(files, program.getSyntacticDiagnostics),
    ...ask(checked, program.getSemanticDiagnostics),
    ...ask(program.getCompilerOptions().declaration ? checked : [], program.getDeclarationDiagnostics),
    ...ask(checked, program.getSuggestionDiagnostics),
    ...ask(
      files.filter((path) => !isChecked(path)),
      program.getBindDiagnostics,
    ).filter(({ code }) => ALWAYS_WRONG.includes(code)),
  ].flatMap((diagnostic) => {
    const { fileName, pos, end, category, code } = diagnostic;
    const path = fileName && names.relative(fileName);
    const message = names.portable(messageOf(diagnostic));
    return path
      ? [{ path, start: pos, end, severity: SEVERITY[category as DiagnosticCategory], message, code, source: "ts" }]
      : [];
  });
}
