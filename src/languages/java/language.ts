import type { Language } from "../language.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const java: Language = {
  id: "java",
  name: "Java",
  extensions: [".java"],
  manifests: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).javaSyntax),
  },
};
