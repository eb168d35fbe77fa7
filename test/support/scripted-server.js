// A language server for fault tests. Its one argument is a script, as JSON; each request names the fault to show.
import { spawn } from "node:child_process";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { createMessageConnection, ResponseError } from "vscode-languageserver-protocol/node";

const script = JSON.parse(process.argv[2]);
const rpc = createMessageConnection(process.stdin, process.stdout);
const open = new Map();
const events = [];
let isLoaded = false;
let refusals = 0;

if (script.stubborn) {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
}
const helper = script.stubborn && spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" });
const never = () => new Promise(() => {});

const requests = {
  initialize: () => (script.silent ? never() : { capabilities: script.capabilities ?? {} }),
  shutdown: () => (script.stubborn ? never() : null),
  state: () => ({ pid: process.pid, helper: helper?.pid, isLoaded, open: Object.fromEntries(open), events }),
  read: ({ uri }) => (fs.existsSync(fileURLToPath(uri)) ? fs.readFileSync(fileURLToPath(uri), "utf8") : null),
  settings: (item) => rpc.sendRequest("workspace/configuration", { items: [item] }),
  hang: (_, token) => {
    token.onCancellationRequested(() => events.push("cancelled"));
    return never();
  },
  crash: ({ unlessExists }) => {
    if (unlessExists && fs.existsSync(unlessExists)) return "survived";
    if (unlessExists) fs.writeFileSync(unlessExists, "");
    fs.writeSync(2, "out of cheese");
    process.exit(3);
  },
  garble: () => {
    process.stdout.write("Content-Length: 5\r\n\r\n{oops");
    return never();
  },
  flaky: () => (refusals++ < 2 ? new ResponseError(-32801, "modified") : "steady"),
  refuse: () => new ResponseError(-32602, "not a name"),
  relay: ({ method }) => rpc.sendRequest(method, {}).catch(({ code }) => code),
  ask: (edit) => rpc.sendRequest("workspace/applyEdit", { edit }),
  "workspace/executeCommand": ({ arguments: [edit] }) => requests.ask(edit),
};
rpc.onRequest((method, params, token) =>
  method in requests ? requests[method](params, token) : (script.answers?.[method] ?? null),
);

/** Every line that says "bad" is an error, published in a second round after an empty first one. */
function publish({ uri, version }, text) {
  open.set(uri.split("/").pop(), text);
  if (!script.publishes) return;
  const send = (diagnostics) =>
    rpc.sendNotification("textDocument/publishDiagnostics", { uri, diagnostics, ...(script.versioned && { version }) });
  const at = (line) => ({ start: { line, character: 0 }, end: { line, character: 3 } });
  const found = text.split("\n").flatMap((each, line) => (each === "bad" ? [{ range: at(line), message: "bad" }] : []));
  send([]).then(() => send(found));
}

const notifications = {
  async initialized() {
    await rpc.sendNotification("$/progress", { token: 1, value: { kind: "begin", title: "Indexing" } });
    setTimeout(async () => {
      isLoaded = true;
      await rpc.sendNotification("window/logMessage", { type: 3, message: script.says ?? "loaded" });
      await rpc.sendNotification("$/progress", { token: 1, value: { kind: "end" } });
    }, script.loadMs ?? 0);
  },
  exit: () => process.exit(0),
  "textDocument/didOpen": ({ textDocument }) => publish(textDocument, textDocument.text),
  "textDocument/didChange": ({ textDocument, contentChanges }) => publish(textDocument, contentChanges[0].text),
  "textDocument/didClose": ({ textDocument }) => open.delete(textDocument.uri.split("/").pop()),
  "workspace/didChangeWatchedFiles": ({ changes }) =>
    events.push(
      ...changes.map(({ uri, type }) => `${["", "created", "changed", "deleted"][type]} ${uri.split("/").pop()}`),
    ),
};
rpc.onNotification((method, params) => notifications[method]?.(params));
rpc.listen();
