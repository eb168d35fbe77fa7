// An applied rename through MCP, from the start of the server, beside cclsp. A quick answer may be a partial one.
import fs from "node:fs";
import path from "node:path";
import { BENCH, CLI, corpus, row, scratchFolder } from "./harness.mjs";
import { connect } from "./support/mcp-client.mjs";

const FILE = "src/internal/util/lift.ts";
const NAMES = ["operate", "operateOnce", "operateTwice"];
const installed = (file) => path.join(BENCH, "node_modules", file);

function startCclsp(root) {
  const config = path.join(scratchFolder(), "cclsp.json");
  const server = {
    extensions: ["ts"],
    command: [process.execPath, installed("typescript-language-server/lib/cli.mjs"), "--stdio"],
    rootDir: root,
    initializationOptions: {
      disableAutomaticTypingAcquisition: true,
      tsserver: { path: installed("typescript/lib/tsserver.js") },
    },
  };
  fs.writeFileSync(config, JSON.stringify({ servers: [server] }));
  return connect([installed("cclsp/dist/index.js")], root, { CCLSP_CONFIG_PATH: config });
}

function filesWith(root, word) {
  const names = fs.readdirSync(path.join(root, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  return names.filter((name) => new RegExp(`\\b${word}\\b`).test(fs.readFileSync(path.join(root, "src", name), "utf8")))
    .length;
}

/** The time of the first rename and of a second, each with the number of files that it reached. */
async function renameTwice(start, request) {
  const root = scratchFolder();
  fs.cpSync(corpus("rxjs"), root, { recursive: true });
  let since = performance.now();
  const server = await start(root);
  const results = [];
  for (const [index, name] of NAMES.slice(1).entries()) {
    await server.call(...request(path.join(root, FILE), NAMES[index], name));
    results.push({ ms: performance.now() - since, files: filesWith(root, name) });
    since = performance.now();
  }
  await server.close();
  return results;
}

export default async function benchCclsp() {
  const ours = await renameTwice(
    (root) => connect([CLI, "mcp", "--root", root], root),
    (file, symbol, newName) => ["symbol_rename", { path: file, symbol, newName }],
  );
  const theirs = await renameTwice(startCclsp, (file_path, symbol_name, new_name) => [
    "rename_symbol",
    { file_path, symbol_name, new_name },
  ]);
  for (const [index, label] of ["first", "second"].entries()) {
    const note = `of 70 files, ${ours[index].files} and ${theirs[index].files} were renamed`;
    row({
      measure: `applied rename in rxjs over MCP, ${label}`,
      ours: ours[index].ms,
      theirs: theirs[index].ms,
      peer: "cclsp 0.7",
      note,
    });
  }
}
