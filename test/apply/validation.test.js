import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { applyPlan, listHistory, tryPlan, undoPlan } from "../../src/apply/index.js";
import { workspaceApplyEdit } from "../../src/tools/plans/workspace-apply-edit.js";
import { Task } from "../../src/workspace/task.js";
import { rejectionOf } from "../support/workspace.js";
import { expectEnded, processTree } from "./processes.js";
import { setUp, step } from "./support.js";

async function planned(config) {
  const site = setUp({ "a.txt": "total\n", "m.md": "moved\n", "d.md": "deleted\n" }, config);
  const plan = await site.plan(
    step.rename("total", "sum"),
    step.move("m.md", "x/m.md"),
    step.create("n.md", "new\n"),
    step.remove("d.md"),
  );
  const apply = (args) => site.call(workspaceApplyEdit, { plan_id: plan.plan_id, ...args });
  return { ...site, plan, apply, before: site.tree() };
}

test("a validation runs at the root, on the changed tree", async () => {
  const { apply } = await planned();
  const command = "cat a.txt x/m.md";
  const { validation } = await apply({ validation: { command } });
  expect(validation).toEqual({ passed: true, exit_code: 0, output: "sum\nmoved\n", commands: [command] });
});

test.each([
  ["fails", "echo broken >&2; exit 3", { exit_code: 3, output: "broken\n" }],
  ["does not exist", "no-such-command-here", { exit_code: 127 }],
  ["is killed", "kill -9 $$", { exit_code: null }],
  ["cannot be started", "a\0b", { exit_code: null, output: expect.stringContaining("could not be started") }],
])("a validation that %s rolls back", async (_name, command, details) => {
  const { apply, tree, before, workspace } = await planned();
  const error = await rejectionOf(apply({ validation: { command } }));
  expect(error).toMatchObject({ name: "E_VALIDATION_FAILED", details: { rolled_back: true, ...details } });
  expect(tree()).toEqual(before);
  expect(listHistory(workspace)).toEqual([]);
});

test("files that a failed validation changed are restored, with the edits that merge, and its versions kept", async () => {
  const { apply, tree, before, read } = await planned();
  const command = "for f in a.txt x/m.md n.md; do echo formatted >> $f; done; exit 1";
  const { details, message } = await rejectionOf(apply({ validation: { command } }));
  expect(tree()).toEqual({ ...before, "m.md": `${before["m.md"]}formatted\n` });
  expect(Object.fromEntries(details.kept_files.map(({ path, kept_at }) => [path, read(kept_at)]))).toEqual({
    "a.txt": "sum\nformatted\n",
    "x/m.md": "moved\nformatted\n",
    "n.md": "new\nformatted\n",
  });
  expect(message).toContain(details.kept_files.find(({ path }) => path === "a.txt").kept_at);
});

test("files that a failed validation deleted are restored", async () => {
  const { apply, tree, before } = await planned();
  await rejectionOf(apply({ validation: { command: "rm -r a.txt x n.md; exit 1" } }));
  expect(tree()).toEqual(before);
});

test("a validation that deletes .mortise can still be rolled back, or undone", async () => {
  const { apply, tree, before, context, plan } = await planned();
  const error = await rejectionOf(apply({ validation: { command: "rm -r .mortise; exit 1" } }));
  expect(error).toMatchObject({ name: "E_VALIDATION_FAILED", details: { rolled_back: true } });
  expect(tree()).toEqual(before);
  await applyPlan(context(), plan, { validation: { command: "rm -r .mortise" } });
  await undoPlan(context());
  expect(tree()).toEqual(before);
});

test("rollback_on_error: false keeps the change, which can be undone", async () => {
  const { apply, tree, before, read, context } = await planned();
  const error = await rejectionOf(apply({ validation: { command: "exit 1" }, rollback_on_error: false }));
  expect(error).toMatchObject({ name: "E_VALIDATION_FAILED", details: { rolled_back: false, exit_code: 1 } });
  expect(read("a.txt")).toBe("sum\n");
  await undoPlan(context());
  expect(tree()).toEqual(before);
});

test("an applied plan is already_applied: it is validated again, and adds no history", async () => {
  const { apply, workspace, read } = await planned();
  await apply();
  const again = await apply({ validation: { command: "cat a.txt" } });
  expect(again).toMatchObject({ already_applied: true, applied_files: [], validation: { output: "sum\n" } });
  expect((await rejectionOf(apply({ validation: { command: "exit 1" } }))).details.rolled_back).toBe(false);
  expect([read("a.txt"), listHistory(workspace).length]).toEqual(["sum\n", 1]);
});

