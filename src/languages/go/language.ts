import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { describedCapabilities } from "../syntactic/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const go: Language = {
  id: "go",
  name: "Go",
  extensions: [".go"],
  manifests: /^go\.(mod|work)$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).goSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).goDescription),
    ...profileCapabilities(async () => (await import("./profile.js")).goProfile),
  },
};
