import type { Language } from "../api/language.js";
import { factCapabilities } from "../shared/facts/capabilities.js";
import { patternCapabilities } from "../shared/patterns/capabilities.js";
import { gapCapabilities, profileCapabilities } from "../shared/server/capabilities.js";
import type { ServerProfile } from "../shared/server/profile.js";
import { describedCapabilities, usageCapabilities } from "../shared/syntactic/capabilities.js";
import type { UsageRules } from "../shared/syntactic/usage/rules.js";
import { syntaxCapabilities } from "../shared/tree/capabilities.js";
import { rustFiles } from "./files.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).rustProfile;
const loadUsage = async (): Promise<UsageRules> => (await import("./usage-rules.js")).rustUsage;

export const rust: Language = {
  ...rustFiles,
  name: "Rust",
  capabilities: {
    ...factCapabilities(async () => (await import("./facts.js")).rustFacts),
    ...patternCapabilities("rust"),
    ...syntaxCapabilities(async () => (await import("./outline.js")).rustSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).rustDescription),
    ...usageCapabilities(loadUsage),
    ...profileCapabilities(loadProfile),
    ...gapCapabilities(loadProfile, loadUsage),
    extract: async () => (await import("./extract.js")).extract,
    inline: async () => (await import("./doc-tests.js")).mindingDocTests((await import("./inline.js")).inline),
    async changeSignature() {
      const { serverSignature } = await import("../shared/server/actions/signature.js");
      const change = serverSignature(await loadProfile(), { write: (name, type) => `${name}: ${type}` });
      return (await import("./doc-tests.js")).mindingDocTests(change);
    },
    async deleteSymbol() {
      const { deleteSymbol } = await import("../shared/syntactic/remove/delete-symbol.js");
      return (await import("./doc-tests.js")).mindingDocTests(deleteSymbol(await loadUsage()));
    },
    movePaths: async () => (await import("./move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./move-symbols.js")).moveSymbols,
  },
};
