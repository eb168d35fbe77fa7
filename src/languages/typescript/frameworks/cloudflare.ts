import type { Framework } from "./framework.js";

export const cloudflare: Framework = {
  name: "Cloudflare",
  docs: "https://developers.cloudflare.com/pages/functions/get-started",
  dependencies: ["wrangler", "@cloudflare/workers-types"],
  configs: ["wrangler.toml", "wrangler.json", "wrangler.jsonc"],
  commands: ["wrangler"],
  loads: [
    { role: "a Worker", named: { keys: ["main"] } },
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
