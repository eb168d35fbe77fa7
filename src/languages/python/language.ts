import type { ServerSpec } from "../../lsp/server-spec.js";
import type { Language } from "../api/language.js";
import { factCapabilities } from "../shared/facts/capabilities.js";
import { describedCapabilities, usageCapabilities } from "../shared/syntactic/capabilities.js";
import { syntaxCapabilities } from "../shared/tree/capabilities.js";
import { EXTENSIONS, MANIFESTS } from "./projects/sources.js";

const loadServer = async (): Promise<ServerSpec> => (await import("./projects/server.js")).basedpyright;

export const python: Language = {
  id: "python",
  name: "Python",
  extensions: EXTENSIONS,
  manifests: MANIFESTS,
  options: ["move.keep_exported_name", "extract.all_occurrences"],
  capabilities: {
    ...factCapabilities(async () => (await import("./facts/facts.js")).pythonFacts),
    ...syntaxCapabilities(async () => (await import("./syntax/outline.js")).pythonSyntax),
    ...describedCapabilities(async () => (await import("./syntax/description.js")).pythonDescription),
    ...usageCapabilities(async () => (await import("./dead-code/usage-rules.js")).pythonUsage),
    languageServer: loadServer,
    navigation: async () => new (await import("./navigation/navigator.js")).PythonNavigator(await loadServer()),
    verifier: async () => (await import("./verification/verifier.js")).pythonVerifier,
    gaps: async () => (await import("./semantics/uses/gaps.js")).pythonGaps,
    symbolAt: async () => (await import("./navigation/symbol-at.js")).symbolAt,
    moduleNamedAt: async () => (await import("./navigation/module-at.js")).moduleNamedAt,
    rename: async () => (await import("./refactorings/rename/rename.js")).rename,
    movePaths: async () => (await import("./refactorings/move/move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./refactorings/move/move-symbols.js")).moveSymbols,
    mergeFiles: async () => (await import("./refactorings/move/merge-files.js")).mergeFiles,
    rewrite: async () => (await import("./refactorings/pattern/dialect.js")).rewrite,
    moveMethod: async () => (await import("./refactorings/move/move-method.js")).moveMethod,
    moveIntoClass: async () => (await import("./refactorings/move/move-into-class.js")).moveIntoClass,
    extract: async () => (await import("./refactorings/extract/extract.js")).extract,
    inline: async () => (await import("./refactorings/inline/inline.js")).inline,
    extractType: async () => (await import("./refactorings/extract/type.js")).extractType,
    inlineType: async () => (await import("./refactorings/inline/type.js")).inlineType,
    changeSignature: async () => (await import("./refactorings/signature/change-signature.js")).changeSignature,
  },
};
