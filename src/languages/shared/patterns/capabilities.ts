import type { CapabilityLoaders } from "../../api/language.js";
import type { Grammar } from "../tree/parse.js";

/** Rewriting by pattern, for a language of which only the grammar is known. */
export function patternCapabilities(grammar: Grammar): CapabilityLoaders {
  return {
    async rewrite() {
      const [{ rewriteWith }, { TreeDialect }] = await Promise.all([
        import("./rewrite.js"),
        import("./tree-dialect.js"),
      ]);
      return (context, request) => rewriteWith(new TreeDialect(context, grammar), context, request);
    },
  };
}
