import { createRequire } from "node:module";
import { readyWhenLogged } from "../../../lsp/readiness.js";
import type { ServerSpec } from "../../../lsp/server-spec.js";
import { interpreterOf, unwatchedStateOf } from "./environment.js";
import { EXTENSIONS, MANIFESTS } from "./sources.js";

export const basedpyright: ServerSpec = {
  id: "python",
  name: "basedpyright",
  install: "npm install basedpyright",
  extensions: EXTENSIONS,
  manifests: MANIFESTS,
  // Until it has listed the sources it answers from the open files alone, and does not say so.
  readiness: () => readyWhenLogged(/^(Found \d+ source files?|No source files found)/),
  diagnostics: "pull",
  // A fresh process takes twice as long over the same files.
  mirror: { isLive: true },
  trustsOnlyChanges: true,
  layoutOf: unwatchedStateOf,
  launch: ({ snapshot }) => ({
    command: [process.execPath, createRequire(import.meta.url).resolve("basedpyright/langserver.index.js"), "--stdio"],
    env: { PYTHONDONTWRITEBYTECODE: "1" },
    settings: {
      python: { pythonPath: interpreterOf(snapshot) },
      basedpyright: {
        // Its own default reports every missing annotation. A project's config file overrides this.
        analysis: {
          typeCheckingMode: "standard",
          diagnosticMode: "openFilesOnly",
          autoSearchPaths: true,
          baselineMode: "discard",
        },
      },
    },
  }),
};
