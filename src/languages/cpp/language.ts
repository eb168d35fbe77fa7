import type { Language } from "../language.js";
import { serverOnlyCapabilities } from "../lsp-backed/capabilities.js";

export const cpp: Language = {
  id: "cpp",
  name: "C and C++",
  extensions: [".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"],
  manifests: /^(compile_commands\.json|compile_flags\.txt|\.clangd)$/,
  capabilities: serverOnlyCapabilities(async () => (await import("./profile.js")).cppProfile),
};
