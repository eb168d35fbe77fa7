import type { Language } from "../language.js";
import { serverOnlyCapabilities } from "../lsp-backed/capabilities.js";

export const dart: Language = {
  id: "dart",
  name: "Dart",
  extensions: [".dart"],
  manifests: /^(pubspec|analysis_options)\.yaml$/,
  capabilities: serverOnlyCapabilities(async () => (await import("./profile.js")).dartProfile),
};
