import type { Capabilities, Context, Language } from "../languages/api/language.js";
import { languagesPresent, optionalCapability, sourceFilesOf } from "../languages/api/lookup.js";
import { describeSyntaxFaults } from "../languages/shared/manifests/data-syntax.js";
import { openServer } from "../lsp/server-view.js";
import { toMortiseError } from "../workspace/errors.js";
import { baseName } from "../workspace/paths.js";

/** What users call each capability, and whether it can do without the language's server. */
const OPERATIONS: readonly (readonly [keyof Capabilities, string, "server" | "syntax"])[] = [
  ["navigation", "navigation", "server"],
  ["verifier", "verification", "server"],
  ["rename", "rename", "server"],
  ["replaceMethod", "replace method", "syntax"],
  ["movePaths", "move file", "syntax"],
  ["moveSymbols", "move symbol", "server"],
  ["deleteSymbol", "delete symbol", "server"],
  ["deleteUnusedImports", "unused imports", "server"],
  ["deleteDeadCode", "dead code", "server"],
  ["sortImports", "sort imports", "syntax"],
  ["extract", "extract", "server"],
  ["inline", "inline", "server"],
  ["changeSignature", "reorder parameters", "server"],
  ["changeSignature", "change signature", "server"],
  ["transform", "transform", "server"],
];

export interface LanguageSupport {
  language: string;
  name: string;
  files: number;
  /** Null for a language that needs none. */
  server: string | null;
  /** `missing`: something must be installed. `failed`: it is there, but cannot serve this workspace. */
  status: "ready" | "missing" | "failed";
  /** What works here and now. */
  operations: string[];
  problem?: string;
  install?: string;
  /** What keeps parts of the workspace from being read, each with its remedy. */
  notes?: string[];
}

/** Tries each language of the workspace: its grammar on one file, and its server on the project. */
export async function checkLanguages(context: Context): Promise<LanguageSupport[]> {
  const found: LanguageSupport[] = [];
  for (const language of languagesPresent(context)) {
    const files = (await sourceFilesOf(context, language)).filter((file) => context.snapshot.tryDocument(file));
    if (files[0] !== undefined)
      found.push({ ...(await checkLanguage(context, language, files[0])), files: files.length });
  }
  return found;
}

async function checkLanguage(
  context: Context,
  language: Language,
  file: string,
): Promise<Omit<LanguageSupport, "files">> {
  const spec = await optionalCapability(language, "languageServer");
  const offered = OPERATIONS.filter(([capability]) => language.capabilities[capability]);
  const facts = { language: language.id, name: language.name, server: spec?.name ?? null };
  let parses = false;
  await context.task.checkpoint(`Checking ${language.name}`);
  try {
    await (await optionalCapability(language, "outline"))?.(context, file);
    parses = true;
    if (spec) {
      const server = await openServer(context, spec);
      server.keepOpen([file]);
      await server.supports("textDocument/references");
    }
    const manifests = context.snapshot.files().filter((path) => language.manifests?.test(baseName(path)));
    const notes = [
      ...(await describeSyntaxFaults(context.snapshot, manifests)),
      ...((await (await optionalCapability(language, "setupNotes"))?.(context)) ?? []),
    ];
    return {
      ...facts,
      status: "ready",
      operations: offered.map(([, name]) => name),
      ...(notes.length > 0 && { notes }),
    };
  } catch (thrown) {
    const { name, message, details } = toMortiseError(thrown);
    if (name === "E_CANCELLED") throw thrown;
    const install = typeof details.install === "string" ? details.install : undefined;
    const operations = offered.flatMap(([, operation, needs]) => (parses && needs === "syntax" ? operation : []));
    return {
      ...facts,
      status: install ? "missing" : "failed",
      operations,
      problem: message,
      ...(install && { install }),
    };
  }
}
