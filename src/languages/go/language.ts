import type { Language } from "../api/language.js";
import { factCapabilities } from "../shared/facts/capabilities.js";
import { patternCapabilities } from "../shared/patterns/capabilities.js";
import { gapCapabilities, profileCapabilities } from "../shared/server/capabilities.js";
import type { ServerProfile } from "../shared/server/profile.js";
import { usageCapabilities } from "../shared/syntactic/capabilities.js";
import type { UsageRules } from "../shared/syntactic/usage/rules.js";
import { syntaxCapabilities } from "../shared/tree/capabilities.js";
import { goFiles } from "./files.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).goProfile;
const loadUsage = async (): Promise<UsageRules> => (await import("./usage-rules.js")).goUsage;

export const go: Language = {
  ...goFiles,
  name: "Go",
  capabilities: {
    ...factCapabilities(async () => (await import("./facts.js")).goFacts),
    ...patternCapabilities("go"),
    ...syntaxCapabilities(async () => (await import("./outline.js")).goSyntax),
    ...usageCapabilities(loadUsage),
    ...profileCapabilities(loadProfile),
    ...gapCapabilities(loadProfile, loadUsage),
    changeSignature: async () => (await import("./signature.js")).changeGoSignature,
    rename: async () => (await import("./rename.js")).rename,
    replaceMethod: async () => (await import("./replace-method.js")).replaceGoMethod,
    extract: async () => (await import("./extract/extract.js")).extract,
    movePaths: async () => (await import("./move-paths.js")).movePaths,
    moveSymbols: async () => (await import("./move-symbols.js")).moveSymbols,
    inline: async () => (await import("./inline.js")).inline,
  },
};
