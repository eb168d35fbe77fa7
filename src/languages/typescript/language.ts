import type { Language } from "../language.js";
import { SOURCE_EXTENSIONS } from "./file-types.js";
import { moveCapabilities } from "./refactorings/move/capabilities.js";
import { removeCapabilities } from "./refactorings/remove/capabilities.js";

export const typescript: Language = {
  id: "typescript",
  name: "TypeScript",
  extensions: SOURCE_EXTENSIONS,
  manifests: /^(package|[tj]sconfig(\..+)?)\.json$/,
  importsData: [".json"],
  capabilities: {
    outline: async () => (await import("./outline.js")).outline,
    outlineWithoutLocals: async () => (await import("./outline.js")).outlineWithoutLocals,
    symbolAt: async () => (await import("./symbol-at.js")).symbolAt,
    navigation: async () => (await import("./navigation/navigator.js")).navigator,
    importedModules: async () => (await import("./navigation/imported-modules.js")).importedModules,
    outputDirectories: async () => (await import("./projects/layouts.js")).outputDirectories,
    verifier: async () => (await import("./verifier.js")).verifier,
    gaps: async () => (await import("./semantics/uses/gap-finder.js")).gapFinder,
    rename: async () => (await import("./refactorings/rename/rename.js")).rename,
    extract: async () => (await import("./refactorings/extract/extract.js")).extract,
    inline: async () => (await import("./refactorings/inline/inline.js")).inline,
    reorderParameters: async () => (await import("./refactorings/reorder/parameters.js")).reorderParameters,
    sortImports: async () => (await import("./refactorings/reorder/imports.js")).sortImports,
    transform: async () => (await import("./refactorings/transform/transform.js")).transform,
    facts: async () => (await import("./facts/reader.js")).factReader,
    unusedCode: async () => (await import("./facts/unused.js")).unusedCodeFinder,
    ...moveCapabilities,
    ...removeCapabilities,
  },
};
