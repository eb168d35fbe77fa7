import type { CapabilityLoaders } from "../../../language.js";

export const rewriteCapabilities: CapabilityLoaders = {
  reorderParameters: async () => (await import("../reorder/parameters.js")).reorderParameters,
  sortImports: async () => (await import("../reorder/imports.js")).sortImports,
};
