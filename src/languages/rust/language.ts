import { factCapabilities } from "../facts/capabilities.js";
import type { Language } from "../language.js";
import { gapCapabilities, profileCapabilities } from "../lsp-backed/capabilities.js";
import type { ServerProfile } from "../lsp-backed/profile.js";
import { describedCapabilities, usageCapabilities } from "../syntactic/capabilities.js";
import type { UsageRules } from "../syntactic/usage/rules.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).rustProfile;
const loadUsage = async (): Promise<UsageRules> => (await import("./usage-rules.js")).rustUsage;

export const rust: Language = {
  id: "rust",
  name: "Rust",
  extensions: [".rs"],
  manifests: /^Cargo\.toml$/,
  capabilities: {
    ...factCapabilities(async () => (await import("./facts.js")).rustFacts),
    ...syntaxCapabilities(async () => (await import("./outline.js")).rustSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).rustDescription),
    ...usageCapabilities(loadUsage),
    ...profileCapabilities(loadProfile),
    ...gapCapabilities(loadProfile, loadUsage),
    extract: async () => (await import("./extract.js")).extract,
    inline: async () => (await import("./doc-tests.js")).mindingDocTests((await import("./inline.js")).inline),
    async reorderParameters() {
      const { serverReorder } = await import("../lsp-backed/actions/reorder.js");
      return (await import("./doc-tests.js")).mindingDocTests(serverReorder(await loadProfile()));
    },
    async deleteSymbol() {
      const { deleteSymbol } = await import("../syntactic/remove/delete-symbol.js");
      return (await import("./doc-tests.js")).mindingDocTests(deleteSymbol(await loadUsage()));
    },
    movePaths: async () => (await import("./move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./move-symbols.js")).moveSymbols,
  },
};
