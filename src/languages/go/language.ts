import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const go: Language = {
  id: "go",
  name: "Go",
  extensions: [".go"],
  manifests: /^go\.(mod|work)$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).goSyntax),
    ...profileCapabilities(async () => (await import("./profile.js")).goProfile),
  },
};
