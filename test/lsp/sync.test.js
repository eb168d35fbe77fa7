import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { runCodeAction } from "../../src/languages/shared/server/actions/code-action.js";
import { Rehearsal } from "../../src/languages/shared/server/actions/rehearsal.js";
import { Coordinates } from "../../src/lsp/coordinates.js";
import { openServer } from "../../src/lsp/server-view.js";
import { addProposedEdit, readWorkspaceEdit } from "../../src/lsp/workspace-edit.js";
import { ChangeSet } from "../../src/plan/change-set.js";
import { replay } from "../../src/plan/replay.js";
import { scriptedSpec } from "../support/scripted-spec.js";
import { openWorkspace, readTree, rejectionOf, writeTree } from "../support/workspace.js";

const spec = scriptedSpec();
const stateOf = async (context) => (await openServer(context, spec)).request("state", {});
const range = (line, from, to) => ({ start: { line, character: from }, end: { line, character: to } });

function layered(context, change) {
  const changes = new ChangeSet(context.snapshot);
  change(changes);
  return { ...context, snapshot: replay(context.snapshot, [changes.toWorkspaceEdit()]) };
}

describe("document sync", () => {
  test("changes on disk reach the server before the next request", async () => {
    const { root, context } = openWorkspace({ "a.x": "one", "b.x": "b", "same.x": "s" });
    const { pid } = await stateOf(context());
    writeTree(root, { "a.x": "two", "c.x": "new", "other.txt": "" });
    fs.rmSync(path.join(root, "b.x"));
    expect(await stateOf(context())).toMatchObject({
      pid,
      open: { "a.x": "two", "c.x": "new" },
      events: ["changed a.x", "created c.x", "deleted b.x"],
    });
  });

  test("a changed manifest restarts the server", async () => {
    const { root, context } = openWorkspace({ "project.toml": "1" });
    const { pid } = await stateOf(context());
    writeTree(root, { "project.toml": "2" });
    expect((await stateOf(context())).pid).not.toBe(pid);
  });

  test("views of two snapshots can be asked side by side", async () => {
    const before = openWorkspace({ "a.x": "one" }).context();
    const after = layered(before, (changes) => changes.replace({ path: "a.x", start: 0, end: 3 }, "two"));
    const states = await Promise.all([after, before, after].map(stateOf));
    expect(states.map(({ open }) => open["a.x"])).toEqual(["two", "one", "two"]);
  });

  test("a move is shown on a mirror, and the user's tree stays as it is", async () => {
    const files = { ".gitignore": "env\n", "a.x": "one", "env/lib": "linked" };
    const { root, context, workspace } = openWorkspace(files);
    const server = await openServer(
      layered(context(), (changes) => changes.move("a.x", "deep/b.x")),
      spec,
    );
    const read = (file) => server.request("read", { uri: server.uriOf(file) });
    expect([await read("a.x"), await read("deep/b.x"), await read("env/lib")]).toEqual([null, "one", "linked"]);
    expect(server.pathOf(server.uriOf("deep/b.x"))).toBe("deep/b.x");
    await workspace.close();
    expect(fs.existsSync(server.directory)).toBe(false);
    expect(readTree(root)).toEqual(files);
  });

  test("files that a server would misread are sent as text", async () => {
    const { context } = openWorkspace({
      "bom.x": "\ufeffé",
      "wide.x": Buffer.from("\ufeffé", "utf16le"),
      "latin.x": Buffer.from("é", "latin1"),
      "plain.x": "é",
    });
    expect((await stateOf(context())).open).toEqual({ "bom.x": "é", "wide.x": "é", "latin.x": "é" });
  });
});

describe("pushed diagnostics", () => {
  test.each([true, false])("follow the snapshot (versioned: %s)", async (versioned) => {
    const pushing = scriptedSpec({ publishes: true, versioned });
    const before = openWorkspace({ "a.x": "good\nbad" }).context();
    const after = layered(before, (changes) => changes.insert({ path: "a.x", offset: 0 }, "bad\n"));
    const linesIn = async (context) =>
      (await (await openServer(context, pushing)).diagnostics(["a.x"])).get("a.x").map((each) => each.range.start.line);
    expect([await linesIn(before), await linesIn(after), await linesIn(before)]).toEqual([[1], [0, 2], [1]]);
  });

  test("are kept while every source stands, and asked for again when one changes", async () => {
    const keeping = scriptedSpec({ publishes: true }, { readsOnlySources: true });
    const { root, context } = openWorkspace({ "a.x": "bad", "b.x": "one" });
    const listIn = async (state) => (await (await openServer(state, keeping)).diagnostics(["a.x"])).get("a.x");
    const first = await listIn(context());
    const edited = layered(context(), (changes) => changes.replace({ path: "b.x", start: 0, end: 3 }, "two"));
    const planned = await listIn(edited);
    expect(planned).not.toBe(first);
    expect(await listIn(context())).toBe(first);
    writeTree(root, { "b.x": "two" });
    expect(await listIn(context())).toBe(planned);
    writeTree(root, { "b.x": "three" });
    expect([first, planned].includes(await listIn(context()))).toBe(false);
  });

  test("silence is not a clean bill", async () => {
    const server = await openServer(openWorkspace({ "a.x": "bad" }).context(), scriptedSpec({}, { timeoutSeconds: 2 }));
    expect((await rejectionOf(server.diagnostics(["a.x"]))).name).toBe("E_TIMEOUT");
  });
});

