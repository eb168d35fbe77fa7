import type { Framework } from "./framework.js";

/** Those of a Worker, a Durable Object and a Workflow. */
const HANDLERS = ["fetch", "scheduled", "queue", "email", "tail", "alarm", "webSocket*", "run"];

export const cloudflare: Framework = {
  name: "Cloudflare",
  docs: "https://developers.cloudflare.com/pages/functions/get-started",
  dependencies: ["wrangler", "@cloudflare/workers-types"],
  configs: ["wrangler.toml", "wrangler.json", "wrangler.jsonc"],
  commands: ["wrangler"],
  isAuxiliary: true,
  loads: [
    { role: "a Worker", named: { keys: ["main"] }, knownExports: ["default"], methods: HANDLERS },
    { role: "a Worker", files: ["**/_worker"], isUsual: true },
    { role: "a middleware", files: ["functions/**/_middleware"], exports: ["onRequest*"], wraps: true },
    {
      role: "a function",
      files: ["functions/**/*"],
      exports: ["onRequest*"],
      route: { from: "functions", by: "file" },
    },
  ],
};
