import type { Framework } from "./framework.js";

const ROUTE_MODULE = [
  "default",
  "loader",
  "clientLoader",
  "action",
  "clientAction",
  "middleware",
  "clientMiddleware",
  "unstable_*",
  "Layout",
  "ErrorBoundary",
  "CatchBoundary",
  "HydrateFallback",
  "Server*",
  "headers",
  "handle",
  "links",
  "meta",
  "shouldRevalidate",
  "config",
];
const ROUTE = { exports: ROUTE_MODULE, handsOn: ["loader", "clientLoader", "action", "clientAction"] };

export const reactRouter: Framework = {
  name: "React Router and Remix",
  docs: "https://reactrouter.com/start/framework/route-module",
  dependencies: ["@react-router/dev", "@remix-run/dev", "@remix-run/react"],
  configs: ["react-router.config", "remix.config"],
  settings: ["vite.config"],
  commands: ["react-router", "react-router-serve", "remix", "remix-serve"],
  extensions: [".md", ".mdx"],
  folders: { appDirectory: ["app"] },
  isComplete: true,
  extensibleBy: ["routes"],
  loads: [
    { role: "its root route", files: ["<appDirectory>/root"], ...ROUTE },
    { role: "its list of routes", files: ["<appDirectory>/routes"], exports: ["default"] },
    {
      role: "an entry",
      files: ["<appDirectory>/entry.{client,server,rsc,ssr}", "remix.init/index"],
      knownExports: ["default", "handleError", "handleDataRequest", "streamTimeout"],
    },
    { role: "a route module", named: { in: ["<appDirectory>/routes"] }, ...ROUTE },
    {
      role: "a route module",
      files: ["<appDirectory>/routes/{*,*/route,*/index}", "!**/*.{server,client,test,spec}"],
      ...ROUTE,
      route: { from: "<appDirectory>/routes", by: "dots" },
    },
    // Remix 1 and other conventions nest routes in folders.
    { role: "a route module", files: ["<appDirectory>/routes/**/*"], isUsual: true },
    { role: "its server", files: ["server"], isUsual: true },
  ],
  serverOnly: {
    files: ["**/*.server", "**/.server/**/*", "!<appDirectory>/entry.server"],
    entries: ["<appDirectory>/{root,entry.client}", "<appDirectory>/routes/{*,*/route,*/index}"],
    strippedExports: ["loader", "action", "middleware", "headers"],
  },
  marked: [{ role: "a module that is empty on the server", files: ["**/*.client", "**/.client/**/*"] }],
  generated: { folder: ".react-router", command: "npx react-router typegen", modules: ["./+types/*"] },
};
