import type { Framework } from "./framework.js";

export const netlify: Framework = {
  name: "Netlify",
  docs: "https://docs.netlify.com/functions/get-started/",
  dependencies: ["netlify-cli", "@netlify/functions", "@netlify/edge-functions"],
  configs: ["netlify.toml"],
  commands: ["netlify", "ntl"],
  folders: { directory: ["netlify/functions"], functions: [], edge_functions: ["netlify/edge-functions"] },
  loads: [
    {
      role: "a function",
      files: ["<directory>/{*,*/index}", "<functions>/{*,*/index}"],
      exports: ["default", "handler", "config"],
      inPlace: ["config"],
      route: { from: "<directory>", prefix: "/.netlify/functions", by: "file" },
    },
    // In a folder of its own, it may be named after the folder.
    {
      role: "a function",
      files: ["<directory>/*/*", "<functions>/*/*"],
      exports: ["default", "handler", "config"],
      isUsual: true,
    },
    {
      role: "an edge function",
      files: ["<edge_functions>/{*,*/index}"],
      exports: ["default", "config"],
      goesByName: true,
    },
  ],
};
