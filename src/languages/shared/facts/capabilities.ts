import type { CapabilityLoaders } from "../../api/language.js";
import type { FactRules } from "./rules.js";

/** What the reports learn from a language's grammar. */
export function factCapabilities(loadRules: () => Promise<FactRules>): CapabilityLoaders {
  return {
    facts: async () => (await import("./reader.js")).factReader(await loadRules()),
    unusedCode: async () => (await import("./unused.js")).unusedCodeFinder(await loadRules()),
  };
}
