import type { CapabilityLoaders } from "../../../language.js";

export const rewriteCapabilities: CapabilityLoaders = {};
