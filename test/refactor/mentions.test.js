import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { createWorkspace } from "../../src/languages/registry.js";
import { residualPatch } from "../../src/review/explanation.js";
import { explainChanges } from "../../src/tools/plans/explain.js";
import { Task } from "../../src/workspace/task.js";
import { openSession } from "../support/cases.js";
import { TS_PROJECT } from "../support/workspace.js";

const fenced = (language, code) => `\`\`\`${language}\n${code}\n\`\`\`\n`;

const SHOP = {
  ...TS_PROJECT,
  "src/cart.ts": "// Call `netTotal()` first. The netTotal is net.\nexport function netTotal() {\n  return 1;\n}\n",
  "src/main.ts": 'import { netTotal } from "./cart.js";\nconsole.log(netTotal());\n',
  "README.md": `Use \`netTotal\`, for the netTotal.\n${fenced("ts", 'import { netTotal } from "./src/cart.js";\nlog("netTotal", netTotal());')}`,
  "docs/other.md": fenced("ts", 'import { netTotal } from "other";\nnetTotal();') + fenced("sh", "netTotal --help"),
  "CHANGELOG.md": "Added `netTotal()` in src/cart.ts.\n",
};
const RENAME = { path: "src/cart.ts", symbol: "netTotal", new_name: "sum" };

test("a rename follows what refers to the name, and leaves prose, strangers and history", async () => {
  expect(await openSession(SHOP).refactor("rename_plan", RENAME)).toMatchObject({
    "src/cart.ts": expect.stringContaining("// Call `sum()` first. The netTotal is net."),
    "README.md": `Use \`sum\`, for the netTotal.\n${fenced("ts", 'import { sum } from "./src/cart.js";\nlog("netTotal", sum());')}`,
    "docs/other.md": SHOP["docs/other.md"],
    "CHANGELOG.md": SHOP["CHANGELOG.md"],
  });
});

test("all follows prose too, and none follows nothing", async () => {
  const all = await openSession(SHOP).refactor("rename_plan", { ...RENAME, mentions: "all" });
  expect(Object.keys(all).filter((path) => all[path].includes("netTotal"))).toEqual(["CHANGELOG.md"]);
  const none = await openSession(SHOP).refactor("rename_plan", { ...RENAME, mentions: "none" });
  expect(none["README.md"]).toBe(SHOP["README.md"]);
});

test("a bare name that something else has too stays", async () => {
  const files = { ...SHOP, "src/rival.ts": "export const netTotal = 2;\n", "README.md": "Use `netTotal`.\n" };
  expect((await openSession(files).refactor("rename_plan", RENAME))["README.md"]).toBe("Use `netTotal`.\n");
});

test("a move follows whole paths in tooling and docs, which are then no gaps", async () => {
  const tooling = (folder) => ({
    ".github/workflows/ci.yml": `jobs:\n  a:\n    steps:\n      - run: node ./${folder}/run.js\n`,
    ".github/CODEOWNERS": `/${folder}/ @team\n`,
    Dockerfile: `COPY ${folder}/run.js /run.js\n`,
    "build.sh": `cat "$ROOT/${folder}/run.js"\n`,
    "README.md": `See \`${folder}/run.js\`, or https://example.com/tools/jobs/run.js.\n`,
    "CHANGELOG.md": "Added tools/jobs/run.js.\n",
  });
  const { refactor } = openSession({ ...tooling("tools/jobs"), "tools/jobs/run.js": "console.log(1);\n" });
  const moved = await refactor("move_plan", { kind: "directory", path: "tools/jobs", destination: "ops/tasks" });
  expect(moved).toMatchObject(tooling("ops/tasks"));
});

test("Sphinx follows a parameter, a moved function and a moved module", async () => {
  const { call, refactor } = openSession({
    "shop/__init__.py": "",
    "shop/tax.py":
      'def gross(net):\n    """The net times two.\n\n    :param net: The net.\n    """\n    return net * 2\n',
    "docs/api.rst": ".. automodule:: shop.tax\n\nSee :func:`~shop.tax.gross`::\n\n    from shop.tax import gross\n",
  });
  const renamed = await refactor("rename_plan", { symbol: "gross.net", new_name: "base" });
  expect(renamed["shop/tax.py"]).toContain("The net times two.\n\n    :param base: The net.");
  const move = { kind: "file", path: "shop/tax.py", destination: "shop/vat.py" };
  expect((await refactor("move_plan", move))["docs/api.rst"]).toBe(
    ".. automodule:: shop.vat\n\nSee :func:`~shop.vat.gross`::\n\n    from shop.vat import gross\n",
  );
  const plan = await call("move_plan", { symbol: "gross", destination: "shop/money.py" });
  expect(JSON.stringify(plan.edits[plan.verification.mention_edits[0]]).match(/shop\.money/g)).toHaveLength(2);
});

test("a recipe that mends a mention by hand still works", async () => {
  const steps = [
    { tool: "rename_plan", args: RENAME },
    { tool: "text_edit_plan", args: { edits: [{ path: "README.md", old_text: "`netTotal`", new_text: "`sum`" }] } },
  ];
  expect((await openSession(SHOP).refactor("recipe_plan", { steps }))["README.md"]).toContain("Use `sum`,");
});

test("a string that the program reads, and code that looks like a reference, stay", async () => {
  const kept =
    'console.log("Call `netTotal()`");\nexport const at = (rows: number[][], netTotal: number) => rows[0][netTotal];\n';
  const files = { ...SHOP, "src/cart.ts": SHOP["src/cart.ts"] + kept };
  expect((await openSession(files).refactor("rename_plan", RENAME))["src/cart.ts"]).toContain(kept);
});

test("a string that all respells is authored, and a review leaves it to be read", async () => {
  const api = '// The netTotal of a cart.\nexport const url = "/api/netTotal";\n';
  const { root, call } = openSession({ ...SHOP, "src/api.ts": api, "run.sh": "echo netTotal\n" });
  const git = (...args) => execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@b.c", ...args], { cwd: root });
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "a"],
  ])
    git(...args);
  const { plan_id, verification, steps } = await call("rename_plan", { ...RENAME, mentions: "all" });
  expect(verification).toMatchObject({ status: "passed", mention_edits: [1, 2], authored_edits: [2] });
  await call("workspace_apply_edit", { plan_id });

  const workspace = createWorkspace(root);
  onTestFinished(() => workspace.close());
  const context = { workspace, snapshot: workspace.snapshot(), task: new Task() };
  const residual = residualPatch(await explainChanges(context, { base: "HEAD", steps, except: [] })).toString();
  expect(residual.match(/^\+(?!\+).*/gm)).toEqual(["+echo sum", '+export const url = "/api/sum";']);
});
