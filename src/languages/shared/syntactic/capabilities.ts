import type { CapabilityLoaders } from "../../api/language.js";
import type { Description } from "./description.js";
import type { UsageRules } from "./usage/rules.js";

/** Safe deletes, clean-ups and sorted imports. */
export function usageCapabilities(load: () => Promise<UsageRules>): CapabilityLoaders {
  return {
    deleteSymbol: async () => (await import("./remove/delete-symbol.js")).deleteSymbol(await load()),
    deletePaths: async () => (await import("./remove/delete-paths.js")).deletePaths(await load()),
    deleteUnusedImports: async () => (await import("./remove/clean-ups.js")).deleteUnusedImports(await load()),
    deleteDeadCode: async () => (await import("./remove/clean-ups.js")).deleteDeadCode(await load()),
    sortImports: async () => (await import("./sort-imports.js")).sortImports(await load()),
  };
}

/** The refactorings that work on any language's syntax tree, given a description of it. */
export function describedCapabilities(load: () => Promise<Description>): CapabilityLoaders {
  return {
    replaceMethod: async () => (await import("./replace-method/replace-method.js")).replaceMethod(await load()),
  };
}
