import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { describedCapabilities } from "../syntactic/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const rust: Language = {
  id: "rust",
  name: "Rust",
  extensions: [".rs"],
  manifests: /^Cargo\.toml$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).rustSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).rustDescription),
    ...profileCapabilities(async () => (await import("./profile.js")).rustProfile),
  },
};
