import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const java: Language = {
  id: "java",
  name: "Java",
  extensions: [".java"],
  manifests: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).javaSyntax),
    ...profileCapabilities(async () => (await import("./profile.js")).javaProfile),
  },
};
