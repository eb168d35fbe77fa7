import type { Language } from "../api/language.js";

export const markdown: Language = {
  id: "markdown",
  name: "Markdown",
  extensions: [".md", ".markdown"],
  manifests: undefined,
  capabilities: {
    movePaths: async () => (await import("./move-links.js")).moveLinks,
    async outline() {
      const { markdownOutline } = await import("./outline.js");
      return async ({ snapshot }, path) => markdownOutline(snapshot.document(path));
    },
  },
};
