import type { LanguageFiles } from "../api/language.js";

export const rustFiles: LanguageFiles = {
  id: "rust",
  extensions: [".rs"],
  manifests: /^Cargo\.toml$/,
};
