import * as ts from "typescript/ast";
import { type Diagnostic, DiagnosticCategory } from "typescript/sync";
import { ChangeSet } from "../../../plan/change-set.js";
import type { Gap } from "../../../plan/gap.js";
import { replay } from "../../../plan/replay.js";
import { findWord } from "../../../workspace/mentions.js";
import type { Context } from "../../api/language.js";
import type { Diagnosis, Problem, Verifier } from "../../api/verifier.js";
import { viewOf } from "../compiler/compiler.js";
import type { LoadedProject } from "../compiler/loaded-project.js";
import type { CompilerView } from "../compiler/view.js";
import { requiredBy } from "../modules/module-references.js";
import { sourceOfOutput } from "../projects/built-output.js";
import { infersRootDir } from "../projects/compiler-options.js";
import { hasNoCheck, isJavaScript, isSourceFile } from "../syntax/file-types.js";
import { nodeAt } from "../syntax/nodes.js";
import { brokenRulesIn } from "./build-rules/check.js";
import { strandedSources } from "./ignored-sources.js";
import { findRebindings } from "./rebindings.js";

/** Duplicate identifiers, functions, members, keys, attributes and exports, and imports that meet a declaration. */
const NAME_CLASHES = new Set([
  1117, 1118, 1119, 2300, 2308, 2323, 2393, 2395, 2440, 2451, 2481, 2484, 2492, 2567, 2717, 2804, 17001,
]);

/** At a specifier: a module, its typings or Node's typings cannot be found. */
const MISSING_MODULE = new Set([2307, 2580, 2591, 2792, 7016]);
const MISSING_JSX_RUNTIME = 2875;
/** At a test runner's global, whose typings are not installed. */
const MISSING_NAME = new Set([2304, 2708]);

/** Complaints about missing annotations, which a project that does not check its JavaScript never sees. */
const IMPLICIT_ANY = new Set([
  2683, 7005, 7006, 7008, 7010, 7011, 7016, 7018, 7019, 7022, 7023, 7024, 7031, 7034, 7053,
]);

/** Only the checker here sees the sources behind a workspace package. A real build does not, wherever they lie. */
const OUTSIDE_ROOT_DIR = 6059;

/** Of an argument, and of any other value. */
const NOT_ASSIGNABLE = new Set([2345, 2322]);

/** The message says what the module has instead, which a rename there changes. */
const NOT_EXPORTED = new Set([2305, 2459, 2460, 2614, 2724]);

const NEVER_READ = 6133;
const NOT_A_MODULE = 2306;

const NO_CHECK = "@ts-nocheck";

export const verifier: Verifier = {
  dependentsOf: async (comparison, touched) => (await import("./reach/reach.js")).dependentsOf(comparison, touched),
  diagnose,
  findRebindings,
};

async function diagnose(context: Context, files: readonly string[]): Promise<Diagnosis> {
  const { snapshot } = context;
  const { layout } = viewOf(context);
  const sources = new Set(files.filter((path) => layout.ownerOf(path) && snapshot.tryDocument(path)));
  const silenced = [...sources].filter((path) => hasNoCheck(snapshot.text(path)));
  const view = viewOf(silenced.length > 0 ? withChecksOn(context, silenced) : context);
  view.load([...sources].flatMap((path) => view.layout.ownerOf(path) ?? []));

  const filesByProject = new Map<LoadedProject, string[]>();
  for (const path of sources) {
    const project = view.projectOf(path);
    if (!filesByProject.get(project)?.push(path)) filesByProject.set(project, [path]);
  }
  let problems = files.filter((path) => path.endsWith(".json")).flatMap((path) => optionProblems(view, path));
  const stranded = new Set<string>();
  for (const [project, own] of filesByProject) {
    await context.task.checkpoint();
    problems = problems.concat(
      problemsIn(view, project, own, new Set(silenced)),
      own.flatMap((path) => brokenRulesIn(view, path)),
    );
    for (const path of strandedSources(context, project, sources)) stranded.add(path);
  }

  // A minified file has no imports to mend, so a move leaves it as it was.
  const isOnlyMoved = (path: string): boolean =>
    layout.minified.includes(path) && !snapshot.layer.files.get(path)?.content;
  const unread = files.filter((path) => isSourceFile(path) && !sources.has(path) && !isOnlyMoved(path));
  const gaps = [
    ...unread.map((path): Gap => ({ code: "not_checked", message: "No project holds this file.", path })),
    ...[...stranded].map(
      (path): Gap => ({ code: "ignored_source", message: "This ignored file imports what changed.", path }),
    ),
  ];
  return { problems, gaps };
}

/** The same files with their `@ts-nocheck` misspelled, which keeps every offset. */
function withChecksOn(context: Context, silenced: readonly string[]): Context {
  const { snapshot } = context;
  const changes = new ChangeSet(snapshot);
  for (const path of silenced)
    for (const start of findWord(snapshot.text(path), NO_CHECK)) changes.replace({ path, start, end: start + 1 }, "_");
  return { ...context, snapshot: replay(snapshot, [changes.toWorkspaceEdit()]) };
}

