import type { Language } from "../api/language.js";
import { SOURCE_EXTENSIONS } from "./syntax/file-types.js";

export const typescript: Language = {
  id: "typescript",
  name: "TypeScript",
  extensions: SOURCE_EXTENSIONS,
  manifests: /^(package|[tj]sconfig(\..+)?)\.json$/,
  importsData: [".json"],
  capabilities: {
    outline: async () => (await import("./outline/outline.js")).outline,
    outlineWithoutLocals: async () => (await import("./outline/outline.js")).outlineWithoutLocals,
    symbolAt: async () => (await import("./navigation/symbol-at.js")).symbolAt,
    navigation: async () => (await import("./navigation/navigator.js")).navigator,
    importedModules: async () => (await import("./navigation/imported-modules.js")).importedModules,
    outputDirectories: async () => (await import("./projects/layouts.js")).outputDirectories,
    verifier: async () => (await import("./verification/verifier.js")).verifier,
    gaps: async () => (await import("./semantics/uses/gap-finder.js")).gapFinder,
    rename: async () => (await import("./refactorings/rename/rename.js")).rename,
    extract: async () => (await import("./refactorings/extract/extract.js")).extract,
    inline: async () => (await import("./refactorings/inline/inline.js")).inline,
    reorderParameters: async () => (await import("./refactorings/reorder/parameters.js")).reorderParameters,
    sortImports: async () => (await import("./refactorings/reorder/imports.js")).sortImports,
    transform: async () => (await import("./refactorings/transform/transform.js")).transform,
    facts: async () => (await import("./facts/reader.js")).factReader,
    unusedCode: async () => (await import("./facts/unused.js")).unusedCodeFinder,
    movePaths: async () => (await import("./refactorings/move/paths/move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./refactorings/move/symbols/move-symbols.js")).moveSymbols,
    replaceMethod: async () => (await import("./refactorings/replace-method/replace-method.js")).replaceMethod,
    deleteSymbol: async () => (await import("./refactorings/delete/delete-symbol.js")).deleteSymbol,
    deletePaths: async () => (await import("./refactorings/delete/delete-paths.js")).deletePaths,
    deleteUnusedImports: async () =>
      (await import("./refactorings/delete/delete-unused-imports.js")).deleteUnusedImports,
    deleteDeadCode: async () => (await import("./refactorings/delete/delete-dead-code.js")).deleteDeadCode,
  },
};
