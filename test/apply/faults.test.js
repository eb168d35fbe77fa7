import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { applyPlan, listHistory, recover, recoverIfInterrupted, tryPlan, undoPlan } from "../../src/apply/index.js";
import { createWorkspace } from "../../src/languages/registry.js";
import { Task } from "../../src/workspace/task.js";
import { rejectionOf } from "../support/workspace.js";
import { CrashRecorder, failing, intercepted, isWrite, memoryDisk, ROOT } from "./faulty-disk.js";
import { describeTree, planOf, step } from "./support.js";

const FILES = {
  ".gitignore": "dist\n",
  e1: "one",
  "s/e2": "two",
  a: "A",
  b: "B",
  "p/m": "M",
  "p/dist/o": "O",
  f: "F",
  "d/x": "X",
};

/** One of everything: edits, a swap, a folder move with an edit and an ignored folder, a delete, a file made a folder. */
const STEPS = [
  step.replace("e1", "one", "1"),
  step.replace("s/e2", "two", "2"),
  ...[step.move("a", "t"), step.move("b", "a"), step.move("t", "b")],
  ...[step.replace("p/m", "M", "N"), step.move("p", "q")],
  step.remove("d"),
  ...[step.remove("f"), step.create("f/new", "new")],
];

const freshDisk = () =>
  memoryDisk((fs) => {
    for (const [name, text] of Object.entries(FILES)) {
      fs.mkdirSync(path.posix.dirname(`${ROOT}/${name}`), { recursive: true });
      fs.writeFileSync(`${ROOT}/${name}`, text, { mode: 0o640 });
    }
    fs.chmodSync(`${ROOT}/p`, 0o750);
  });

const { config } = createWorkspace(ROOT, { fs: freshDisk() });
const on = (fs) => ({ workspace: createWorkspace(ROOT, { fs, config }), task: new Task() });
const stateOf = (fs) => {
  const tree = describeTree(ROOT, fs);
  return Object.keys(trees).find((name) => isDeepStrictEqual(tree, trees[name])) ?? tree;
};

const trees = {};
let plan;

beforeAll(async () => {
  const fs = freshDisk();
  trees.old = describeTree(ROOT, fs);
  plan = await planOf(on(fs).workspace, ...STEPS);
  await applyPlan(on(fs), plan);
  trees.new = describeTree(ROOT, fs);
  expect(trees.new).toMatchObject({ e1: "640 1", a: "640 B", q: "750 folder", "q/m": "640 N", "q/dist/o": "640 O" });
});

async function appliedDisk() {
  const fs = freshDisk();
  await applyPlan(on(fs), plan);
  return fs;
}

/** A commit that died just before its last rename. */
async function interruptedDisk() {
  const recorder = new CrashRecorder(freshDisk());
  await applyPlan(on(recorder.fs), plan);
  const committing = recorder.moments.findLastIndex(({ label }) => label.endsWith("renameSync /work/.mortise/journal"));
  const image = () => recorder.imageAt(recorder.moments[committing - 1], { survives: () => true, keepsBytes: true });
  expect(stateOf(image())).toBe("new");
  return image;
}

/** Recovers, and checks that the tree is whole, that nothing is left over, and that the history agrees. */
async function settle(fs, label) {
  const { workspace } = on(fs);
  await recoverIfInterrupted(workspace);
  const state = stateOf(fs);
  expect(["old", "new"], label).toContainEqual(state);
  await recover(workspace);
  expect(
    fs.readdirSync(`${ROOT}/.mortise`).filter((name) => name !== "history"),
    label,
  ).toEqual([".gitignore", "lock"]);
  expect(fs.readdirSync(`${ROOT}/.mortise/lock`), label).toEqual([]);
  expect(listHistory(workspace), label).toHaveLength(state === "new" ? 1 : 0);
  return state;
}

/** Runs `act` with the first counted call failing, then the second, until it runs out of calls. */
async function failEachStep({ disk, act, counts = () => true, persists = false }, check) {
  for (let failAt = 0; ; failAt++) {
    const fs = await disk();
    let calls = 0;
    const faulty = failing(
      fs,
      (name, args) => counts(name, args) && (calls++ === failAt || (persists && calls > failAt)),
    );
    const error = await act(on(faulty)).then(
      () => undefined,
      (reason) => reason,
    );
    if (calls <= failAt) return failAt;
    await check(fs, error, `step ${failAt}: ${error?.message}`);
  }
}

describe("one failing I/O step", () => {
  test("of a commit leaves all old with an error, or all new, with no recovery needed", async () => {
    const steps = await failEachStep(
      { disk: freshDisk, act: (context) => applyPlan(context, plan) },
      async (fs, error, label) => {
        expect(stateOf(fs), label).toEqual(error ? "old" : "new");
        if (error) expect(error.name, label).toBe("E_APPLY_FAILED");
        expect(await settle(fs, label)).toBe(error ? "old" : "new");
      },
    );
    expect(steps).toBeGreaterThan(200);
  });

  test("of a recovery is overcome by it or by the next", async () => {
    const disk = await interruptedDisk();
    const steps = await failEachStep({ disk, act: ({ workspace }) => recover(workspace) }, async (fs, error, label) => {
      if (!error) expect(stateOf(fs), label).toEqual("old");
      expect(await settle(fs, label)).toBe("old");
    });
    expect(steps).toBeGreaterThan(100);
  });

  test("of an undo leaves all new with an error, or all old", async () => {
    await failEachStep({ disk: appliedDisk, act: undoPlan, counts: isWrite }, async (fs, error, label) => {
      expect(stateOf(fs), label).toEqual(error ? "new" : "old");
      expect(await settle(fs, label)).toBe(error ? "new" : "old");
    });
  });
});

