import { createRequire } from "node:module";
import path from "node:path";
import { readyWhenLogged } from "../../../lsp/readiness.js";
import type { ServerSpec } from "../../../lsp/server-spec.js";
import { extraRootsOf, interpreterOf, unwatchedStateOf } from "./environment.js";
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
  readsOnlySources: true,
  // A fresh process takes twice as long over the same files.
  mirror: { isLive: true },
  trustsOnlyChanges: true,
  layoutOf: unwatchedStateOf,
  launch: ({ snapshot, directory }) => {
    const extraPaths = extraRootsOf(snapshot).map((root) => path.join(directory, root));
    return {
      command: [
        process.execPath,
        createRequire(import.meta.url).resolve("basedpyright/langserver.index.js"),
        "--stdio",
      ],
      env: {
        PYTHONDONTWRITEBYTECODE: "1",
        // With a config file of the project's it ignores `extraPaths`, but still asks the interpreter.
        PYTHONPATH: [...extraPaths, process.env.PYTHONPATH].filter(Boolean).join(path.delimiter),
      },
      settings: {
        python: { pythonPath: interpreterOf(snapshot) },
        basedpyright: {
          // Its own default reports every missing annotation. A project's config file overrides this.
          analysis: {
            typeCheckingMode: "standard",
            diagnosticMode: "openFilesOnly",
            autoSearchPaths: true,
            extraPaths,
            baselineMode: "discard",
          },
        },
      },
    };
  },
};