test("long output keeps its start and its end", async () => {
  const { apply } = await planned();
  const { validation } = await apply({ validation: { command: "echo first; yes 😀 | head -n 2000000; echo last" } });
  expect(validation.output).toMatch(/^first\n[😀\n]+… \d+ characters left out …[😀\n]+last\n$/u);
  expect(validation.output.length).toBeLessThan(6100);
});

describe("the validation's whole process tree ends", () => {
  test("on a time-out", async () => {
    const { apply, tree, before } = await planned();
    const { command, pids } = processTree();
    const error = await rejectionOf(apply({ validation: { command, timeout_seconds: 3 } }));
    expect(error).toMatchObject({ name: "E_VALIDATION_FAILED", details: { timed_out: true, exit_code: null } });
    await expectEnded(await pids());
    expect(tree()).toEqual(before);
  });

  test("on a cancel", async () => {
    const { workspace, plan, tree, before } = await planned();
    const { command, pids } = processTree();
    const controller = new AbortController();
    const context = { workspace, task: new Task({ signal: controller.signal }) };
    const refusal = rejectionOf(applyPlan(context, plan, { validation: { command } }));
    const running = await pids();
    controller.abort();
    expect((await refusal).name).toBe("E_CANCELLED");
    await expectEnded(running);
    expect(tree()).toEqual(before);
  });

  test("when it exits and leaves a job behind", async () => {
    const { apply } = await planned();
    const { validation } = await apply({ validation: { command: "sleep 600 & echo $!" } });
    await expectEnded([Number(validation.output)]);
  });
});

describe("configured validations", () => {
  const validations = { default: { command: "echo default" }, test: { command: "echo test" } };

  test.each([
    [undefined, ["echo default"]],
    [{ name: "default" }, ["echo default"]],
    [{ name: "test" }, ["echo default", "echo test"]],
    [{ command: "echo own" }, ["echo default", "echo own"]],
  ])("with %j, run %j", async (validation, commands) => {
    const { apply } = await planned({ validations });
    expect((await apply({ validation })).validation.commands).toEqual(commands);
  });

  test("a failing default cannot be sidestepped, and has its own time-out", async () => {
    const { apply, tree, before } = await planned({
      validations: { default: { command: "sleep 600", timeout_seconds: 0.1 } },
    });
    const error = await rejectionOf(apply({ validation: { command: "exit 0" }, force: true }));
    expect(error.details).toMatchObject({ command: "sleep 600", timed_out: true });
    expect(tree()).toEqual(before);
  });

  test.each([{ name: "constructor" }, { name: "test", command: "exit 0" }, { command: " " }])(
    "%j is refused",
    async (validation) => {
      const { apply, tree, before } = await planned({ validations });
      expect((await rejectionOf(apply({ validation }))).name).toBe("E_INVALID_ARGUMENT");
      expect(tree()).toEqual(before);
    },
  );

  test("are the only ones that run where commands are not allowed", async () => {
    const { context, plan, tree, before } = await planned({ validations });
    const run = (validation) =>
      workspaceApplyEdit.run(workspaceApplyEdit.input.parse({ plan, validation }), {
        ...context(),
        policy: { allowCommands: false },
      });
    const error = await rejectionOf(run({ command: "echo > ran" }));
    expect(error).toMatchObject({ name: "E_PERMISSION_DENIED", message: expect.stringContaining("default, test") });
    expect(tree()).toEqual(before);
    expect((await run({ name: "test" })).validation.output).toBe("test\n");
  });
});

describe("a trial", () => {
  test("validates the changed tree, restores it, and leaves no history", async () => {
    const { context, plan, tree, before, workspace, at } = await planned();
    const result = await tryPlan(context(), plan, { validation: { command: "cat a.txt; echo more >> a.txt" } });
    expect(result).toMatchObject({ validation: { output: "sum\n" }, warnings: [expect.stringContaining("a.txt")] });
    expect(tree()).toEqual(before);
    expect([listHistory(workspace), fs.existsSync(at(".mortise/journal"))]).toEqual([[], false]);
  });

  test("restores after a failure too", async () => {
    const { context, plan, tree, before } = await planned();
    const error = await rejectionOf(tryPlan(context(), plan, { validation: { command: "exit 2" } }));
    expect(error).toMatchObject({ name: "E_VALIDATION_FAILED", details: { rolled_back: true, exit_code: 2 } });
    expect(tree()).toEqual(before);
  });
});
