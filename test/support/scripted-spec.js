import { fileURLToPath } from "node:url";

const SERVER = fileURLToPath(new URL("scripted-server.js", import.meta.url));

export function scriptedCommand(script = {}) {
  return [process.execPath, SERVER, JSON.stringify(script)];
}

/** A server for `.x` files that follows `script`; see scripted-server.js. */
export function scriptedSpec(script = {}, overrides = {}) {
  return {
    id: "scripted",
    name: "Scripted",
    install: "get-it now",
    extensions: [".x"],
    manifests: /^project\.toml$/,
    launch: () => ({ command: scriptedCommand(script), settings: { a: { b: 1, c: 2 } } }),
    ...overrides,
  };
}
