import type { ServerSpec } from "../../lsp/server-spec.js";
import type { CapabilityLoaders } from "../language.js";

/** What a language gains from a server alone. */
export function serverCapabilities(loadSpec: () => Promise<ServerSpec>): CapabilityLoaders {
  return {
    languageServer: loadSpec,
    navigation: async () => new (await import("./navigator.js")).ServerNavigator(await loadSpec()),
    symbolAt: async () => (await import("./symbol-at.js")).serverSymbolAt(await loadSpec()),
  };
}
