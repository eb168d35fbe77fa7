import type { Capabilities, CapabilityLoaders } from "../../api/language.js";
import type { Refactoring, RefactoringCapabilities } from "../../api/refactorings.js";

type Queries = Omit<Capabilities, keyof RefactoringCapabilities | "languageServer">;

const checks = () => import("./checks.js");
const queries = () => import("./queries.js");

const WRAPPERS: { [Name in keyof Queries]: (inner: Queries[Name]) => Promise<Queries[Name]> } = {
  outline: async (inner) => (await queries()).outlineOnVirtualCode(inner),
  outlineWithoutLocals: async (inner) => (await queries()).outlineOnVirtualCode(inner),
  symbolAt: async (inner) => (await queries()).symbolAtOnVirtualCode(inner),
  navigation: async (inner) => (await queries()).navigatorOnVirtualCode(inner),
  importedModules: async (inner) => (await queries()).importedModulesOnVirtualCode(inner),
  facts: async (inner) => (await queries()).factsOnVirtualCode(inner),
  unusedCode: async (inner) => (await queries()).unusedCodeOnVirtualCode(inner),
  verifier: async (inner) => (await checks()).verifierOnVirtualCode(inner),
  gaps: async (inner) => (await checks()).gapFinderOnVirtualCode(inner),
  // Whoever lists the sources goes on to read them, and facts are read without waiting.
  outputDirectories: async (inner) => async (context) => {
    await (await import("./projection.js")).projectionOf(context);
    return inner(context);
  },
};

/**
 * Gives each capability a snapshot in which components read as TypeScript, and maps its results back. So nothing
 * below this folder knows of a framework. A capability that is no query is a refactoring.
 */
export function withComponents(loaders: CapabilityLoaders): CapabilityLoaders {
  const wrapped = Object.entries(loaders).map(([name, load]) => {
    const wrap = WRAPPERS[name as keyof Queries] as ((inner: unknown) => Promise<unknown>) | undefined;
    return [
      name,
      async () =>
        wrap ? wrap(await load()) : (await import("./refactorings.js")).onVirtualCode((await load()) as Refactoring<unknown>),
    ];
  });
  return Object.fromEntries(wrapped) as CapabilityLoaders;
}
