import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const swift: Language = {
  id: "swift",
  name: "Swift",
  extensions: [".swift"],
  manifests: /^Package\.swift$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).swiftSyntax),
    ...profileCapabilities(async () => (await import("./profile.js")).swiftProfile),
  },
};
