import type { LanguageFiles } from "../api/language.js";

export const dartFiles: LanguageFiles = {
  id: "dart",
  extensions: [".dart"],
  manifests: /^(pubspec|analysis_options)\.yaml$/,
};
