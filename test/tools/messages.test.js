import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { sarifOf } from "../../src/analysis/formats/sarif.js";
import { applyPlan } from "../../src/apply/index.js";
import { Compiler } from "../../src/languages/typescript/compiler/compiler.js";
import { Session } from "../../src/tools/session/session.js";
import { setUp, step } from "../apply/support.js";
import { makeTree, rejectionOf } from "../support/workspace.js";

function open(files) {
  const session = new Session({ root: makeTree(files) });
  onTestFinished(() => session.close());
  return session;
}

const CHILDREN = `/proc/self/task/${process.pid}/children`;

test.runIf(fs.existsSync(CHILDREN))("a compiler that is killed in mid-call is named, and then replaced", async () => {
  const session = open({ "a.ts": "" });
  const children = () => fs.readFileSync(CHILDREN, "utf8").match(/\d+/g) ?? [];
  const earlier = children();
  // A text that was parsed before would not reach the compiler.
  let count = 0;
  const parse = (workspace) => workspace.resource(Compiler).parse([{ path: "a.ts", text: `let a${count++}` }]);
  const error = await rejectionOf(
    session.run({}, async ({ workspace }) => {
      parse(workspace);
      const started = children().filter((pid) => !earlier.includes(pid));
      expect(started).toHaveLength(1);
      process.kill(Number(started[0]), "SIGKILL");
      for (;;) parse(workspace);
    }),
  );
  expect(error).toMatchObject({ name: "E_LANGUAGE_SERVER", message: expect.stringContaining("Try again") });
  expect(await session.run({}, async ({ workspace }) => parse(workspace).length)).toBe(1);
});

test.runIf(fs.existsSync("/dev/full"))("a full disk is named", async () => {
  const error = await rejectionOf(open({}).run({}, async () => fs.writeFileSync("/dev/full", "plan")));
  expect(error).toMatchObject({ name: "E_LIMIT_EXCEEDED", message: expect.stringContaining("The disk is full") });
});

test.runIf(process.platform === "linux")("a path in another Unicode form gets the stored spelling", async () => {
  const folder = "café".normalize("NFD");
  const session = open({ [`${folder}/a.md`]: "" });
  for (const [tool, args, existing_path] of [
    ["read_file", { path: "café/a.md".normalize() }, `${folder}/a.md`],
    ["move_plan", { path: "café".normalize(), destination: "bar" }, folder],
  ]) {
    const error = await rejectionOf(session.call(tool, args));
    expect(error).toMatchObject({ message: expect.stringContaining("Unicode form"), details: { existing_path } });
  }
});

test.each([
  ["\n", "\r\n"],
  ["\r\n", "\n"],
])("a plan made on %j names the line ends and replan on %j", async (planned, found) => {
  const { plan, write, context } = setUp({ "a.txt": `total${planned}` });
  const made = await plan(step.rename("total", "sum"));
  write("a.txt", `total${found}`);
  expect((await rejectionOf(applyPlan(context(), made))).message).toMatch(/only in its line ends.*mortise replan/);
  write("a.txt", `a total${found}`);
  expect((await rejectionOf(applyPlan(context(), made))).message).toContain("a.txt has changed");
});

test("SARIF has paths from the top of the repository, and at most the 25,000 most severe results", () => {
  const top = makeTree({ ".git/HEAD": "", "my app/a.ts": "" });
  const start = { line: 1, character: 0 };
  const finding = { kind: "k", message: "", location: { file_path: "a.ts", range: { start, end: start } } };
  const findings = [...Array(25_000).fill({ ...finding, severity: "low" }), { ...finding, severity: "high" }];
  const [run] = sarifOf({ findings, metadata: {} }, path.join(top, "my app"), "1").runs;
  expect([run.results.length, run.results[0].level]).toEqual([25_000, "error"]);
  expect(run.results[0].locations[0].physicalLocation.artifactLocation.uri).toBe("my%20app/a.ts");
  expect(run.originalUriBaseIds.SRCROOT.uri).toBe(pathToFileURL(`${top}/`).href);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain("25001");
});
