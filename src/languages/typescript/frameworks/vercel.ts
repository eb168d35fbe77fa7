import { type Framework, HTTP_METHODS } from "./framework.js";

const CONFIG = ["config", "runtime", "maxDuration"];

export const vercel: Framework = {
  name: "Vercel",
  docs: "https://vercel.com/docs/functions/configuring-functions/advanced-configuration",
  dependencies: ["vercel", "@vercel/node"],
  configs: ["vercel.json"],
  commands: ["vercel"],
  isAuxiliary: true,
  loads: [
    {
      role: "a function",
      files: ["api/**/*", "!api/**/[_.]*", "!api/**/[_.]*/**"],
      exports: ["default", "fetch", ...HTTP_METHODS, ...CONFIG],
      inPlace: CONFIG,
      route: { from: "api", prefix: "/api", by: "file" },
    },
    { role: "its proxy", named: { keys: ["entrypoint"] } },
    { role: "its middleware", files: ["middleware"], exports: ["default", "middleware", "config"], inPlace: CONFIG },
  ],
};
