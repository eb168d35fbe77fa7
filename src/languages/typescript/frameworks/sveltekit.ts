import { type Framework, HTTP_METHODS } from "./framework.js";

const OPTIONS = ["prerender", "ssr", "csr", "trailingSlash", "config"];
const CLOSED = { forbidsOthers: true, allows: ["_*"] };
const route = { from: "<files.routes>", by: "folder" } as const;

export const svelteKit: Framework = {
  name: "SvelteKit",
  docs: "https://svelte.dev/docs/kit/project-structure",
  dependencies: ["@sveltejs/kit"],
  configs: [],
  settings: ["svelte.config", "vite.config"],
  commands: ["svelte-kit", "svelte-check", "svelte-package"],
  extensions: [".svelte", ".svx", ".md"],
  folders: {
    "files.src": ["src"],
    "files.lib": ["<files.src>/lib"],
    "files.routes": ["<files.src>/routes"],
    "files.params": ["<files.src>/params"],
    "files.serviceWorker": ["<files.src>/service-worker"],
    "hooks.server": ["<files.src>/hooks.server"],
    "hooks.client": ["<files.src>/hooks.client"],
    "hooks.universal": ["<files.src>/hooks"],
  },
  isComplete: true,
  loads: [
    {
      role: "a page",
      files: ["<files.routes>/**/+page{,.server,@*}"],
      exports: ["default", "load", "actions", "entries", "snapshot", ...OPTIONS],
      ...CLOSED,
      handsOn: ["load"],
      route,
    },
    {
      role: "a layout",
      files: ["<files.routes>/**/+{layout,layout.server,layout@*,error}"],
      exports: ["default", "load", "snapshot", ...OPTIONS],
      ...CLOSED,
      handsOn: ["load"],
      wraps: true,
    },
    {
      role: "an endpoint",
      files: ["<files.routes>/**/+server"],
      exports: [...HTTP_METHODS, "fallback", "entries", ...OPTIONS],
      ...CLOSED,
      route,
    },
    {
      role: "its hooks",
      files: ["<hooks.server>{,/index}"],
      exports: ["handle", "handleFetch", "handleError", "handleValidationError", "init"],
    },
    { role: "its hooks", files: ["<hooks.client>{,/index}"], exports: ["handleError", "init"] },
    { role: "its hooks", files: ["<hooks.universal>"], exports: ["reroute", "transport"] },
    // A folder of this name more often holds the application's own hooks.
    { role: "its hooks", files: ["<hooks.universal>/index"], isUsual: true },
    {
      role: "its environment variables",
      files: ["<files.src>/env{,/index}"],
      isUsual: true,
    },
    { role: "a matcher", files: ["<files.params>/*", "!**/*.{test,spec}"], exports: ["match"], goesByName: true },
    { role: "an entry", files: ["<files.serviceWorker>{,/index}", "<files.src>/instrumentation.server"] },
    { role: "a template", files: ["<files.src>/{app,error}.html"], isAsset: true },
  ],
  serverOnly: {
    files: ["<files.lib>/server/**/*", "**/*.server", "**/*.server.*"],
    modules: ["$app/server", "$env/*/private", "$app/env/private"],
    entries: ["<files.routes>/**/+{page,layout,error}{,@*}", "<hooks.client>", "<hooks.universal>"],
    stubbed: ["**/*.remote"],
  },
  marked: [{ role: "a module of remote functions", files: ["**/*.remote"] }],
  aliases: { $lib: ["src/lib"], "$lib/*": ["src/lib/*"] },
  generated: {
    folder: ".svelte-kit",
    command: "npx svelte-kit sync",
    modules: ["$app/*", "$env/*", "$service-worker", "./$types", "./$types.js"],
  },
};
