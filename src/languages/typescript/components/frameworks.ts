import type { Framework } from "./framework.js";

const NUXT_TYPINGS = ["imports", "components", "types/imports", "types/components", "types/nitro-imports"];

/** A file of SvelteKit that may export `load`. */
export const ROUTE_MODULE = /(?<=^|\/)\+(?:page|layout)(?:\.server)?\.[jt]s$/;

export const FRAMEWORKS: readonly Framework[] = [
  {
    extensions: [".vue"],
    dependencies: ["nuxt", "nuxt-nightly"],
    generatedFiles: (ignored) =>
      ignored
        .filter((entry) => /(^|\/)\.nuxt$/.test(entry))
        .flatMap((folder) => NUXT_TYPINGS.map((file) => `${folder}/${file}.d.ts`)),
    load: async () => (await import("./vue/generator.js")).generate,
  },
  {
    extensions: [".svelte"],
    readsSources: true,
    generatedFiles: (ignored, files) =>
      ignored
        .filter((entry) => /(^|\/)\.svelte-kit$/.test(entry))
        .flatMap((folder) => {
          const root = folder.slice(0, -".svelte-kit".length);
          const routes = files.filter((file) => file.startsWith(root) && ROUTE_MODULE.test(file));
          return routes.map((file) => `${folder}/types/${file.slice(root.length).replace(ROUTE_MODULE, "proxy$&")}`);
        }),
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
