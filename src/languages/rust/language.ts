import { factCapabilities } from "../facts/capabilities.js";
import type { Language } from "../language.js";
import { actionCapabilities, profileCapabilities } from "../lsp-backed/capabilities.js";
import type { ServerProfile } from "../lsp-backed/profile.js";
import { describedCapabilities, usageCapabilities } from "../syntactic/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).rustProfile;

export const rust: Language = {
  id: "rust",
  name: "Rust",
  extensions: [".rs"],
  manifests: /^Cargo\.toml$/,
  capabilities: {
    ...factCapabilities(async () => (await import("./facts.js")).rustFacts),
    ...syntaxCapabilities(async () => (await import("./outline.js")).rustSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).rustDescription),
    ...usageCapabilities(async () => (await import("./usage-rules.js")).rustUsage),
    ...profileCapabilities(loadProfile),
    ...actionCapabilities(loadProfile, "extract", "inline", "reorderParameters"),
    movePaths: async () => (await import("./move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./move-symbols.js")).moveSymbols,
  },
};
