import type { DraftContext, Language } from "../languages/api/language.js";
import { languagesOf, languagesPresent, optionalCapability, sourceFilesOf } from "../languages/api/lookup.js";
import { describeRewrite, type NamedExport, type RewriteRequest } from "../languages/api/rewrite.js";
import { searchedFiles } from "../languages/shared/gaps/searched-files.js";
import { Draft } from "../plan/draft.js";
import { MortiseError } from "../workspace/errors.js";
import { matcherFor } from "../workspace/globs.js";
import { isWithin } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { listSome } from "../workspace/wording.js";
import { findAll } from "./resolve-selection.js";

const OTHER_NAMES: Record<string, string> = {
  javascript: "typescript",
  js: "typescript",
  jsx: "typescript",
  ts: "typescript",
  tsx: "typescript",
  py: "python",
  "c#": "csharp",
};

export interface Rewrite {
  kind: "pattern" | "text";
  find: string;
  replace?: string | undefined;
  names?: Record<string, string> | undefined;
  types?: Record<string, string> | undefined;
  path?: string | undefined;
  filter?: string | undefined;
  language?: string | undefined;
}

/** Replaces every match of a pattern or a text. Without `replace` the matches become warnings. */
export async function draftRewrite(context: DraftContext, rewrite: Rewrite): Promise<void> {
  const { snapshot, draft } = context;
  const folder = snapshot.resolveExisting(rewrite.path ?? ".");
  const fitsFilter = matcherFor(snapshot.root, rewrite.filter ?? "");
  const isInScope = (path: string): boolean => isWithin(path, folder) && fitsFilter(path);
  draft.isAuthored = true;
  draft.metadata.kind = rewrite.kind;
  if (rewrite.kind === "text") return replaceText(context, rewrite, folder, isInScope);

  const { find, replace } = rewrite;
  const names = new Map(Object.entries(rewrite.names ?? {}).map(([name, given]) => [name, exportNamed(name, given)]));
  const types = new Map(Object.entries(rewrite.types ?? {}).map(([name, type]) => [name.replace(/^\$+/, ""), type]));
  const requests = new Map<Language, RewriteRequest>();
  for (const language of rewrite.language === undefined
    ? languagesPresent(context)
    : [named(context, rewrite.language)]) {
    const files = language.capabilities.rewrite ? (await sourceFilesOf(context, language)).filter(isInScope) : [];
    if (files.length > 0) requests.set(language, { files, find, replace, names, types });
  }
  const [language, request] = await chooseLanguage(context, requests);
  draft.metadata.language = language.id;
  reportUnread(context, request.files, find);
  await (await optionalCapability(language, "rewrite"))?.(context, request);
}

function exportNamed(name: string, given: string): NamedExport {
  // A package's private imports start with # too.
  const [, module, exported] = /^(.+)#([^#/]+)$/.exec(given.trim()) ?? [];
  if (module && exported) return { module, exported };
  const message = `names.${name} is ${JSON.stringify(given)}. Write module#export, such as src/text.ts#pad or lodash#default.`;
  throw new MortiseError("E_INVALID_ARGUMENT", message);
}

function named({ workspace }: DraftContext, given: string): Language {
  const name = given.toLowerCase();
  const able = languagesOf(workspace).filter(({ capabilities }) => capabilities.rewrite);
  const language = able.find(({ id }) => id === (Object.hasOwn(OTHER_NAMES, name) ? OTHER_NAMES[name] : name));
  if (language) return language;
  const known = able.map(({ id }) => id).join(", ");
  throw new MortiseError(
    "E_NOT_SUPPORTED",
    `Patterns are not available for ${given}. Choose from ${known}, or use kind text.`,
  );
}

/** Of several languages, the only one in which the pattern matches. */
async function chooseLanguage(
  context: DraftContext,
  requests: ReadonlyMap<Language, RewriteRequest>,
): Promise<[Language, RewriteRequest]> {
  const largestFirst = [...requests].sort(([, a], [, b]) => b.files.length - a.files.length);
  const [largest] = largestFirst;
  if (!largest) {
    const message = "No source file in which patterns work is there. Check path and filter, or use kind text.";
    throw new MortiseError("E_NOT_SUPPORTED", message);
  }
  if (requests.size === 1) return largest;
  const parsing: [Language, RewriteRequest][] = [];
  const matching: [Language, RewriteRequest][] = [];
  for (const [language, request] of largestFirst) {
    const draft = new Draft(context.snapshot);
    try {
      await (await optionalCapability(language, "rewrite"))?.(
        { ...context, draft },
        { ...request, replace: undefined },
      );
    } catch (error) {
      if (error instanceof MortiseError && error.name !== "E_CANCELLED") continue;
      throw error;
    }
    (draft.metadata.matches === 0 ? parsing : matching).push([language, request]);
  }
  // Where none takes the pattern, the largest says why.
  if (matching.length <= 1) return matching[0] ?? parsing[0] ?? largest;
  const ids = matching.map(([{ id }]) => id);
  const message = `The pattern matches in ${listSome(ids)}. Give language, or narrow it with path or filter.`;
  throw new MortiseError("E_INVALID_ARGUMENT", message, { languages: ids });
}

/** A match in a file that cannot be read would stay without a word. */
function reportUnread({ snapshot, draft }: DraftContext, files: readonly string[], find: string): void {
  for (const path of files.filter((file) => !snapshot.tryDocument(file))) {
    const code = (snapshot.sizeOf(path) ?? 0) > snapshot.disk.maxFileBytes ? "file_too_large" : "file_unreadable";
    draft.gaps.push({ code, path, message: `This file was not searched for ${find.slice(0, 60)}.` });
  }
}

async function replaceText(
  context: DraftContext,
  { find, replace, names, types, language }: Rewrite,
  folder: string,
  isInScope: (path: string) => boolean,
): Promise<void> {
  const { snapshot, draft } = context;
  if ((names ?? types ?? language) !== undefined)
    throw new MortiseError("E_INVALID_ARGUMENT", "kind text takes no names, types or language. Narrow it with filter.");
  const { sources, others } = await searchedFiles(context);
  const editable = new Set([...sources, ...others]);
  let total = 0;
  const left: string[] = [];
  for (const path of snapshot.files().filter(isInScope)) {
    const spans = spansOf(snapshot, path, find);
    if (spans.length === 0) continue;
    if (!editable.has(path) && path !== folder) {
      left.push(path);
      continue;
    }
    total += spans.length;
    for (const span of spans) {
      if (replace !== undefined) draft.changes.replace({ path, ...span }, replace);
      else draft.warn("match", snapshot.document(path).preview(span.start, 100), { path, offset: span.start });
    }
  }
  draft.metadata.matches = total;
  draft.action = describeRewrite({ find, replace }, total);
  if (total === 0) draft.warn("no_match", "The text is in none of the files. It must match exactly, in case too.");
  for (const path of left) {
    const message = "This changelog, lock file or built file holds the text too. Give it as path to rewrite it.";
    draft.warn("not_rewritten", message, { path, offset: spansOf(snapshot, path, find)[0]?.start ?? 0 });
  }
}

/** Without overlaps: `aa` is in `aaa` once. */
function spansOf(snapshot: Snapshot, path: string, find: string): { start: number; end: number }[] {
  let done = 0;
  return findAll(snapshot.tryDocument(path)?.text ?? "", find).filter(({ start, end }) => {
    if (start < done) return false;
    done = end;
    return true;
  });
}
