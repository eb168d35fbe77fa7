import type { LanguageFiles } from "../api/language.js";

export const markdownFiles: LanguageFiles = { id: "markdown", extensions: [".md", ".markdown"], manifests: undefined };
