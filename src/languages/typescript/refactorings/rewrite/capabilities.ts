import type { CapabilityLoaders } from "../../../language.js";

export const rewriteCapabilities: CapabilityLoaders = {
  inline: async () => (await import("../inline/inline.js")).inline,
  reorderParameters: async () => (await import("../reorder/parameters.js")).reorderParameters,
  sortImports: async () => (await import("../reorder/imports.js")).sortImports,
  transform: async () => (await import("../transform/transform.js")).transform,
};
