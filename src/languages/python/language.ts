import { factCapabilities } from "../facts/capabilities.js";
import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { describedCapabilities, usageCapabilities } from "../syntactic/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const python: Language = {
  id: "python",
  name: "Python",
  extensions: [".py", ".pyi"],
  manifests: /^(pyproject\.toml|pyrightconfig\.json|setup\.cfg)$/,
  capabilities: {
    ...factCapabilities(async () => (await import("./facts.js")).pythonFacts),
    ...syntaxCapabilities(async () => (await import("./outline.js")).pythonSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).pythonDescription),
    ...usageCapabilities(async () => (await import("./usage-rules.js")).pythonUsage),
    ...profileCapabilities(async () => (await import("./profile.js")).pythonProfile),
    gaps: async () => (await import("./semantics/uses/gaps.js")).pythonGaps,
    symbolAt: async () => (await import("./symbol-at.js")).symbolAt,
    rename: async () => (await import("./refactorings/rename/rename.js")).rename,
    movePaths: async () => (await import("./refactorings/move/move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./refactorings/move/move-symbols.js")).moveSymbols,
    extract: async () => (await import("./refactorings/extract/extract.js")).extract,
    inline: async () => (await import("./refactorings/inline/inline.js")).inline,
    reorderParameters: async () => (await import("./refactorings/reorder/parameters.js")).reorderParameters,
  },
};
