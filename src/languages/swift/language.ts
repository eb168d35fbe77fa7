import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { describedCapabilities } from "../syntactic/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const swift: Language = {
  id: "swift",
  name: "Swift",
  extensions: [".swift"],
  manifests: /^Package\.swift$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).swiftSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).swiftDescription),
    ...profileCapabilities(async () => (await import("./profile.js")).swiftProfile),
  },
};
