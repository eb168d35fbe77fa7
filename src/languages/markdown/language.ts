import type { Language } from "../language.js";

export const markdown: Language = {
  id: "markdown",
  name: "Markdown",
  extensions: [".md", ".markdown"],
  manifests: undefined,
  capabilities: {
    async outline() {
      const { markdownOutline } = await import("./outline.js");
      return async ({ snapshot }, path) => markdownOutline(snapshot.document(path));
    },
  },
};
