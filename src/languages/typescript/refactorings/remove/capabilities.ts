import type { CapabilityLoaders } from "../../../language.js";

export const removeCapabilities: CapabilityLoaders = {
  replaceMethod: async () => (await import("../replace-method/replace-method.js")).replaceMethod,
};
