import type { CapabilityLoaders } from "../../api/language.js";
import type { SyntaxRules } from "./outline.js";

/** What a language gains from its grammar alone. */
export function syntaxCapabilities(loadRules: () => Promise<SyntaxRules>): CapabilityLoaders {
  return {
    async outline() {
      const [{ outlineOf }, rules] = await Promise.all([import("./outline.js"), loadRules()]);
      return async ({ snapshot }, path) => outlineOf(rules, snapshot.document(path));
    },
    async importedModules() {
      const [{ importsOf }, rules] = await Promise.all([import("./outline.js"), loadRules()]);
      return async ({ snapshot }, path) => importsOf(rules, snapshot.document(path));
    },
  };
}
