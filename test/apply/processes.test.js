import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { applyPlan, listHistory, recover, recoverIfInterrupted } from "../../src/apply/index.js";
import { ownIdentity } from "../../src/apply/process-identity.js";
import { Task } from "../../src/workspace/task.js";
import { makeTree, readTree, rejectionOf, writeTree } from "../support/workspace.js";
import { expectEnded, PATIENCE, processTree } from "./processes.js";
import { setUp, step } from "./support.js";

const SCRIPT = fileURLToPath(new URL("apply-process.js", import.meta.url));
const FILES = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`d${n % 4}/${n}.txt`, `total ${n}\n`]));
const IMPATIENT = { limits: { lock_wait_seconds: 0.1 } };

function start(root, { plan_id }, options = {}) {
  const child = spawn(process.execPath, [SCRIPT, root, plan_id, JSON.stringify(options)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => child.kill("SIGKILL"));
  const ended = Promise.all([text(child.stdout), once(child, "exit")]);
  return { child, outcome: ended.then(([stdout, [, signal]]) => (signal ? { signal } : JSON.parse(stdout))) };
}

/** A validation that waits until it is released, and then exits with a status. */
function gate(status) {
  const folder = makeTree();
  return {
    validation: { command: `cd '${folder}'; : > reached; until [ -e open ]; do sleep 0.05; done; exit ${status}` },
    reached: () => vi.waitUntil(() => fs.existsSync(`${folder}/reached`), PATIENCE),
    release: () => fs.writeFileSync(`${folder}/open`, ""),
  };
}

test.each([
  ["among the edits", 15],
  ["while moved files are out of the tree", 36],
  ["while they arrive", 46],
])("SIGKILL %s is rolled back by the next call, and the plan then applies", async (_name, dieAtRename) => {
  const { root, workspace, context, plan, tree, read } = setUp(FILES);
  const before = tree();
  const made = await plan(step.rename("total", "sum"), step.move("d0", "e"));
  expect(await start(root, made, { dieAtRename }).outcome).toEqual({ signal: "SIGKILL" });
  expect(tree()).not.toEqual(before);
  expect(await recoverIfInterrupted(workspace)).toMatchObject({ recovered: true, plan_id: made.plan_id });
  expect(tree()).toEqual(before);
  await applyPlan(context(), made);
  expect(read("e/0.txt")).toBe("sum 0\n");
});

test.each([
  ["SIGKILL", true],
  ["SIGTERM", false],
])("%s during a validation ends its process tree, and the files are restored", async (signal, trial) => {
  const { root, workspace, plan, tree } = setUp(FILES);
  const before = tree();
  const { command, pids } = processTree();
  const { child, outcome } = start(root, await plan(step.rename("total", "sum")), { trial, validation: { command } });
  const running = await pids();
  child.kill(signal);
  expect(await outcome).toEqual({ signal });
  await expectEnded(running);
  await recoverIfInterrupted(workspace);
  expect([tree(), listHistory(workspace)]).toEqual([before, []]);
});

test("of rival applies at once, one wins whole and the others are stale", async () => {
  const { root, workspace, plan } = setUp(FILES);
  const words = ["sum", "all", "whole"];
  const plans = await Promise.all(words.map((word) => plan(step.rename("total", word))));
  const outcomes = await Promise.all(
    plans.map((each) => start(root, each, { validation: { command: "sleep 0.2" } }).outcome),
  );
  expect(outcomes.map(({ error }) => error?.name ?? "won").sort()).toEqual(["E_STALE_PLAN", "E_STALE_PLAN", "won"]);
  const winner = words[outcomes.findIndex(({ success }) => success)];
  expect(readTree(root)).toEqual(
    Object.fromEntries(Object.entries(FILES).map(([file, old]) => [file, old.replace("total", winner)])),
  );
  expect(listHistory(workspace)).toHaveLength(1);
});

test("twenty applies at once in one process all land", async () => {
  const { workspace, context, plan, read } = setUp(FILES);
  const files = Object.keys(FILES).slice(0, 20);
  const plans = await Promise.all(files.map((file) => plan(step.replace(file, "total", "sum"))));
  await Promise.all(plans.map((each) => applyPlan(context(), each)));
  expect(files.filter((file) => read(file).startsWith("sum"))).toEqual(files);
  expect(listHistory(workspace)).toHaveLength(20);
});

describe("a live commit", () => {
  test("is never disturbed: others are refused once their wait is over, even with force", async () => {
    const { root, workspace, context, plan, read } = setUp(FILES, IMPATIENT);
    const made = await plan(step.rename("total", "sum"));
    const { validation, reached, release } = gate(0);
    const { child, outcome } = start(root, made, { validation });
    await reached();
    for (const call of [
      () => recoverIfInterrupted(workspace),
      () => recover(workspace, { force: true }),
      () => applyPlan(context(), made),
    ]) {
      expect(await rejectionOf(call())).toMatchObject({ name: "E_WORKSPACE_LOCKED", details: { pid: child.pid } });
    }
    release();
    expect([(await outcome).success, read("d0/0.txt")]).toEqual([true, "sum 0\n"]);
  });

  test("makes a reader wait until the tree is settled", async () => {
    const { root, workspace, plan, tree } = setUp(FILES);
    const before = tree();
    const { validation, reached, release } = gate(1);
    const { outcome } = start(root, await plan(step.rename("total", "sum")), { validation });
    await reached();
    expect((await recoverIfInterrupted(workspace, new Task({ onProgress: release }))).recovered).toBe(false);
    expect(tree()).toEqual(before);
    expect((await outcome).error.name).toBe("E_VALIDATION_FAILED");
  });

  test("lets its own validation read, but not write", async () => {
    const { root, context, plan } = setUp(FILES);
    const made = await plan(step.rename("total", "sum"));
    const run = (options) => `'${process.execPath}' '${SCRIPT}' '${root}' ${made.plan_id} '${JSON.stringify(options)}'`;
    const { validation } = await applyPlan(context(), made, {
      validation: { command: `${run({ onlyRead: true })}; ${run({})}` },
    });
    const answers = validation.output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(answers).toMatchObject([{ recovered: false }, { error: { name: "E_WORKSPACE_LOCKED" } }]);
  });
});

describe("a lock", () => {
  test("of another host stays however old it is, until it is broken with force", async () => {
    const { root, workspace, at } = setUp({}, IMPATIENT);
    const claim = ".mortise/lock/v1.4242.abc.00@elsewhere";
    writeTree(root, { [claim]: "" });
    fs.utimesSync(at(claim), 0, 0);
    const error = await rejectionOf(recover(workspace));
    expect(error).toMatchObject({ name: "E_WORKSPACE_LOCKED", message: expect.stringContaining("recover --force") });
    await recover(workspace, { force: true });
    expect(fs.readdirSync(at(".mortise/lock"))).toEqual([]);
  });

  test("whose pid now belongs to another process is taken over", async () => {
    const { root, workspace, at } = setUp({}, IMPATIENT);
    writeTree(root, { [`.mortise/lock/v1.${process.pid}.earlier.00@${ownIdentity().host}`]: "" });
    await recover(workspace);
    expect(fs.readdirSync(at(".mortise/lock"))).toEqual([]);
  });
});
