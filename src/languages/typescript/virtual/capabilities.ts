import type { Capabilities, CapabilityLoaders, Context, DraftContext, Language } from "../../api/language.js";
import { COMPONENT_EXTENSIONS } from "../components/virtual-files.js";

type Call = (context: Context | DraftContext, request: unknown) => Promise<void>;

const checks = () => import("./checks.js");
const refactorings = () => import("./refactorings.js");
const whole = () => import("./whole-components.js");
const trackedReads = () => import("./tracked-reads.js");
const queries = () => import("./queries.js");

const WRAPPERS: { [Name in keyof Capabilities]?: (inner: Capabilities[Name]) => Promise<Capabilities[Name]> } = {
  outline: async (inner) => (await queries()).outlineOnVirtualCode(inner),
  outlineWithoutLocals: async (inner) => (await queries()).outlineOnVirtualCode(inner),
  symbolAt: async (inner) => (await queries()).symbolAtOnVirtualCode(inner),
  navigation: async (inner) => (await queries()).navigatorOnVirtualCode(inner),
  importedModules: async (inner) => (await queries()).importedModulesOnVirtualCode(inner),
  facts: async (inner) => (await queries()).factsOnVirtualCode(inner),
  unusedCode: async (inner) => (await queries()).unusedCodeOnVirtualCode(inner),
  verifier: async (inner) => (await checks()).verifierOnVirtualCode(inner),
  gaps: async (inner) => (await checks()).gapFinderOnVirtualCode(inner),
  rename: async (inner) => {
    const { onVirtualCode, renamingLabels } = await refactorings();
    return renamingLabels(onVirtualCode(inner, async () => (await whole()).renamingComponents(inner)));
  },
  deleteSymbol: async (inner) =>
    (await refactorings()).onVirtualCode(inner, async () => (await whole()).deletingComponents(inner)),
  extract: async (inner) => (await refactorings()).onVirtualCode((await trackedReads()).keepingTrackedReads(inner)),
  inline: async (inner) => (await refactorings()).onVirtualCode((await trackedReads()).keepingTrackedReads(inner)),
  // Aliases are read from configs, and name no place in a component.
  aliases: async (inner) => inner,
  // Whoever lists the sources goes on to read them, and facts are read without waiting.
  outputDirectories: async (inner) => async (context) => {
    await (await import("./projection.js")).projectionOf(context);
    return inner(context);
  },
};

/**
 * Gives each capability a snapshot in which components read as TypeScript, and maps its results back. So nothing
 * below this folder knows of a framework.
 */
export function withComponents(language: Language): Language {
  const wrapped = Object.entries(language.capabilities).map(([name, load]) => {
    const wrap = WRAPPERS[name as keyof Capabilities] as ((inner: unknown) => Promise<unknown>) | undefined;
    return [name, async () => (wrap ? wrap(await load()) : translated((await load()) as Call))];
  });
  const templates = async () => (await import("./projection.js")).templatesIn;
  return {
    ...language,
    extensions: [...language.extensions, ...COMPONENT_EXTENSIONS],
    capabilities: { ...(Object.fromEntries(wrapped) as CapabilityLoaders), templates },
  };
}

/** A refactoring, or a query whose answer has no places. */
function translated(call: Call): Call {
  return async (context, request) => {
    if ("draft" in context) return (await refactorings()).onVirtualCode(call)(context, request);
    const projection = await (await import("./projection.js")).projectionOf(context);
    return call(projection ? { ...context, snapshot: projection.virtual } : context, request);
  };
}
