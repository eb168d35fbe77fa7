import type { LanguageFiles } from "../api/language.js";

export const csharpFiles: LanguageFiles = {
  id: "csharp",
  extensions: [".cs"],
  manifests: /\.(csproj|slnx?)$/,
};