test.each([
  ["utf-8", 7],
  ["utf-16", 4],
  ["utf-32", 3],
])("positions are counted in the %s that the server chose", async (positionEncoding, character) => {
  const context = openWorkspace({ "a.x": "first\r\né😀 name" }).context();
  const server = await openServer(context, scriptedSpec({ capabilities: { positionEncoding } }));
  expect(server.at({ path: "a.x", offset: 11 }).position).toEqual({ line: 1, character });
  expect(server.locate(server.uriOf("a.x"), range(1, character, character + 4))).toMatchObject({ start: 11, end: 15 });
});

describe("edits", () => {
  function resultOf(files, makeEdit) {
    const context = openWorkspace(files).context();
    const server = new Coordinates(context.snapshot, context.snapshot.root);
    const edit = makeEdit((file) => server.uriOf(file));
    const { snapshot } = layered(context, (changes) => addProposedEdit(changes, readWorkspaceEdit(server, edit)));
    return Object.fromEntries(snapshot.files().map((file) => [file, snapshot.text(file)]));
  }
  const textEdit = (uri, at, newText) => ({ textDocument: { uri, version: null }, edits: [{ range: at, newText }] });

  test("the changes map, keeping the file's line ends", () => {
    const edits = [{ range: range(0, 0, 1), newText: "x\ny" }];
    expect(resultOf({ "a b.x": "a\r\nb" }, (uri) => ({ changes: { [uri("a b.x")]: edits } }))).toEqual({
      "a b.x": "x\r\ny\r\nb",
    });
  });

  test("document changes, each on the result of those before", () => {
    const result = resultOf({ "a.x": "keep\none\nkeep\n", "gone.x": "" }, (uri) => ({
      documentChanges: [
        textEdit(uri("a.x"), range(1, 0, 3), "three"),
        { kind: "rename", oldUri: uri("a.x"), newUri: uri("b.x") },
        textEdit(uri("b.x"), range(1, 5, 5), "!"),
        { kind: "create", uri: uri("c.x") },
        textEdit(uri("c.x"), range(0, 0, 0), "new"),
        { kind: "delete", uri: uri("gone.x") },
      ],
    }));
    expect(result).toEqual({ "b.x": "keep\nthree!\nkeep\n", "c.x": "new" });
  });

  test("an edit outside the root is refused", () => {
    expect(() => resultOf({}, (uri) => ({ changes: { [uri("../a.x")]: [] } }))).toThrow(/outside the workspace/);
  });

  const AB = { a: "A", "d/b": "B" };
  const withUris = (uri, change) =>
    Object.fromEntries(Object.entries(change).map(([key, value]) => [key, /uri$/i.test(key) ? uri(value) : value]));
  const afterOperations = (...changes) =>
    resultOf(AB, (uri) => ({ documentChanges: changes.map((change) => withUris(uri, change)) }));
  const onto = (options) => ({ kind: "rename", oldUri: "a", newUri: "d/b", options });

  test.each([
    [[onto({ overwrite: true, ignoreIfExists: true })], { "d/b": "A" }],
    [[onto({ ignoreIfExists: true })], AB],
    [[{ kind: "create", uri: "a", options: { ignoreIfExists: true } }], AB],
    [[{ kind: "create", uri: "a", options: { overwrite: true } }], { ...AB, a: "" }],
    [[{ kind: "delete", uri: "none", options: { ignoreIfNotExists: true } }], AB],
    [[{ kind: "delete", uri: "d", options: { recursive: true } }], { a: "A" }],
    [
      [
        { kind: "delete", uri: "a" },
        { kind: "create", uri: "a" },
      ],
      { ...AB, a: "" },
    ],
  ])("file operations honour their options: %j", (changes, result) => {
    expect(afterOperations(...changes)).toEqual(result);
  });

  test.each([onto({}), { kind: "create", uri: "a" }, { kind: "delete", uri: "d" }])(
    "file operations lose nothing without an option: %j",
    (change) => expect(() => afterOperations(change)).toThrow(/exists|not the files/),
  );

  test.each([
    [["do"], "three!"],
    [[], "three"],
  ])("an action's command runs after its edit, where the server declares it: %j", async (commands, text) => {
    const { root, context } = openWorkspace({ "a.x": "one" });
    const change = (at, newText) => ({ changes: { [pathToFileURL(`${root}/a.x`)]: [{ range: at, newText }] } });
    const command = { title: "", command: "do", arguments: [change(range(0, 5, 5), "!")] };
    const both = scriptedSpec({
      capabilities: { codeActionProvider: true, executeCommandProvider: { commands } },
      answers: { "textDocument/codeAction": [{ title: "Both", edit: change(range(0, 0, 3), "three"), command }] },
    });
    const rehearsal = new Rehearsal(context());
    await runCodeAction(rehearsal, both, { span: { path: "a.x", start: 0, end: 3 }, title: /Both/ });
    expect(rehearsal.context.snapshot.text("a.x")).toBe(text);
  });

  test("an unknown request is answered with MethodNotFound", async () => {
    const server = await openServer(openWorkspace({ "a.x": "" }).context(), spec);
    const answers = ["custom/thing", "constructor", "workspace/diagnostic/refresh", "window/workDoneProgress/create"];
    for (const [index, method] of answers.entries())
      expect(await server.request("relay", { method })).toBe(index < 2 ? -32601 : null);
  });

  test("what a command asks to apply is captured, and declined at any other time", async () => {
    const { root, context } = openWorkspace({ "a.x": "one" });
    const server = await openServer(context(), spec);
    const edit = { changes: { [server.uriOf("a.x")]: [{ range: range(0, 0, 3), newText: "two" }] } };
    expect(await server.captureEdits({ command: "do", arguments: [edit] })).toEqual([edit]);
    expect(await server.request("ask", edit)).toEqual({ applied: false });
    expect(readTree(root)).toEqual({ "a.x": "one" });
  });
});
