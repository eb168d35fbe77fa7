import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { loggedText, readyWhenLogged, readyWhenProgressEnds, readyWhenQuiet } from "../../src/lsp/readiness.js";
import { ServerPool } from "../../src/lsp/server-pool.js";
import { openServer } from "../../src/lsp/server-view.js";
import { Task } from "../../src/workspace/task.js";
import { scriptedCommand, scriptedSpec } from "../support/scripted-spec.js";
import { makeTree, openWorkspace, rejectionOf } from "../support/workspace.js";

/** A process that has ended but was not reaped, as in a container without init, still takes signal 0. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

const untilGone = (...pids) => vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 30_000 });

async function start(script, overrides, files) {
  const opened = openWorkspace(files);
  return { ...opened, server: await openServer(opened.context(), scriptedSpec(script, overrides)) };
}

describe("starting", () => {
  test("starts on first use, and once", async () => {
    const { workspace, context } = openWorkspace();
    expect(workspace.resource(ServerPool).statuses()).toEqual([]);
    await Promise.all([openServer(context(), scriptedSpec()), openServer(context(), scriptedSpec())]);
    expect(workspace.resource(ServerPool).statuses()).toMatchObject([{ status: "running", starts: 1 }]);
  });

  test("a missing program names the install command", async () => {
    const error = await rejectionOf(start({}, { launch: () => ({ command: ["no-such-language-server"] }) }));
    expect(error).toMatchObject({ name: "E_NO_LANGUAGE_SERVER", message: expect.stringContaining("get-it now") });
  });

  test("a program that ends at once is quoted", async () => {
    const command = [process.execPath, "-e", "require('fs').writeSync(2, 'bad flag'); process.exit(2)"];
    const error = await rejectionOf(start({}, { launch: () => ({ command }) }));
    expect(error).toMatchObject({ name: "E_LANGUAGE_SERVER", message: expect.stringContaining("bad flag") });
  });

  test("the config replaces the command and is merged into the settings", async () => {
    const servers = { scripted: { command: scriptedCommand({ answers: { who: "mine" } }), settings: { a: { c: 3 } } } };
    const { server } = await start({}, {}, { "mortise.config.json": JSON.stringify({ servers }) });
    expect(await server.request("who", {})).toBe("mine");
    expect(await server.request("settings", { section: "a" })).toEqual([{ b: 1, c: 3 }]);
    expect(await server.request("settings", { section: "a.missing" })).toEqual([null]);
  });

  test.each([
    ["a log line", () => readyWhenLogged(/^loaded$/)],
    ["the end of progress", () => readyWhenProgressEnds(/Indexing/)],
    ["quiet", () => readyWhenQuiet(1500)],
  ])("nothing is asked before %s", async (_, readiness) => {
    const { server } = await start({ loadMs: 300 }, { readiness });
    expect((await server.request("state", {})).isLoaded).toBe(true);
  });

  test("a project that failed to load is an error, not an empty answer", async () => {
    const readiness = () => ({ observe: (notice) => loggedText(notice) && { failed: loggedText(notice) } });
    const { server } = await start({ says: "no manifest" }, { readiness });
    expect(await rejectionOf(server.request("state", {}))).toMatchObject({
      name: "E_LANGUAGE_SERVER",
      message: expect.stringContaining("no manifest"),
    });
  });
});

describe("requests", () => {
  test("what the server does not offer is not sent", async () => {
    const { server } = await start({ capabilities: { hoverProvider: true } });
    expect(await server.supports("textDocument/hover")).toBe(true);
    expect((await rejectionOf(server.request("textDocument/rename", {}))).name).toBe("E_NOT_SUPPORTED");
  });

  test("a passing refusal is retried, and a real one is passed on", async () => {
    const { server } = await start();
    expect(await server.request("flaky", {})).toBe("steady");
    expect((await rejectionOf(server.request("refuse", {}))).details.reason).toBe("not a name");
  });

  test("a hang times out, and the next request gets a fresh process", async () => {
    const { server } = await start({}, { timeoutSeconds: 4 });
    const { pid } = await server.request("state", {});
    expect((await rejectionOf(server.request("hang", {}))).name).toBe("E_TIMEOUT");
    expect(isRunning(pid)).toBe(false);
    expect((await server.request("state", {})).pid).not.toBe(pid);
  });

  test("a server that never initializes times out", async () => {
    expect((await rejectionOf(start({ silent: true }, { timeoutSeconds: 0.3 }))).name).toBe("E_TIMEOUT");
  });

  test("a cancelled call tells the server, which stays up", async () => {
    const { context, server } = await start();
    const { pid } = await server.request("state", {});
    const controller = new AbortController();
    const view = await openServer({ ...context(), task: new Task({ signal: controller.signal }) }, scriptedSpec());
    const outcome = rejectionOf(view.request("hang", {}));
    setTimeout(() => controller.abort(), 500);
    expect((await outcome).name).toBe("E_CANCELLED");
    expect(await server.request("state", {})).toMatchObject({ pid, events: ["cancelled"] });
  });

  test("after a crash the request runs again, with its documents open", async () => {
    const { server } = await start({}, {}, { "a.x": "one" });
    server.keepOpen(["a.x"]);
    expect(await server.request("crash", { unlessExists: path.join(makeTree(), "crashed") })).toBe("survived");
    expect((await server.request("state", {})).open).toEqual({ "a.x": "one" });
  });

  test("a second crash is reported with what the server wrote", async () => {
    const { server } = await start();
    expect((await rejectionOf(server.request("crash", {}))).message).toMatch(/ended unexpectedly.*out of cheese/);
  });

  test("a malformed message does not hang the call", async () => {
    const { server } = await start();
    expect((await rejectionOf(server.request("garble", {}))).name).toBe("E_LANGUAGE_SERVER");
  });
});

describe("ending", () => {
  test("an idle server stops, and starts again when needed", async () => {
    const { server } = await start({}, { idleSeconds: 0.2 });
    const { pid } = await server.request("state", {});
    await untilGone(pid);
    expect((await server.request("state", {})).pid).not.toBe(pid);
  });

  test("closing the workspace ends a server that will not go, and its children", async () => {
    const { server, workspace } = await start({ stubborn: true });
    const { pid, helper } = await server.request("state", {});
    await workspace.close();
    await untilGone(pid, helper);
  });

  test.skipIf(process.platform === "win32")("a killed host leaves no process behind", async () => {
    const launch = { command: scriptedCommand({ stubborn: true }) };
    const source = `
      const { ServerProcess } = await import(${JSON.stringify(new URL("../../dist/lsp/server-process.js", import.meta.url))});
      console.log((await ServerProcess.start(${JSON.stringify(launch)}, ".")).pid);
      setInterval(() => {}, 1000);`;
    const host = spawn(process.execPath, ["--input-type=module", "-e", source]);
    const pid = Number(String(await once(host.stdout, "data")));
    expect(isRunning(pid)).toBe(true);
    host.kill("SIGKILL");
    await untilGone(pid);
  });
});
