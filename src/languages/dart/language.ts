import type { Language } from "../api/language.js";
import { actionCapabilities, serverOnlyCapabilities } from "../shared/server/capabilities.js";
import type { ServerProfile } from "../shared/server/profile.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).dartProfile;

export const dart: Language = {
  id: "dart",
  name: "Dart",
  extensions: [".dart"],
  manifests: /^(pubspec|analysis_options)\.yaml$/,
  capabilities: { ...serverOnlyCapabilities(loadProfile), ...actionCapabilities(loadProfile, "extract", "inline") },
};
