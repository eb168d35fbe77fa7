import type { Language } from "../api/language.js";
import { actionCapabilities, serverOnlyCapabilities } from "../shared/server/capabilities.js";
import type { ServerProfile } from "../shared/server/profile.js";
import { cppFiles } from "./files.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).cppProfile;

export const cpp: Language = {
  ...cppFiles,
  name: "C and C++",
  capabilities: { ...serverOnlyCapabilities(loadProfile), ...actionCapabilities(loadProfile, "extract") },
};
