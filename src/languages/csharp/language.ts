import type { Language } from "../language.js";
import { profileCapabilities } from "../lsp-backed/capabilities.js";
import { describedCapabilities } from "../syntactic/capabilities.js";
import { syntaxCapabilities } from "../tree-sitter/capabilities.js";

export const csharp: Language = {
  id: "csharp",
  name: "C#",
  extensions: [".cs"],
  manifests: /\.(csproj|slnx?)$/,
  capabilities: {
    ...syntaxCapabilities(async () => (await import("./outline.js")).csharpSyntax),
    ...describedCapabilities(async () => (await import("./description.js")).csharpDescription),
    ...profileCapabilities(async () => (await import("./profile.js")).csharpProfile),
  },
};
