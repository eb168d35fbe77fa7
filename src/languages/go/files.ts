import type { LanguageFiles } from "../api/language.js";

export const goFiles: LanguageFiles = {
  id: "go",
  extensions: [".go"],
  manifests: /^go\.(mod|work)$/,
};
