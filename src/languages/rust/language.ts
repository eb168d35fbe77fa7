import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const rust: Language = {
  id: "rust",
  name: "Rust",
  extensions: [".rs"],
  manifests: /^Cargo\.toml$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).rustSyntax),
    ...profileCapabilities(async () => (await import("./profile.js")).rustProfile),
  },
};
