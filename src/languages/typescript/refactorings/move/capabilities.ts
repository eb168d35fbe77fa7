import type { CapabilityLoaders } from "../../../language.js";

export const moveCapabilities: CapabilityLoaders = {};
