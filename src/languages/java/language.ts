import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { describedCapabilities } from "../syntactic/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const java: Language = {
  id: "java",
  name: "Java",
  extensions: [".java"],
  manifests: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).javaSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).javaDescription),
    ...profileCapabilities(async () => (await import("./profile.js")).javaProfile),
  },
};
