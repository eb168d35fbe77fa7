import { factCapabilities } from "../facts/capabilities.js";
import type { Language } from "../language.js";
import { actionCapabilities, gapCapabilities, profileCapabilities } from "../lsp-backed/capabilities.js";
import type { ServerProfile } from "../lsp-backed/profile.js";
import { describedCapabilities, usageCapabilities } from "../syntactic/capabilities.js";
import type { UsageRules } from "../syntactic/usage/rules.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).swiftProfile;
const loadUsage = async (): Promise<UsageRules> => (await import("./usage-rules.js")).swiftUsage;

// Nothing tells whether a module that a Swift file imports is used.
const { deleteUnusedImports: _, ...usage } = usageCapabilities(loadUsage);

export const swift: Language = {
  id: "swift",
  name: "Swift",
  extensions: [".swift"],
  manifests: /^Package\.swift$/,
  capabilities: {
    ...factCapabilities(async () => (await import("./facts.js")).swiftFacts),
    ...syntaxCapabilities(async () => (await import("./outline.js")).swiftSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).swiftDescription),
    ...usage,
    ...profileCapabilities(loadProfile),
    ...gapCapabilities(loadProfile, loadUsage),
    ...actionCapabilities(loadProfile, "extract"),
    movePaths: async () => (await import("./move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./move-symbols.js")).moveSymbols,
  },
};