function problemsIn(
  view: CompilerView,
  { program, spec }: LoadedProject,
  files: readonly string[],
  silenced: ReadonlySet<string>,
): Problem[] {
  const { names } = view.compiler;
  const fileNames = files.map((path) => names.absolute(path));
  const checksJavaScript = spec.config?.options.checkJs === true;
  const convert = (check: Problem["check"], diagnostics: readonly Diagnostic[]): Problem[] =>
    diagnostics.flatMap((diagnostic) => {
      const { category, code, fileName, pos, end } = diagnostic;
      const path = fileName && names.relative(fileName);
      if (!path || category !== DiagnosticCategory.Error) return [];
      const subject = view.snapshot.text(path).slice(pos, end);
      const specifier = subject.slice(1, -1);
      if (code === OUTSIDE_ROOT_DIR && (namesPackage(view, specifier) || sourceOfOutput(view.layout, path, specifier)))
        return [];
      if (code === OUTSIDE_ROOT_DIR && infersRootDir(view.layout, spec)) return [];
      if (code === NOT_A_MODULE && isOnlyRequired(view.open(path).sourceFile, pos)) return [];
      const isSilenced = check === "types" && silenced.has(path);
      const isUnchecked = isSilenced || (isJavaScript(names.absolute(path)) && !checksJavaScript);
      if (isUnchecked && IMPLICIT_ANY.has(code)) return [];
      return [
        {
          check,
          path,
          start: pos,
          end,
          code: `TS${code}`,
          message: names.portable(messageOf(diagnostic)) + remedyFor(program, diagnostic),
          isNameClash: NAME_CLASHES.has(code),
          isRule: isIsolationError(code),
          cause: causeOf(code, names.portable(messageOf(diagnostic)), subject),
          // A name that is declared twice breaks at run time too.
          silencedBy: isSilenced && !NAME_CLASHES.has(code) ? NO_CHECK : undefined,
          isMissingPackage:
            code === MISSING_JSX_RUNTIME ||
            (MISSING_NAME.has(code) && /^(jest|vi)$/.test(subject)) ||
            (MISSING_MODULE.has(code) && /^['"][^.]/.test(subject)),
        },
      ];
    });
  return [
    ...convert("syntax", program.getSyntacticDiagnostics(fileNames)),
    ...convert("types", program.getSemanticDiagnostics(fileNames)),
    ...convert("types", program.getCompilerOptions().declaration ? program.getDeclarationDiagnostics(fileNames) : []),
  ];
}

function causeOf(code: number, message: string, subject: string): string | undefined {
  if (NOT_EXPORTED.has(code)) return `${/"[^"]*"/.exec(message)?.[0]} lacks ${subject}`;
  if (!NOT_ASSIGNABLE.has(code)) return undefined;
  return message.replace(/^Argument of type|parameter of type/g, "type").toLowerCase();
}

/** With `isolatedDeclarations`, an export needs a written type. */
function isIsolationError(code: number): boolean {
  return code >= 9007 && code <= 9039;
}

/** A bare `require` may run a file that exports nothing, though the compiler asks for a module. */
function isOnlyRequired(sourceFile: ts.SourceFile, specifier: number): boolean {
  const { parent } = nodeAt(sourceFile, specifier);
  return requiredBy(parent) !== undefined && ts.isExpressionStatement(parent.parent);
}

/** A new parameter, or the helper of what was deleted, is unused, and the compiler does not say how to go on. */
function remedyFor(program: LoadedProject["program"], { code, fileName, pos }: Diagnostic): string {
  const sourceFile = code === NEVER_READ && fileName ? program.getSourceFile(fileName) : undefined;
  const name = sourceFile && nodeAt(sourceFile, pos);
  if (!name || !ts.isMemberName(name)) return "";
  if (ts.isBindingElement(name.parent)) return "";
  if (!ts.isParameterDeclaration(name.parent))
    return ` The project sets noUnusedLocals: use or delete ${name.text} with a further step on this plan's base_plan_id.`;
  return ` The project sets noUnusedParameters: use it in the body with a further step on this plan's base_plan_id, or name it _${name.text}.`;
}

function namesPackage({ layout }: CompilerView, specifier: string): boolean {
  return layout.packages.some(({ name }) => name !== undefined && `${specifier}/`.startsWith(`${name}/`));
}

/** A diagnostic's text with its first reason, which is usually the telling part. */
export function messageOf({ text, messageChain }: Diagnostic): string {
  return [text, messageChain?.[0]?.text].filter(Boolean).join(" ");
}

/** Unknown options and impossible values in a project config, or in one that it extends. */
function optionProblems({ layout, compiler, snapshot }: CompilerView, path: string): Problem[] {
  const projects = layout.projects.filter(({ config, isInferred }) => !isInferred && config?.sources.includes(path));
  const errors = projects.flatMap((spec) => compiler.readOptions(layout, spec).errors);
  return [...new Map(errors.map((error) => [error.text, error])).values()].map(({ code, text }) => {
    const option = /'(?:--)?(\w+)'/.exec(text)?.[1];
    const start = Math.max(0, snapshot.text(path).indexOf(`"${option}"`));
    return { check: "syntax", path, start, end: start, code: `TS${code}`, message: text };
  });
}
