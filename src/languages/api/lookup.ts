import { MortiseError } from "../../workspace/errors.js";
import { withinAny } from "../../workspace/mentions.js";
import { baseName, extensionOf } from "../../workspace/paths.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Capabilities, Context, Language } from "./language.js";
import type { RefactoringOption } from "./refactorings.js";

/** The registry fills this in, so that a language can ask about others without importing them. */
export class LanguageTable {
  load: (() => readonly Language[]) | undefined;
  all: readonly Language[] | undefined;
}

/** Every language that this workspace can use. */
export function languagesOf(workspace: Workspace): readonly Language[] {
  const table = workspace.resource(LanguageTable);
  if (!table.load) throw new Error("The workspace has no languages. Open it with createWorkspace.");
  table.all ??= table.load();
  return table.all;
}

export function languageOf(workspace: Workspace, path: string): Language | undefined {
  const extension = extensionOf(path);
  return languagesOf(workspace).find(({ extensions }) => extensions.includes(extension));
}

/** For a template that is read as part of a source, as Angular's are, it is the language of that source. */
export async function languageAt(context: Context, path: string): Promise<Language | undefined> {
  const own = languageOf(context.workspace, path);
  for (const language of own ? [] : languagesPresent(context)) {
    const templates = await (await optionalCapability(language, "templates"))?.(context);
    if (templates?.includes(path)) return language;
  }
  return own;
}

/** Whether a file is one of the language's sources or manifests. */
export function belongsTo({ extensions, manifests }: Language, path: string): boolean {
  return extensions.includes(extensionOf(path)) || (manifests?.test(baseName(path)) ?? false);
}

/** The languages that have a source file in the workspace. */
export function languagesPresent({ workspace, snapshot }: Context): Language[] {
  const present = new Set(snapshot.files().map(extensionOf));
  return languagesOf(workspace).filter(({ extensions }) => extensions.some((extension) => present.has(extension)));
}

/** A language's source files, without its build output. */
export async function sourceFilesOf(context: Context, language: Language): Promise<string[]> {
  const files = context.snapshot.files().filter((file) => language.extensions.includes(extensionOf(file)));
  if (files.length === 0) return files;
  const isOutput = withinAny((await (await language.capabilities.outputDirectories?.())?.(context)) ?? []);
  return files.filter((file) => !isOutput(file));
}

/** A test for the build output of any language. */
export async function buildOutputMatcher(context: Context): Promise<(path: string) => boolean> {
  const outputs: string[] = [];
  for (const language of languagesPresent(context))
    outputs.push(...((await (await optionalCapability(language, "outputDirectories"))?.(context)) ?? []));
  return withinAny(outputs);
}

export async function optionalCapability<Name extends keyof Capabilities>(
  language: Language | undefined,
  name: Name,
): Promise<Capabilities[Name] | undefined> {
  return (await language?.capabilities[name]?.()) as Capabilities[Name] | undefined;
}

/** What the language of `path` does for `name`, or `E_NOT_SUPPORTED`. */
export async function capabilityFor<Name extends keyof Capabilities>(
  workspace: Workspace,
  path: string,
  name: Name,
): Promise<Capabilities[Name]> {
  const language = languageOf(workspace, path);
  const capability = await optionalCapability(language, name);
  if (capability) return capability;
  const operation = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  throw notSupported(workspace, path, operation, ({ capabilities }) => capabilities[name] !== undefined);
}

/** As `capabilityFor`, where `path` may be a template. */
export async function capabilityAt<Name extends keyof Capabilities>(
  context: Context,
  path: string,
  name: Name,
): Promise<Capabilities[Name]> {
  const capability = await optionalCapability(await languageAt(context, path), name);
  return capability ?? capabilityFor(context.workspace, path, name);
}

/** Throws `E_NOT_SUPPORTED` where the language of `path` would ignore an argument. */
export function assertOption(workspace: Workspace, path: string, option: RefactoringOption): void {
  const hasOption = ({ options }: Language): boolean => options?.includes(option) ?? false;
  const language = languageOf(workspace, path);
  if (!language || !hasOption(language)) throw notSupported(workspace, path, option.replace(".", " with "), hasOption);
}

function notSupported(
  workspace: Workspace,
  path: string,
  operation: string,
  supports: (language: Language) => boolean,
): MortiseError {
  const language = languageOf(workspace, path);
  const supported = languagesOf(workspace).filter(supports);
  const elsewhere = supported.length > 0 ? ` It works for ${supported.map((each) => each.name).join(", ")}.` : "";
  return new MortiseError(
    "E_NOT_SUPPORTED",
    `"${operation}" is not available for ${language?.name ?? `files like ${path}`}.${elsewhere}`,
    { path, language: language?.id, operation },
  );
}
