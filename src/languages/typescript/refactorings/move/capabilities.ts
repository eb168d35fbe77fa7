import type { CapabilityLoaders } from "../../../language.js";

export const moveCapabilities: CapabilityLoaders = {
  movePaths: async () => (await import("./paths/move-paths.js")).movePaths,
  moveSymbols: async () => (await import("./symbols/move-symbols.js")).moveSymbols,
};
