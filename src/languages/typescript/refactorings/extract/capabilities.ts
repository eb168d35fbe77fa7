import type { CapabilityLoaders } from "../../../language.js";

export const extractCapabilities: CapabilityLoaders = {
  extract: async () => (await import("./extract.js")).extract,
};
