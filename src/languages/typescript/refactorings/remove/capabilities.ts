import type { CapabilityLoaders } from "../../../language.js";

export const removeCapabilities: CapabilityLoaders = {
  replaceMethod: async () => (await import("../replace-method/replace-method.js")).replaceMethod,
  deleteSymbol: async () => (await import("./delete-symbol.js")).deleteSymbol,
  deletePaths: async () => (await import("./delete-paths.js")).deletePaths,
  deleteUnusedImports: async () => (await import("./delete-unused-imports.js")).deleteUnusedImports,
  deleteDeadCode: async () => (await import("./delete-dead-code.js")).deleteDeadCode,
};
