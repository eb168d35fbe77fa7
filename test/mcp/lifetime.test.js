import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CLI, cleanEnv, mortise } from "../support/cli.js";
import { connect } from "../support/mcp.js";
import { makeShop, TOTAL_TO_SUM } from "../support/shop.js";
import { makeTree, readTree } from "../support/workspace.js";

const message = (id, method, params) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
const HELLO = message(1, "initialize", {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "t", version: "1" },
});
const PLAN = message(2, "tools/call", { name: "rename_plan", arguments: TOTAL_TO_SUM });

/** Each living process and its parent. */
function processes() {
  return fs.readdirSync("/proc").flatMap((name) => {
    try {
      const [state, parent] = fs
        .readFileSync(`/proc/${name}/stat`, "utf8")
        .replace(/^.*\) /s, "")
        .split(" ");
      return /^\d+$/.test(name) && state !== "Z" ? [{ pid: Number(name), parent: Number(parent) }] : [];
    } catch {
      return [];
    }
  });
}

function descendantsOf(ancestor, all = processes()) {
  return all.filter(({ parent }) => parent === ancestor).flatMap(({ pid }) => [pid, ...descendantsOf(pid, all)]);
}

const living = (pids) => processes().filter(({ pid }) => pids.includes(pid));

/** The server's other child is a watchdog. */
function workerOf(server) {
  const isWorker = (pid) => fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("--worker");
  return processes().find(({ pid, parent }) => parent === server && isWorker(pid)).pid;
}

/** Stops the worker's compiler, so that the next question to it blocks. Gives both. */
function blockWorkerOf(server) {
  const worker = workerOf(server);
  const compilers = descendantsOf(worker);
  for (const compiler of compilers) process.kill(compiler, "SIGSTOP");
  return [worker, ...compilers];
}

/** A server with a compiler running, and an apply that waits on its validation. */
async function busyServer(root, start) {
  const marker = path.join(makeTree(), "started");
  const { child, stdin } = start({ cwd: root, env: cleanEnv() });
  onTestFinished(() => void stdin.destroy());
  stdin.write(HELLO + PLAN);
  for await (const line of createInterface({ input: child.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    const validation = { command: `echo > "${marker}"; sleep 600`, timeout_seconds: 600 };
    const args = { plan_id: result.structuredContent.plan_id, validation };
    stdin.write(message(3, "tools/call", { name: "workspace_apply_edit", arguments: args }));
    break;
  }
  await vi.waitUntil(() => fs.existsSync(marker), 60_000);
  return { child, stdin, family: [child.pid, ...descendantsOf(child.pid)] };
}

function directly(options) {
  const child = spawn(process.execPath, [CLI, "mcp"], options);
  return { child, stdin: child.stdin };
}

/** The server reads a pipe that this test holds, so killing the shell between them does not close its stdin. */
function throughShell(options) {
  const script = '"$0" "$1" mcp <&3; exit';
  const child = spawn("sh", ["-c", script, process.execPath, CLI], {
    ...options,
    stdio: ["ignore", "pipe", "ignore", "pipe"],
  });
  return { child, stdin: child.stdio[3] };
}

describe.skipIf(process.platform !== "linux")("no process outlives the server (reads /proc)", () => {
  test.each([
    ["stdin closes", directly, ({ stdin }) => stdin.end()],
    ["it is told to stop", directly, ({ child }) => child.kill("SIGTERM")],
    ["its parent is killed", throughShell, ({ child }) => child.kill("SIGKILL")],
    ["it is killed", directly, ({ child }) => child.kill("SIGKILL")],
  ])("when %s, and the apply is rolled back", async (_name, start, stop) => {
    const root = makeShop();
    const before = readTree(root);
    const server = await busyServer(root, start);
    expect(server.family.length).toBeGreaterThan(2);
    stop(server);
    await vi.waitUntil(() => !processes().some(({ pid }) => server.family.includes(pid)), 60_000);
    expect(readTree(root)).toEqual(before);
  });

  test("when its worker is killed too, and the next command recovers", async () => {
    const root = makeShop();
    const before = readTree(root);
    const { child, family } = await busyServer(root, directly);
    for (const pid of [workerOf(child.pid), child.pid]) process.kill(pid, "SIGKILL");
    await once(child, "exit");
    await vi.waitUntil(() => !processes().some(({ pid }) => family.includes(pid)), 60_000);
    expect(readTree(root)).not.toEqual(before);
    expect(mortise(root, ["plans"]).status).toBe(0);
    expect(readTree(root)).toEqual(before);
  });
});

test.skipIf(process.platform !== "linux")(
  "while the compiler blocks a plan, pings are answered, and a cancel or a kill ends the worker (reads /proc)",
  async () => {
    const root = makeShop();
    const { client, call, pid } = await connect(root);
    await call("get_diagnostics");
    const blocked = blockWorkerOf(pid);
    fs.writeFileSync(path.join(root, "mortise.config.json"), '{"validations": {"late": {"command": "exit 0"}}}');
    expect((await call("rename_plan", { ...TOTAL_TO_SUM, wait_seconds: 0.5 })).status).toBe("running");
    const cancel = new AbortController();
    const planning = call("rename_plan", TOTAL_TO_SUM, { signal: cancel.signal });
    await client.ping();
    expect((await client.listTools()).tools).not.toEqual([]);
    cancel.abort();
    await expect(planning).rejects.toThrow();

    const { plan_id, verification } = await call("rename_plan", TOTAL_TO_SUM);
    expect(verification.status).toBe("passed");
    expect(living(blocked)).toEqual([]);
    // A new worker must not be a way to have an edited config read.
    const { error } = await call("workspace_apply_edit", { plan_id, validation: { name: "late" } });
    expect(error.name).toBe("E_INVALID_ARGUMENT");

    blockWorkerOf(pid);
    const family = descendantsOf(pid);
    expect((await call("get_diagnostics", { wait_seconds: 0.5 })).status).toBe("running");
    process.kill(pid, "SIGKILL");
    await vi.waitUntil(() => living(family).length === 0, 60_000);
  },
);

test("a line that is not JSON does not stop the server", () => {
  const { status, stdout } = mortise(makeTree(), ["mcp"], { input: `nonsense\n${HELLO}` });
  expect([status, JSON.parse(stdout).result.serverInfo.name]).toEqual([0, "mortise"]);
});
