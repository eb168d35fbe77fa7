import type { Framework } from "./framework.js";

export const netlify: Framework = {
  name: "Netlify",
  docs: "https://docs.netlify.com/functions/get-started/",
  dependencies: ["netlify-cli", "@netlify/functions", "@netlify/edge-functions"],
  configs: ["netlify.toml", "netlify/functions/", "netlify/edge-functions/"],
  commands: ["netlify", "ntl"],
  folders: { directory: ["netlify/functions"], functions: [], edge_functions: ["netlify/edge-functions"] },
  isAuxiliary: true,
  marked: [{ role: "a background function", files: ["<directory>/*-background{,/*}"] }],
  loads: [
    {
      role: "a function",
      files: ["<directory>/{*,*/index}", "<functions>/{*,*/index}"],
      exports: ["default", "handler", "config"],
      inPlace: ["config"],
      route: { from: "<directory>", prefix: "/.netlify/functions", by: "file" },
    },
    {
      role: "a function",
      files: ["<directory>/*/*", "<functions>/*/*"],
      exports: ["default", "handler", "config"],
      inPlace: ["config"],
      isNamedAfterFolder: true,
      goesByName: true,
    },
    {
      role: "an edge function",
      files: ["<edge_functions>/{*,*/index}"],
      exports: ["default", "config"],
      goesByName: true,
    },
    {
      role: "an edge function",
      files: ["<edge_functions>/*/*"],
      exports: ["default", "config"],
      isNamedAfterFolder: true,
      goesByName: true,
    },
  ],
};
