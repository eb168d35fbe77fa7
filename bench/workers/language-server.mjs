// typescript-language-server, asked for references as an editor asks.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver-protocol/node";
import { BENCH } from "../harness.mjs";
import { input, measure } from "./measure.mjs";

const { root, requests } = input;
const [[, { path: relative, symbol }]] = requests;
const uri = pathToFileURL(path.join(root, relative)).href;
const text = fs.readFileSync(path.join(root, relative), "utf8");
const before = text.slice(0, new RegExp(`(?<=export (?:function|const) )${symbol}\\b`).exec(text).index).split("\n");
const position = { line: before.length - 1, character: before.at(-1).length };

const packages = path.join(BENCH, "node_modules");
const server = spawn(process.execPath, [path.join(packages, "typescript-language-server/lib/cli.mjs"), "--stdio"]);
const rpc = createMessageConnection(server.stdout, server.stdin);
rpc.onRequest(() => null);
rpc.listen();
await rpc.sendRequest("initialize", {
  processId: process.pid,
  rootUri: pathToFileURL(root).href,
  capabilities: {},
  initializationOptions: {
    disableAutomaticTypingAcquisition: true,
    // The syntax server would answer at once, from the open file alone.
    tsserver: { path: path.join(packages, "typescript/lib/tsserver.js"), useSyntaxServer: "never" },
  },
});
await rpc.sendNotification("initialized", {});
await rpc.sendNotification("textDocument/didOpen", {
  textDocument: { uri, languageId: "typescript", version: 1, text },
});
await measure(requests, async () => {
  const params = { textDocument: { uri }, position, context: { includeDeclaration: true } };
  return new Set((await rpc.sendRequest("textDocument/references", params)).map((location) => location.uri)).size;
});
await rpc.sendRequest("shutdown");
await rpc.sendNotification("exit");
