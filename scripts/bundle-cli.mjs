// Node takes about a millisecond to load each module, and a plan needs some four hundred. So the CLI, which starts
// anew for every command, is bundled together with the packages that every plan loads. The library stays as it is.
// The chunks are CommonJS, since only for that can src/cli/load-bundle.ts keep the compiled code.
import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { rolldown } from "rolldown";

const CHUNK_NAME = "bundle-[name]-[hash].cjs";

const INLINED = [
  "zod",
  "typescript",
  "commander",
  "ignore",
  "picomatch",
  "picocolors",
  "jsonc-parser",
  "fastest-levenshtein",
  "vscode-languageserver-textdocument",
  // The MCP SDK and what it imports. Unbundled, it loads a second zod before each handshake.
  "@modelcontextprotocol/server",
  "@modelcontextprotocol/node",
  "@modelcontextprotocol/core",
  "@opentelemetry/api",
  "@hono/node-server",
];

/** The compiler's client finds the native program from the place of this one module, so it is loaded from there. */
const installedCompiler = {
  name: "installed-compiler",
  load(id) {
    if (path.basename(id) !== "getExePath.js") return null;
    return `import { createRequire } from "node:module";
      const load = createRequire(import.meta.url);
      export default load(load.resolve("typescript/package.json").replace(/package.json$/, "lib/getExePath.js")).default;`;
  },
};

export async function bundleCli(root) {
  const folder = path.join(root, "dist/cli");
  const { dependencies, peerDependencies } = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
  const installed = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !INLINED.includes(name));
  const bundle = await rolldown({
    input: path.join(folder, "program.js"),
    platform: "node",
    external: (id) => isBuiltin(id) || installed.some((name) => `${id}/`.startsWith(`${name}/`)),
    resolve: { mainFields: ["module", "main"] },
    plugins: [installedCompiler],
    checks: { ineffectiveDynamicImport: false },
  });
  // Chunks lie two folders deep, as do the modules that find package.json from their own place.
  const { output } = await bundle.write({
    dir: folder,
    format: "cjs",
    dynamicImportInCjs: false,
    entryFileNames: CHUNK_NAME,
    chunkFileNames: CHUNK_NAME,
    comments: false,
  });
  await bundle.close();
  const entry = output.find(({ isEntry }) => isEntry).fileName;
  fs.writeFileSync(path.join(folder, "entry.json"), JSON.stringify(`./${entry}`));
  fs.writeFileSync(
    path.join(folder, "BUNDLED-LICENSES.txt"),
    INLINED.map((name) => licenseOf(root, name)).join("\n\n"),
  );
}

function licenseOf(root, name) {
  const folder = path.join(root, "node_modules", name);
  const file = fs.readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name}\n\n${fs.readFileSync(path.join(folder, file), "utf8")}`;
}
