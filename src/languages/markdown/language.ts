import type { Language } from "../api/language.js";
import { markdownFiles } from "./files.js";

export const markdown: Language = {
  ...markdownFiles,
  name: "Markdown",
  capabilities: {
    movePaths: async () => (await import("./move-links.js")).moveLinks,
    async outline() {
      const { markdownOutline } = await import("./outline.js");
      return async ({ snapshot }, path) => markdownOutline(snapshot.document(path));
    },
  },
};
