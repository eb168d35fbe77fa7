import type { Diagnostic } from "vscode-languageserver-protocol";
import { NOT_CHECKED } from "../../../lsp/diagnostics.js";
import { isManifest, isSource } from "../../../lsp/project-state.js";
import { openServer, type ServerView } from "../../../lsp/server-view.js";
import type { Gap } from "../../../plan/gap.js";
import { MortiseError } from "../../../workspace/errors.js";
import { withinAny } from "../../../workspace/mentions.js";
import { parentOf } from "../../../workspace/paths.js";
import type { Span, TextFile } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import type { Diagnosis, Problem, Verifier } from "../../api/verifier.js";
import { type Grammar, parseDocument, spanOf } from "../tree/parse.js";
import { dependentsByName } from "./dependents.js";
import type { ServerProfile } from "./profile.js";
import { findRebindings } from "./rebindings.js";

const SERVER_FAILURES = ["E_NO_LANGUAGE_SERVER", "E_LANGUAGE_SERVER", "E_TIMEOUT", "E_NOT_SUPPORTED"];

/** Verifies text that is only in memory with a server's diagnostics. Where it cannot look, only syntax is checked. */
export function serverVerifier(profile: ServerProfile): Verifier {
  const diagnose = profile.diagnose ?? ((context, files) => diagnoseOnServer(profile, context, files));
  return {
    dependentsOf: profile.dependentsOf ?? ((comparison, touched) => dependentsByName(profile, comparison, touched)),
    findRebindings: (comparison, draft, files) => findRebindings(profile, comparison, draft, files),
    async diagnose(context, files) {
      try {
        return await diagnose(context, files);
      } catch (error) {
        if (!(error instanceof MortiseError && SERVER_FAILURES.includes(error.name))) throw error;
        const sources = files.filter((path) => isSource(profile.spec, path));
        return {
          problems: sources.flatMap((path) => syntaxProblems(profile.grammar, context, path)),
          gaps: [
            {
              code: "not_checked",
              message: `Types were not checked. ${error.message}`,
              path: sources[0] ?? files[0] ?? ".",
            },
          ],
        };
      }
    },
  };
}

async function diagnoseOnServer(
  profile: ServerProfile,
  context: Context,
  files: readonly string[],
): Promise<Diagnosis> {
  const { spec, grammar } = profile;
  const sources = files.filter((path) => isSource(spec, path) && context.snapshot.tryDocument(path));
  const skipped = files.filter((path) => !isManifest(spec, path) && !sources.includes(path));
  const projects = context.snapshot.files().flatMap((path) => (isManifest(spec, path) ? parentOf(path) : []));
  const hasManifest = profile.needsManifest ? withinAny(projects) : (): boolean => true;
  const problems: Problem[] = [];
  if (sources.length > 0) {
    const server = await openServer(context, spec, { mayUseMirror: true });
    for (const [path, diagnostics] of await server.diagnostics(sources)) {
      if (
        !hasManifest(path) ||
        diagnostics.some((each) => each.code === NOT_CHECKED || profile.notChecked?.test(summaryOf(each)))
      ) {
        skipped.push(path);
        problems.push(...syntaxProblems(grammar, context, path));
      } else problems.push(...problemsAmong(profile, server, path, diagnostics));
    }
  }
  const message = `${spec.name} did not check this file, which it finds in no project that it builds.`;
  return { problems, gaps: skipped.map((path): Gap => ({ code: "not_checked", message, path })) };
}

function problemsAmong(profile: ServerProfile, server: ServerView, path: string, all: Diagnostic[]): Problem[] {
  const errors = all.filter((each) => (each.severity ?? 1) === 1 || profile.seriousWarning?.test(summaryOf(each)));
  const document = server.snapshot.document(path);
  // The server has the last word on what is an error, since grammars lag behind their languages.
  const unparsed = errors.length > 0 ? unparsedSpans(profile.grammar, document) : [];
  return errors.map((error) => {
    const span = server.span(document, error.range);
    const line = document.lineAt(span.start);
    const isUnparsed = unparsed.some(
      ({ start, end }) => document.lineAt(start) <= line + 1 && line <= document.lineAt(end) + 1,
    );
    return {
      path,
      ...span,
      check: isUnparsed ? "syntax" : "types",
      code: String(error.code ?? error.source ?? "error"),
      message: server.withRelativePaths(textOf(error)),
      isNameClash: profile.nameClash?.test(summaryOf(error)),
      isMissingPackage: profile.isMissingPackage?.(server.snapshot, summaryOf(error)),
    };
  });
}

function textOf({ message }: Diagnostic): string {
  return typeof message === "string" ? message : message.value;
}

function summaryOf(diagnostic: Diagnostic): string {
  return `${diagnostic.code ?? ""}: ${textOf(diagnostic)}`;
}

/** What the grammar alone finds wrong with a file. */
export function syntaxProblems(grammar: Grammar | undefined, { snapshot }: Context, path: string): Problem[] {
  const document = snapshot.tryDocument(path);
  return (document ? unparsedSpans(grammar, document) : []).map((span) => ({
    path,
    ...span,
    check: "syntax",
    code: "syntax",
    message: "This does not parse.",
  }));
}

/** The parser marks what it skipped as ERROR, and makes up an empty token for one that is missing. */
function unparsedSpans(grammar: Grammar | undefined, document: TextFile): Span[] {
  if (!grammar || document.text.trim() === "") return [];
  const rule = { any: [{ kind: "ERROR" }, { pattern: "$$NODE", regex: "^$" }] };
  return parseDocument(grammar, document).findAll({ rule }).map(spanOf);
}
