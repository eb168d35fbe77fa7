import type { Language } from "../language.js";
import { actionCapabilities, serverOnlyCapabilities } from "../lsp-backed/capabilities.js";
import type { ServerProfile } from "../lsp-backed/profile.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).dartProfile;

export const dart: Language = {
  id: "dart",
  name: "Dart",
  extensions: [".dart"],
  manifests: /^(pubspec|analysis_options)\.yaml$/,
  capabilities: { ...serverOnlyCapabilities(loadProfile), ...actionCapabilities(loadProfile, "extract", "inline") },
};
