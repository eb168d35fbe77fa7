import type { CapabilityLoaders } from "../../../language.js";

export const removeCapabilities: CapabilityLoaders = {};
