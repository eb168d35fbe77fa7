import type { CapabilityLoaders } from "../language.js";
import type { Description } from "./description.js";

/** The refactorings that work on any language's syntax tree, given a description of it. */
export function describedCapabilities(load: () => Promise<Description>): CapabilityLoaders {
  return {
    replaceMethod: async () => (await import("./replace-method/replace-method.js")).replaceMethod(await load()),
  };
}
