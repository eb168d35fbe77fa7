import type { LanguageFiles } from "../api/language.js";

export const swiftFiles: LanguageFiles = {
  id: "swift",
  extensions: [".swift"],
  manifests: /^Package\.swift$/,
};
