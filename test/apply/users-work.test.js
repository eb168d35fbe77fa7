import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { applyPlan, recover, recoverIfInterrupted, tryPlan, undoPlan } from "../../src/apply/index.js";
import { Mortise } from "../../src/index.js";
import { answerCall } from "../../src/mcp/answer.js";
import { Session } from "../../src/tools/session/session.js";
import { Task } from "../../src/workspace/task.js";
import { commitAll, git } from "../support/shop.js";
import { makeTree, readTree, rejectionOf } from "../support/workspace.js";
import { PATIENCE } from "./processes.js";
import { describeTree, setUp, step } from "./support.js";

function open(root) {
  const session = new Session({ root });
  onTestFinished(() => session.close());
  return session;
}

/** Reads a file as an MCP server would. */
function readOverMcp(session, options = {}) {
  const call = { name: "read_file", args: { path: "a.txt" }, extra: {}, named: [] };
  return session.run(options, (context) => answerCall(call, context));
}

describe("an edit saved during a validation", () => {
  const FILES = { "a.txt": "total\r\n1\r\n2\r\n", "b.txt": "total\n1\n2\n", "clash.txt": "total\n" };
  const SAVES = "for f in a.txt x/b.txt clash.txt; do echo mine >> $f; done";

  async function planned() {
    const site = setUp(FILES);
    return { ...site, made: await site.plan(step.rename("total", "sum"), step.move("b.txt", "x/b.txt")) };
  }

  function expectNothingLost({ root, read }, kept_files, message) {
    expect(readTree(root)).toEqual({
      ...FILES,
      "a.txt": `${FILES["a.txt"]}mine\n`,
      "b.txt": `${FILES["b.txt"]}mine\n`,
    });
    const [{ kept_at }] = kept_files.filter(({ merged_into }) => !merged_into);
    expect(read(kept_at)).toBe("sum\nmine\n");
    expect(message).toContain("carried over onto the restored a.txt, b.txt");
    expect(message).toContain(`clash.txt (kept as ${kept_at})`);
  }

  test("survives a trial", async () => {
    const site = await planned();
    const { kept_files, warnings } = await tryPlan(site.context(), site.made, { validation: { command: SAVES } });
    expectNothingLost(site, kept_files, warnings.join());
  });

  test("survives a cancel, and the next call repeats where it is", async () => {
    const site = await planned();
    const session = open(site.root);
    const controller = new AbortController();
    const saved = path.join(makeTree(), "saved");
    const validation = { command: `${SAVES}; : > '${saved}'; sleep 600` };
    const refusal = rejectionOf(
      session.run({ signal: controller.signal }, (context) => applyPlan(context, site.made, { validation })),
    );
    await vi.waitUntil(() => fs.existsSync(saved), PATIENCE);
    controller.abort();
    const { name, details, message } = await refusal;
    expect(name).toBe("E_CANCELLED");
    expectNothingLost(site, details.kept_files, message);
    expect((await readOverMcp(session)).structuredContent.notices).toEqual([expect.stringContaining(message)]);
    expect((await readOverMcp(session)).structuredContent.notices).toBeUndefined();
  });

  test("is never pruned unannounced", async () => {
    const { at, made, context } = await planned();
    for (let index = 10; index < 30; index++) fs.mkdirSync(at(`.mortise/kept/00${index}`), { recursive: true });
    const trial = context();
    const { warnings } = await tryPlan(trial, made, { validation: { command: SAVES } });
    expect(warnings.join()).toContain("until 20 later rollbacks");
    expect(trial.task.notices).toEqual([expect.stringContaining(".mortise/kept/0010")]);
  });
});

