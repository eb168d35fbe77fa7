import fs from "node:fs";
import path from "node:path";
import { findPrograms, outputOf } from "../../lsp/programs.js";
import type { Notice, Verdict } from "../../lsp/readiness.js";
import type { ServerSpec } from "../../lsp/server-spec.js";
import { cargoWorkspacesOf } from "./crates.js";
import { rustFiles } from "./files.js";

/** Neither cargo nor rustup downloads anything. */
export const OFFLINE = { CARGO_NET_OFFLINE: "true", RUSTUP_AUTO_INSTALL: "0" };
const DEBIAN_LIBRARY = "/usr/lib/rustlib/src/rust/library";

export const rustAnalyzer: ServerSpec = {
  ...rustFiles,
  name: "rust-analyzer",
  install: "rustup component add rust-analyzer rust-src",
  readiness: () => ({ observe }),
  restartsOnNewFiles: true,
  mirror: { outputs: /^target$/ },
  clientCapabilities: { experimental: { serverStatusNotification: true } },
  async launch({ snapshot, directory, scratch }) {
    const [program, library] = await Promise.all([findServer(directory), findLibrary(directory)]);
    const options = {
      linkedProjects: cargoWorkspacesOf(snapshot).map((manifest) => path.join(directory, manifest)),
      checkOnSave: false,
      cachePriming: { enable: false },
      cargo: { targetDir: path.join(scratch, "target") },
      diagnostics: { experimental: { enable: true } },
    };
    return {
      command: [program],
      env: { ...OFFLINE, ...(library && { RUST_SRC_PATH: withoutWorkspace(library, scratch) }) },
      initializationOptions: options,
      settings: { "rust-analyzer": options },
    };
  },
};

/** With a mere warning it may lack the standard library or the dependencies, and then skips uses without a word. */
function observe({ method, params }: Notice): Verdict | undefined {
  if (method !== "experimental/serverStatus") return undefined;
  const { quiescent, health, message } = params as { quiescent: boolean; health: string; message?: string };
  if (!quiescent) return "busy";
  return health === "ok" ? "ready" : { failed: (message ?? health).replace(/\s+/g, " ").trim().slice(0, 600) };
}

/** The first on PATH may be a rustup proxy for a component that is not installed. */
async function findServer(directory: string): Promise<string> {
  for (const program of findPrograms(["rust-analyzer", "rust-web-analyzer"])) {
    if (await outputOf({ command: [program, "--version"], env: OFFLINE }, directory)) return program;
  }
  return "rust-analyzer";
}

async function findLibrary(directory: string): Promise<string | undefined> {
  const sysroot = await outputOf({ command: ["rustc", "--print", "sysroot"], env: OFFLINE }, directory);
  return [
    process.env.RUST_SRC_PATH,
    sysroot && path.join(sysroot, "lib/rustlib/src/rust/library"),
    DEBIAN_LIBRARY,
  ].find((folder) => folder && fs.existsSync(path.join(folder, "core")));
}

/** Given the library's own Cargo.toml, the server has cargo fetch its dependencies, which fails offline. */
function withoutWorkspace(library: string, scratch: string): string {
  const folder = path.join(scratch, "library");
  fs.mkdirSync(folder, { recursive: true });
  for (const entry of fs.readdirSync(library).filter((name) => !name.startsWith("Cargo."))) {
    fs.symlinkSync(path.join(library, entry), path.join(folder, entry), "junction");
  }
  return folder;
}
