import type { Language } from "../api/language.js";
import { actionCapabilities, serverOnlyCapabilities } from "../shared/server/capabilities.js";
import type { ServerProfile } from "../shared/server/profile.js";

const loadProfile = async (): Promise<ServerProfile> => (await import("./profile.js")).cppProfile;

export const cpp: Language = {
  id: "cpp",
  name: "C and C++",
  extensions: [".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"],
  manifests: /^(compile_commands\.json|compile_flags\.txt|\.clangd)$/,
  capabilities: { ...serverOnlyCapabilities(loadProfile), ...actionCapabilities(loadProfile, "extract") },
};
