import { type Framework, HTTP_METHODS } from "./framework.js";

export const astro: Framework = {
  name: "Astro",
  docs: "https://docs.astro.build/en/basics/project-structure/",
  dependencies: ["astro"],
  configs: ["astro.config"],
  commands: ["astro"],
  extensions: [".astro", ".md", ".markdown", ".mdx", ".html"],
  folders: { srcDir: ["src"] },
  isComplete: true,
  loads: [
    {
      role: "a page or endpoint",
      files: ["<srcDir>/pages/**/*", "!<srcDir>/pages/**/_*", "!<srcDir>/pages/**/_*/**"],
      exports: ["default", ...HTTP_METHODS, "ALL", "getStaticPaths", "prerender", "partial"],
      inPlace: ["prerender"],
      route: { from: "<srcDir>/pages", by: "file" },
    },
    { role: "its middleware", files: ["<srcDir>/middleware{,/index}"], exports: ["onRequest"] },
    { role: "its actions", files: ["<srcDir>/actions{,/index}"], exports: ["server"] },
    {
      role: "its collections",
      files: ["<srcDir>/{content.config,content/config,live.config}"],
      exports: ["collections"],
    },
    { role: "its database", files: ["db/{config,seed}"], exports: ["default"] },
  ],
  generated: { folder: ".astro", command: "npx astro sync", modules: ["astro:*"] },
};
