import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LongCalls } from "../../src/mcp/long-calls.js";
import { reply } from "../../src/mcp/reply.js";
import { MortiseError } from "../../src/workspace/errors.js";
import { connect } from "../support/mcp.js";
import { startServer } from "../support/server.js";
import { makeTree } from "../support/workspace.js";

describe("work that outlives its call", () => {
  const [APPLY, UNDO] = ["apply", "undo"].map((name) => ({ name, effect: "write" }));
  const QUERY = { name: "query", effect: "read" };

  /** `runs` gains an entry for each piece of work that starts, with which the test ends it. */
  function harness() {
    const calls = new LongCalls();
    const runs = [];
    const run = ({ signal }) =>
      new Promise((resolve, fail) => runs.push({ signal, fail, end: (result) => resolve(reply(result)) }));
    const ask = async (tool, seconds, { args = {}, workspace = "a", signal } = {}) =>
      (await calls.answer(tool, { args, extra: {} }, { workspace, run }, seconds, { signal })).structuredContent;
    return { runs, ask };
  }

  test("is joined by the same call alone, and collected once", async () => {
    const { runs, ask } = harness();
    const request = new AbortController();
    expect(await ask(APPLY, 0, request)).toMatchObject({ status: "running", tool: "apply" });
    // Over HTTP a request's signal fires when it has been answered.
    request.abort();
    await ask(APPLY, 0);
    expect(runs.map(({ signal }) => signal.aborted)).toEqual([false]);
    await ask(APPLY, 0, { args: { plan_id: "other" } });
    await ask(APPLY, 0, { workspace: "b" });
    expect(runs).toHaveLength(3);

    const waiting = ask(APPLY, undefined);
    runs[0].end({ success: true });
    expect(await waiting).toEqual({ success: true });
    expect((await ask(APPLY, 0)).status).toBe("running");
    expect(runs).toHaveLength(4);
  });

  test("is not taken for the answer to the same call after a later write, which tells how it ended", async () => {
    const { runs, ask } = harness();
    for (const tool of [APPLY, QUERY, UNDO]) await ask(tool, 0);
    runs[0].fail(new MortiseError("E_VALIDATION_FAILED", "The tests failed."));
    for (const run of runs.slice(1)) run.end({});
    expect((await ask(UNDO, 60)).notices).toContain("An earlier apply call failed: The tests failed.");
    for (const tool of [APPLY, QUERY]) expect((await ask(tool, 0)).status).toBe("running");
  });

  test("tells its age, and an old query is run again", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const { runs, ask } = harness();
    for (const tool of [APPLY, QUERY, UNDO]) await ask(tool, 0);
    for (const run of runs.slice(0, 2)) run.end({});
    await ask(UNDO, 0);
    vi.setSystemTime(Date.now() + 600_000);
    expect((await ask(QUERY, 0)).status).toBe("running");
    expect((await ask(APPLY, 0)).notices).toEqual([expect.stringContaining("ended 600 s ago")]);
  });
});

/** Its validation counts its runs, and waits for a file. */
const gatedBy = (folder) => ({
  validations: {
    test: { command: `cd "${folder}"; echo >> runs; until [ -e open ]; do sleep 0.1; done`, timeout_seconds: 600 },
  },
});

async function overStdio(root, _, options) {
  return { ...(await connect(root, ["--compact"], options)), where: {} };
}

async function overHttp(_, directory, options) {
  const ann = await (await startServer(directory)).as("ann", options);
  await ann.call("register_workspace", { id: "app", path: "app" });
  return { ...ann, where: { workspace_id: "app" } };
}

test.skipIf(process.platform === "win32").each([
  ["1.x", "stdio", overStdio, {}],
  ["2.x", "stdio", overStdio, { modern: true }],
  ["1.x", "HTTP", overHttp, {}],
  ["2.x", "HTTP", overHttp, { modern: true }],
])("a %s client on %s cancels a long apply, and collects another", async (_sdk, _transport, open, options) => {
  const gate = makeTree({ runs: "" });
  const config = JSON.stringify(gatedBy(gate));
  const files = { "mortise.config.json": config, "ann/app/mortise.config.json": config, "ann/app/a.txt": "old\n" };
  const directory = makeTree(files);
  const root = path.join(directory, "ann/app");
  const { client, call, where } = await open(root, directory, options);
  if (options.modern) expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  const text = () => fs.readFileSync(path.join(root, "a.txt"), "utf8");
  const runs = () => fs.readFileSync(path.join(gate, "runs"), "utf8").length;
  const { plan_id } = await call("rewrite_plan", {
    ...where,
    kind: "text",
    path: "a.txt",
    find: "old",
    replace: "new",
  });
  const args = { ...where, plan_id, validation: { name: "test" } };
  const apply = (more, request) => call("workspace_apply_edit", { ...args, ...more }, request);

  expect(await apply({ wait_seconds: 0 })).toMatchObject({
    status: "running",
    next: expect.stringContaining("Repeat"),
  });
  await vi.waitUntil(() => runs() === 1, 60_000);
  expect(text()).toBe("new\n");
  const cancel = new AbortController();
  await expect(apply({}, { signal: cancel.signal, onprogress: () => cancel.abort() })).rejects.toThrow();
  await vi.waitUntil(() => text() === "old\n", 60_000);

  expect((await apply({ waitSeconds: "0.1" })).status).toBe("running");
  await vi.waitUntil(() => runs() === 2, 60_000);
  fs.writeFileSync(path.join(gate, "open"), "");
  expect(await apply()).toMatchObject({ success: true, validation: { passed: true } });
  expect([text(), runs()]).toEqual(["new\n", 2]);
});
