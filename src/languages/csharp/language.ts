import type { Language } from "../api/language.js";
import { factCapabilities } from "../shared/facts/capabilities.js";
import { patternCapabilities } from "../shared/patterns/capabilities.js";
import {
  actionCapabilities,
  gapCapabilities,
  profileCapabilities,
  signatureCapabilities,
} from "../shared/server/capabilities.js";
import type { ServerProfile } from "../shared/server/profile.js";
import { describedCapabilities, usageCapabilities } from "../shared/syntactic/capabilities.js";
import type { UsageRules } from "../shared/syntactic/usage/rules.js";
import { syntaxCapabilities } from "../shared/tree/capabilities.js";
import { csharpFiles } from "./files.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).csharpProfile;
const loadUsage = async (): Promise<UsageRules> => (await import("./usage-rules.js")).csharpUsage;

export const csharp: Language = {
  ...csharpFiles,
  name: "C#",
  capabilities: {
    ...factCapabilities(async () => (await import("./facts.js")).csharpFacts),
    ...patternCapabilities("csharp"),
    ...syntaxCapabilities(async () => (await import("./outline.js")).csharpSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).csharpDescription),
    ...usageCapabilities(loadUsage),
    ...profileCapabilities(loadProfile),
    ...gapCapabilities(loadProfile, loadUsage),
    ...actionCapabilities(loadProfile, "extract", "inline"),
    ...signatureCapabilities(loadProfile, { write: (name, type) => `${type} ${name}`, hasDefaults: true }),
    rename: async () => (await import("./rename.js")).rename,
    movePaths: async () => (await import("./move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./move-symbols.js")).moveSymbols,
  },
};
