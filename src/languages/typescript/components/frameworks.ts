import type { Framework } from "./framework.js";
import { copiesOfRouteModules } from "./svelte/route-modules.js";

const NUXT_TYPINGS = ["imports", "components", "types/imports", "types/components", "types/nitro-imports"];

export const FRAMEWORKS: readonly Framework[] = [
  {
    extensions: [".vue"],
    dependencies: ["nuxt", "nuxt-nightly"],
    readsSources: true,
    generatedFiles: (ignored) =>
      ignored
        .filter((entry) => /(^|\/)\.nuxt$/.test(entry))
        .flatMap((folder) => NUXT_TYPINGS.map((file) => `${folder}/${file}.d.ts`)),
    load: async () => (await import("./vue/generator.js")).generate,
  },
  {
    extensions: [".svelte"],
    readsSources: true,
    generatedFiles: copiesOfRouteModules,
    load: async () => (await import("./svelte/generator.js")).generate,
  },
  { extensions: [".astro"], load: async () => (await import("./astro/generator.js")).generate },
  { extensions: [".mdx"], load: async () => (await import("./mdx/generator.js")).generate },
  {
    extensions: [],
    dependencies: ["@angular/core"],
    load: async () => (await import("./angular/generator.js")).generate,
  },
];