describe("an interrupted apply", () => {
  const OLD = { "a.txt": "total\n", "m.md": "moved\n" };
  const NEW = { "a.txt": "sum\n", "n.md": "moved\n" };

  /** A copy of the tree as a kill during the validation would leave it. */
  async function interrupted() {
    const { root, context, plan } = setUp(OLD);
    commitAll(root);
    const copy = setUp({});
    const command = `cp -a . '${copy.root}' && rm -r '${copy.root}/.mortise/lock'`;
    await tryPlan(context(), await plan(step.rename("total", "sum"), step.move("m.md", "n.md")), {
      validation: { command },
    });
    return copy;
  }

  const RESTORED = expect.stringContaining("restoring a.txt, m.md");

  test("is reported over MCP, in the text and in the structure", async () => {
    const { root } = await interrupted();
    const { content, structuredContent } = await readOverMcp(open(root));
    expect([content.at(-1).text, structuredContent.notices, readTree(root)]).toEqual([RESTORED, [RESTORED], OLD]);
  });

  test("is reported by a call that then fails", async () => {
    const error = await rejectionOf(open((await interrupted()).root).call("read_file", { path: "n.md" }));
    expect(error).toMatchObject({ name: "E_FILE_NOT_FOUND", message: RESTORED });
  });

  test("is reported by the library", async () => {
    const mortise = new Mortise({ root: (await interrupted()).root });
    onTestFinished(() => mortise.close());
    const onNotice = vi.fn();
    await mortise.call("read_file", { path: "a.txt" }, { onNotice });
    expect(onNotice.mock.calls).toEqual([[RESTORED]]);
  });

  test("is only reported by a read-only server", async () => {
    const { root, at } = await interrupted();
    const state = describeTree(at(".mortise"));
    const { structuredContent } = await readOverMcp(open(root), { readOnly: true });
    expect(structuredContent.notices).toEqual([expect.stringContaining("was interrupted")]);
    expect([readTree(root), describeTree(at(".mortise"))]).toEqual([NEW, state]);
  });

  test.each([
    [{ keep: true }, NEW],
    [{ force: true }, OLD],
  ])("whose files were committed since waits for a decision: %j", async (decision, tree) => {
    const { root, workspace, context } = await interrupted();
    commitAll(root);
    const task = new Task();
    await recoverIfInterrupted(workspace, task);
    expect(task.notices).toEqual([expect.stringContaining("recover --keep")]);
    for (const write of [() => undoPlan(context()), () => recover(workspace)]) {
      expect((await rejectionOf(write())).details.committed_files).toEqual(["a.txt", "m.md", "n.md"]);
    }
    expect(readTree(root)).toEqual(NEW);
    await recover(workspace, decision);
    expect([readTree(root), (await recover(workspace)).recovered]).toEqual([tree, false]);
  });

  test("is rolled back after a commit of other files", async () => {
    const { root, workspace } = await interrupted();
    git(root, "commit", "--allow-empty", "-qm", "Other");
    await recoverIfInterrupted(workspace);
    expect(readTree(root)).toEqual(OLD);
  });
});

test("a submodule's folder, or one above it, is neither moved nor deleted", async () => {
  const library = makeTree({ "lib.md": "" });
  commitAll(library);
  const { root, plan } = setUp({ "other/a.md": "" });
  commitAll(root);
  git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "vendor/lib");
  const session = open(root);
  for (const attempt of [
    () => session.call("move_plan", { path: "vendor/lib", destination: "lib" }),
    () => plan(step.move("vendor", "third")),
    () => plan(step.remove("vendor")),
  ]) {
    expect(await rejectionOf(attempt())).toMatchObject({
      name: "E_NOT_SUPPORTED",
      details: { submodule: "vendor/lib" },
    });
  }
  expect((await plan(step.move("other", "else"))).summary.affected_files).toBe(1);
});

test("a cancel while the files are replaced rolls back", async () => {
  const { root, workspace, plan, read } = setUp({ "a.txt": "total\n" });
  const made = await plan(step.rename("total", "sum"));
  const signal = {
    get aborted() {
      return read("a.txt") === "sum\n";
    },
  };
  expect((await rejectionOf(applyPlan({ workspace, task: new Task({ signal }) }, made))).name).toBe("E_CANCELLED");
  expect(readTree(root)).toEqual({ "a.txt": "total\n" });
});
