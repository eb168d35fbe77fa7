import type { Language } from "../api/language.js";
import { factCapabilities } from "../shared/facts/capabilities.js";
import { patternCapabilities } from "../shared/patterns/capabilities.js";
import { actionCapabilities, gapCapabilities, profileCapabilities } from "../shared/server/capabilities.js";
import type { ServerProfile } from "../shared/server/profile.js";
import { describedCapabilities, usageCapabilities } from "../shared/syntactic/capabilities.js";
import type { UsageRules } from "../shared/syntactic/usage/rules.js";
import { syntaxCapabilities } from "../shared/tree/capabilities.js";
import { swiftFiles } from "./files.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).swiftProfile;
const loadUsage = async (): Promise<UsageRules> => (await import("./usage-rules.js")).swiftUsage;

// Nothing tells whether a module that a Swift file imports is used.
const { deleteUnusedImports: _, ...usage } = usageCapabilities(loadUsage);

export const swift: Language = {
  ...swiftFiles,
  name: "Swift",
  capabilities: {
    ...factCapabilities(async () => (await import("./facts.js")).swiftFacts),
    ...patternCapabilities("swift"),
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