test("a disk that stops taking writes at any step is put right by the next call", async () => {
  const act = (context) => applyPlan(context, plan);
  await failEachStep({ disk: freshDisk, act, counts: isWrite, persists: true }, async (fs, error, label) => {
    if (error?.details.rolled_back) expect(stateOf(fs), label).toEqual("old");
    expect(await settle(fs, label)).toBe(error ? "old" : "new");
  });
});

describe("a crash after any write", () => {
  const coins = fc.sample(fc.boolean(), { seed: 7, numRuns: 1009 });
  let tosses = 0;
  const CRASHES = {
    "a kill": { survives: () => true, keepsBytes: true },
    "all unflushed writes lost": { survives: () => false, keepsBytes: false },
    "unflushed bytes lost": { survives: () => true, keepsBytes: false },
    "some unflushed names lost": { survives: () => coins[tosses++ % coins.length], keepsBytes: false },
  };

  /** The state that each crash is recovered to, in order, without repeats. */
  async function statesAfterCrashes(fs, act, crash) {
    const recorder = new CrashRecorder(fs);
    await act(on(recorder.fs));
    const states = [];
    for (const moment of recorder.moments) {
      const state = await settle(recorder.imageAt(moment, crash), moment.label);
      if (states.at(-1) !== state) states.push(state);
    }
    return states;
  }

  describe.each(Object.entries(CRASHES))("with %s", (_name, crash) => {
    test("of a commit ends all old or all new, and new once it has answered", async () => {
      const states = await statesAfterCrashes(freshDisk(), (context) => applyPlan(context, plan), crash);
      expect([states[0], states.at(-1)]).toEqual(["old", "new"]);
    });

    test("of a recovery ends all old", async () => {
      const disk = await interruptedDisk();
      expect(await statesAfterCrashes(disk(), ({ workspace }) => recover(workspace), crash)).toEqual(["old"]);
    });

    test("of a trial ends all old", async () => {
      expect(await statesAfterCrashes(freshDisk(), (context) => tryPlan(context, plan), crash)).toEqual(["old"]);
    });

    test("of an undo ends all new or all old, and old once it has answered", async () => {
      const states = await statesAfterCrashes(await appliedDisk(), undoPlan, crash);
      expect([states[0], states.at(-1)]).toEqual(["new", "old"]);
    });
  });
});

describe("somebody else's edit", () => {
  test("during a commit stops it, and stays", async () => {
    const fs = freshDisk();
    const racing = intercepted(fs, (name, args, proceed) => {
      if (name === "openSync" && args[0].endsWith(".tmp")) fs.writeFileSync(`${ROOT}/s/e2`, "saved by an editor");
      return proceed();
    });
    const error = await rejectionOf(applyPlan(on(racing), plan));
    expect(error).toMatchObject({ name: "E_STALE_PLAN", details: { changed_files: ["s/e2"] } });
    expect(describeTree(ROOT, fs)).toEqual({ ...trees.old, "s/e2": "640 saved by an editor" });
  });

  test("after a crash stays, and the original is kept and reported", async () => {
    const fs = (await interruptedDisk())();
    for (const file of ["e1", "f/new"]) fs.writeFileSync(`${ROOT}/${file}`, "mine");
    const error = await rejectionOf(recoverIfInterrupted(on(fs).workspace));
    expect(error.name).toBe("E_ROLLBACK_CONFLICT");
    const kept = error.details.conflicts.map((each) => [
      each.path,
      each.kept_at && fs.readFileSync(`${ROOT}/${each.kept_at}`, "utf8"),
    ]);
    expect(kept).toEqual([
      ["e1", "one"],
      ["f/new", undefined],
      ["f", "F"],
    ]);
    const mine = expect.stringMatching(/ mine$/);
    expect(describeTree(ROOT, fs)).toEqual({ ...trees.old, e1: mine, f: trees.new.f, "f/new": mine });
    expect(await recover(on(fs).workspace)).toMatchObject({ recovered: false });
  });
});

test("a cancelled commit ends all old, wherever the cancel arrives before the end", async () => {
  const outcomes = new Set();
  for (let cancelAt = 0; !outcomes.has("new"); cancelAt++) {
    const fs = freshDisk();
    const controller = new AbortController();
    let writes = 0;
    const watched = intercepted(fs, (name, args, proceed) => {
      if (isWrite(name, args) && writes++ === cancelAt) controller.abort();
      return proceed();
    });
    const context = { ...on(watched), task: new Task({ signal: controller.signal }) };
    const outcome = await applyPlan(context, plan).then(
      () => "new",
      (error) => (error.name === "E_CANCELLED" ? "old" : error),
    );
    expect(stateOf(fs)).toEqual(outcome);
    outcomes.add(outcome);
  }
  expect([...outcomes]).toEqual(["old", "new"]);
});
