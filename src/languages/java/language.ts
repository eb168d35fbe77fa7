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
import { javaFiles } from "./files.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).javaProfile;
const loadUsage = async (): Promise<UsageRules> => (await import("./usage-rules.js")).javaUsage;

export const java: Language = {
  ...javaFiles,
  name: "Java",
  capabilities: {
    ...factCapabilities(async () => (await import("./facts.js")).javaFacts),
    ...patternCapabilities("java"),
    ...syntaxCapabilities(async () => (await import("./outline.js")).javaSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).javaDescription),
    ...usageCapabilities(loadUsage),
    ...profileCapabilities(loadProfile),
    ...gapCapabilities(loadProfile, loadUsage),
    ...actionCapabilities(loadProfile, "extract"),
    ...signatureCapabilities(loadProfile, { write: (name, type) => `${type} ${name}` }),
    inline: async () => (await import("./inline.js")).inline,
    movePaths: async () => (await import("./move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./move-symbols.js")).moveSymbols,
  },
};
