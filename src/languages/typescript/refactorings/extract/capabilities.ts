import type { CapabilityLoaders } from "../../../language.js";

export const extractCapabilities: CapabilityLoaders = {};
