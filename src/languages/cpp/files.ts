import type { LanguageFiles } from "../api/language.js";

export const cppFiles: LanguageFiles = {
  id: "cpp",
  extensions: [".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"],
  manifests: /^(compile_commands\.json|compile_flags\.txt|\.clangd)$/,
};
