import type { LanguageFiles } from "../api/language.js";

export const javaFiles: LanguageFiles = {
  id: "java",
  extensions: [".java"],
  manifests: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
};
