import type { Framework } from "./framework.js";

export const tanStackRouter: Framework = {
  name: "TanStack Router",
  docs: "https://tanstack.com/router/latest/docs/api/file-based-routing",
  dependencies: ["@tanstack/router-plugin", "@tanstack/router-vite-plugin", "@tanstack/router-cli"],
  configs: ["tsr.config.json"],
  settings: ["vite.config", "rsbuild.config", "rspack.config", "webpack.config"],
  commands: ["tsr"],
  folders: { routesDirectory: ["src/routes"] },
  isAuxiliary: true,
  loads: [
    {
      role: "a route",
      files: ["<routesDirectory>/**/*", "!**/-*", "!**/-*/**", "!**/*.{test,spec}"],
      exports: ["Route"],
      inPlace: ["Route"],
      // Its call of `createFileRoute` repeats its path.
      goesByName: true,
    },
  ],
};
