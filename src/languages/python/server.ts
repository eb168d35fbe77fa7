import { createRequire } from "node:module";
import path from "node:path";
import { readyWhenLogged } from "../../lsp/readiness.js";
import type { ServerSpec } from "../../lsp/server-spec.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { python } from "./language.js";

const INTERPRETER = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";

export const basedpyright: ServerSpec = {
  id: python.id,
  name: "basedpyright",
  install: "npm install basedpyright",
  extensions: python.extensions,
  manifests: python.manifests,
  // Until it has listed the sources it answers from the open files alone, and does not say so.
  readiness: () => readyWhenLogged(/^(Found \d+ source files?|No source files found)/),
  diagnostics: "pull",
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

/** The project's virtual environment, else the active one. Without either the server takes the Python on PATH. */
export function interpreterOf({ root, disk }: Snapshot): string | undefined {
  return [".venv", "venv", "env", process.env.VIRTUAL_ENV]
    .flatMap((environment) => (environment ? [path.resolve(root, environment, INTERPRETER)] : []))
    .find((interpreter) => disk.fs.existsSync(interpreter));
}
