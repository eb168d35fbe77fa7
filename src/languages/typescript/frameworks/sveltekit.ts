import { type Framework, HTTP_METHODS } from "./framework.js";

const OPTIONS = ["prerender", "ssr", "csr", "trailingSlash", "config"];
const CLOSED = { forbidsOthers: true, allows: ["_*"] };
const route = { from: "<routes>", by: "folder" } as const;

export const svelteKit: Framework = {
  name: "SvelteKit",
  docs: "https://svelte.dev/docs/kit/project-structure",
  dependencies: ["@sveltejs/kit"],
  configs: [],
  settings: ["svelte.config", "vite.config"],
  commands: ["svelte-kit", "svelte-check", "svelte-package"],
  extensions: [".svelte", ".svx", ".md"],
  folders: { routes: ["src/routes"], params: ["src/params"] },
  isComplete: true,
  loads: [
    {
      role: "a page",
      files: ["<routes>/**/+page{,.server,@*}"],
      exports: ["default", "load", "actions", "entries", "snapshot", ...OPTIONS],
      ...CLOSED,
      handsOn: ["load"],
      route,
    },
    {
      role: "a layout",
      files: ["<routes>/**/+{layout,layout.server,layout@*,error}"],
      exports: ["default", "load", "snapshot", ...OPTIONS],
      ...CLOSED,
      handsOn: ["load"],
      wraps: true,
    },
    {
      role: "an endpoint",
      files: ["<routes>/**/+server"],
      exports: [...HTTP_METHODS, "fallback", "entries", ...OPTIONS],
      ...CLOSED,
      route,
    },
    {
      role: "its hooks",
      files: ["src/hooks{,.server,.client}", "src/hooks.{server,client}/index"],
      exports: ["handle", "handleFetch", "handleError", "handleValidationError", "init", "reroute", "transport"],
    },
    { role: "a matcher", files: ["<params>/*", "!**/*.{test,spec}"], exports: ["match"], goesByName: true },
    { role: "an entry", files: ["src/service-worker{,/index}", "src/instrumentation.server"] },
  ],
  aliases: { $lib: ["src/lib"], "$lib/*": ["src/lib/*"] },
  generated: {
    folder: ".svelte-kit",
    command: "npx svelte-kit sync",
    modules: ["$app/*", "$env/*", "$service-worker", "./$types", "./$types.js"],
  },
};
