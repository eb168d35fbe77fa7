import type { Language } from "../api/language.js";
import { actionCapabilities, serverOnlyCapabilities } from "../shared/server/capabilities.js";
import type { ServerProfile } from "../shared/server/profile.js";
import { dartFiles } from "./files.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).dartProfile;

export const dart: Language = {
  ...dartFiles,
  name: "Dart",
  capabilities: { ...serverOnlyCapabilities(loadProfile), ...actionCapabilities(loadProfile, "extract", "inline") },
};
