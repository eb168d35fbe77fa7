import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { loadPlan } from "../../../src/plan/store.js";
import { checkPlan } from "../../../src/tools/plans/check.js";
import { planSteps } from "../../../src/tools/plans/steps.js";
import { Session } from "../../../src/tools/session/session.js";
import { openSession } from "../../support/cases.js";
import { readTree, rejectionOf, TS_PROJECT } from "../../support/workspace.js";

const PROJECT = {
  ...TS_PROJECT,
  "src/rate.ts": "export const rate = 2;\n",
  "src/main.ts": 'import { rate } from "./rate.js";\nconsole.log(rate);\n',
};
const NOTES = { "a.txt": "one\r\ntwo\r\n", "docs/b.txt": "three" };
const range = (line, from, to, endLine = line) => ({
  start: { line, character: from },
  end: { line: endLine, character: to },
});

async function inContext(root, work) {
  const session = new Session({ root });
  return session.run({}, work).finally(() => session.close());
}

/** A dry run changes nothing and its plan passes `check`; the real call gives the same plan; undo restores every byte. */
async function write(files, tool, args, { isSound = true } = {}) {
  const { root, call } = openSession(files);
  const given = typeof args === "function" ? args(root) : args;
  const before = readTree(root, "latin1");
  const preview = await call(tool, { ...given, dry_run: true });
  expect(preview).toMatchObject({ success: true, status: "preview", applied: false });
  await inContext(root, async (context) => {
    const plan = loadPlan(context.workspace, preview.plan_id);
    expect(JSON.stringify(plan)).not.toContain(root);
    if (isSound) await checkPlan(context, plan);
  });
  expect(readTree(root, "latin1")).toEqual(before);
  const result = await call(tool, given);
  expect(result).toMatchObject({ status: "applied", plan_id: preview.plan_id });
  const [after, bytes] = [readTree(root), readTree(root, "latin1")];
  await call("workspace_undo");
  expect(readTree(root, "latin1")).toEqual(before);
  return { result, after, bytes };
}

async function refusal(files, tool, args) {
  const { root, call } = openSession(files);
  const before = readTree(root, "latin1");
  const error = await rejectionOf(call(tool, args));
  expect(readTree(root, "latin1")).toEqual(before);
  return error;
}

describe("create, write and delete", () => {
  test("create makes the folders above, and overwrites only when asked", async () => {
    const { result, after } = await write(NOTES, "create_file", (root) => ({
      file_path: `${root}/x/y/z.txt`,
      content: "a\r\nb\n",
    }));
    expect(result).toMatchObject({ created: true, path: "x/y/z.txt" });
    expect(after["x/y/z.txt"]).toBe("a\r\nb\n");
    expect((await refusal(NOTES, "create_file", { path: "a.txt", force: true })).name).toBe("E_ALREADY_EXISTS");
    expect((await write(NOTES, "create_file", { path: "a.txt", overwrite: true })).after["a.txt"]).toBe("");
  });

  test.each([
    ["UTF-8 with a BOM", Buffer.from("\ufeffold\r\n"), Buffer.from("\ufeffnéw\n")],
    ["UTF-16", Buffer.from("\ufeffold\r\n", "utf16le"), Buffer.from("\ufeffnéw\n", "utf16le")],
    ["binary", Buffer.from([0, 255, 0, 1]), Buffer.from("néw\n")],
  ])("write replaces the text of a file in %s", async (_name, old, expected) => {
    const { bytes } = await write({ "a.txt": old }, "write_file", { path: "a.txt", content: "néw\n" });
    expect(bytes["a.txt"]).toBe(expected.toString("latin1"));
  });

  test("a raw write goes ahead, unformatted, and warns of the errors that it brings", async () => {
    const files = { ...PROJECT, "mortise.config.json": '{"formatter": "tr a-z A-Z"}' };
    const content = "export const other = 2;\n";
    const { result, after } = await write(files, "write_file", { path: "src/rate.ts", content }, { isSound: false });
    expect(after["src/rate.ts"]).toBe(content);
    expect(result.warnings).toMatchObject([{ code: "new_error", path: "src/main.ts", line: 1 }]);
  });

  test.each([
    ["../out.txt", "E_OUTSIDE_WORKSPACE"],
    [".git/config", "E_PERMISSION_DENIED"],
    ["docs", "E_INVALID_ARGUMENT"],
    ["a.txt/below", "E_ALREADY_EXISTS"],
  ])("writing %s is refused", async (path, name) => {
    expect((await refusal(NOTES, "write_file", { path, content: "x" })).name).toBe(name);
  });

  test("delete is refused while the file is imported, unless forced", async () => {
    expect((await refusal(PROJECT, "delete_file", { path: "src/rate.ts" })).name).toBe("E_STILL_REFERENCED");
    const { result, after } = await write(
      PROJECT,
      "delete_file",
      { path: "src/rate.ts", force: true },
      { isSound: false },
    );
    expect(result.deleted).toBe(true);
    expect(after["src/rate.ts"]).toBeUndefined();
  });

  test("a missing file is an error, and with force is reported", async () => {
    const { call } = openSession(NOTES);
    expect((await rejectionOf(call("delete_file", { path: "no.txt" }))).name).toBe("E_FILE_NOT_FOUND");
    expect(await call("delete_file", { path: "no.txt", force: true })).toMatchObject({
      success: true,
      deleted: false,
      reason: "not_exists",
    });
  });
});

describe("read and list", () => {
  test("read decodes and pages", async () => {
    const { call } = openSession({
      "a.txt": Buffer.from("\ufeffé\r\nb\r\nc", "utf16le"),
      "b.bin": Buffer.from([0, 255]),
      ".git/config": "",
    });
    expect(await call("read_file", { path: "a.txt" })).toMatchObject({
      content: "é\r\nb\r\nc",
      total: 3,
      has_more: false,
    });
    expect(await call("read_file", { path: "a.txt", offset: 1, limit: 1 })).toMatchObject({
      content: "b\r\n",
      has_more: true,
    });
    expect((await rejectionOf(call("read_file", { path: "b.bin" }))).name).toBe("E_UNSUPPORTED_ENCODING");
    expect((await rejectionOf(call("read_file", { path: ".git/config" }))).name).toBe("E_PERMISSION_DENIED");
  });

  test("list honours .gitignore, depth and a pattern", async () => {
    const { call } = openSession({
      ".gitignore": "*.log\n",
      "a.log": "",
      "a.md": "",
      "src/b.md": "",
      "src/c.txt": "",
      "src/deep/d.md": "",
    });
    expect(await call("list_files")).toMatchObject({ files: [".gitignore", "a.md"], directories: ["src"] });
    expect(await call("list_files", { path: "src", pattern: "*.md" })).toMatchObject({
      files: ["src/b.md"],
      directories: ["src/deep"],
    });
    expect((await call("list_files", { path: "src", pattern: "deep/*" })).files).toEqual(["src/deep/d.md"]);
    expect(await call("list_files", { recursive: true, pattern: "*.md", limit: 2 })).toMatchObject({
      files: ["a.md", "src/b.md"],
      total: 3,
      has_more: true,
    });
  });
});

describe("rename", () => {
  test("a file takes its importers along", async () => {
    const { result, after } = await write(PROJECT, "rename_file", {
      old_path: "src/rate.ts",
      new_path: "src/tax/vat.ts",
    });
    expect(after["src/main.ts"]).toContain('"./tax/vat.js"');
    expect(result.import_updates).toEqual({ files_updated: 1, imports_updated: 1, updated_paths: ["src/main.ts"] });
  });

  test("a directory reports its own edited files at their new paths", async () => {
    const files = { ...PROJECT, "src/ui/view.ts": 'export { rate } from "../rate.js";\n' };
    const { result } = await write(files, "rename_directory", { old_path: "src/ui", new_path: "src/app/ui/" });
    expect(result).toMatchObject({ files_moved: 1, import_updates: { updated_paths: ["src/app/ui/view.ts"] } });
    expect((await refusal(files, "rename_file", { old_path: "src/ui", new_path: "x" })).message).toContain(
      "rename_directory",
    );
  });
});

describe("batch_execute", () => {
  test("each operation sees those before it", async () => {
    const { result, after } = await write(PROJECT, "batch_execute", {
      operations: [
        { type: "create_file", path: "src/new.ts", content: 'export { rate } from "./rate.js";\n' },
        { type: "rename_file", old_path: "src/rate.ts", new_path: "src/vat.ts" },
        { type: "write_file", file_path: "src/rate.ts", content: "export {};\n" },
        { type: "delete_file", path: "src/main.ts" },
      ],
    });
    expect(after).toMatchObject({ "src/new.ts": 'export { rate } from "./vat.js";\n', "src/rate.ts": "export {};\n" });
    expect(result.results.map(({ changed }) => changed)).toEqual([true, true, true, true]);
    expect(result.files_modified).toEqual(["src/main.ts", "src/new.ts", "src/rate.ts", "src/vat.ts"]);
  });

  test.each([
    [{ type: "create_file", path: "new.txt" }, "E_ALREADY_EXISTS"],
    [{ type: "rename_file", old_path: "no.txt", new_path: "b.txt" }, "E_FILE_NOT_FOUND"],
    [{ type: "workspace_undo" }, "E_INVALID_ARGUMENT"],
    [{ type: "delete_file", path: "a.txt", dry_run: true }, "E_INVALID_ARGUMENT"],
  ])("a failure at %j writes nothing", async (operation, name) => {
    const operations = [{ type: "create_file", path: "new.txt" }, operation];
    expect(await refusal(NOTES, "execute_batch", { operations })).toMatchObject({ name, details: { failed_at: 1 } });
  });
});

test("as a step, a tool that writes is only planned", async () => {
  const { root } = openSession(NOTES);
  const steps = [{ tool: "delete_file", args: { path: "a.txt" } }];
  const plan = await inContext(root, (context) =>
    planSteps(context, steps, { verify: true, refusal: "E_INVALID_PLAN" }),
  );
  expect(plan.summary.deleted_files).toBe(1);
  expect(readTree(root)).toEqual(NOTES);
});

describe("apply_workspace_edit", () => {
  test("changes are keyed by path or URI, and follow the file's line ends", async () => {
    const { result, after } = await write(NOTES, "apply_workspace_edit", (root) => ({
      changes: {
        [pathToFileURL(`${root}/a.txt`).href]: [
          { range: range(1, 0, 3), newText: "2\n3" },
          { range: range(0, 0, 0), newText: "0 " },
        ],
        "docs/b.txt": [{ range: range(0, 0, 0, 1), newText: "all" }],
      },
    }));
    expect(after).toEqual({ "a.txt": "0 one\r\n2\r\n3\r\n", "docs/b.txt": "all" });
    expect(result).toMatchObject({ files_modified: ["a.txt", "docs/b.txt"], total_edits: 3 });
  });

  test("documentChanges apply in order", async () => {
    const edit = (uri, to, newText) => ({
      textDocument: { uri, version: 3 },
      edits: [{ range: range(0, 0, to), newText }],
    });
    const documentChanges = [
      { kind: "rename", oldUri: "a.txt", newUri: "docs/b.txt", options: { overwrite: true } },
      edit("docs/b.txt", 3, "first"),
      edit("docs/b.txt", 5, "second"),
      { kind: "create", uri: "a.txt" },
      edit("a.txt", 0, "new"),
      { kind: "create", uri: "a.txt", options: { ignoreIfExists: true } },
      { kind: "delete", uri: "no.txt", options: { ignoreIfNotExists: true } },
    ];
    expect((await write(NOTES, "apply_workspace_edit", { documentChanges })).after).toEqual({
      "a.txt": "new",
      "docs/b.txt": "second\r\ntwo\r\n",
    });
  });

  test.each([
    [[range(0, 0, 2), range(0, 1, 3)], /overlap at a.txt:1/],
    [[range(0, 0, 4)], /out of bounds: that line ends at character 3/],
    [[range(9, 0, 0)], /out of bounds: the file ends/],
    [[range(0, 2, 1)], /ends before it starts/],
  ])("the ranges %j are refused", async (ranges, message) => {
    const changes = { "a.txt": ranges.map((each) => ({ range: each, newText: "x" })) };
    expect((await refusal(NOTES, "apply_workspace_edit", { changes })).message).toMatch(message);
  });

  test("a folder goes only when asked, and not with ignored files in it", async () => {
    const files = { ...NOTES, ".gitignore": ".env\n", "docs/.env": "x" };
    const deletion = (options) => ({ documentChanges: [{ kind: "delete", uri: "docs", options }] });
    expect((await refusal(files, "apply_workspace_edit", deletion({}))).message).toContain("recursive");
    expect((await refusal(files, "apply_workspace_edit", deletion({ recursive: true }))).message).toContain(
      "docs/.env",
    );
  });
});

describe("apply_edits", () => {
  const location = { start_line: 1, start_column: 13, end_line: 1, end_column: 17 };
  const edit_plan = {
    source_file: "src/rate.ts",
    edits: [{ edit_type: "rename", location, original_text: "rate", new_text: "vat" }],
    dependency_updates: [{ target_file: "src/main.ts", old_reference: "{ rate }", new_reference: "{ vat as rate }" }],
    metadata: { intent: "rename" },
    validations: [],
  };

  test("edits a file and its dependents", async () => {
    const { after } = await write(PROJECT, "execute_edits", { edit_plan, validate_before_apply: true });
    expect(after["src/rate.ts"]).toBe("export const vat = 2;\n");
    expect(after["src/main.ts"]).toContain("{ vat as rate }");
  });

  test.each([
    [
      { edits: [{ location, original_text: "cost", new_text: "vat" }] },
      /expects the original text "cost", but the file has "rate"/,
    ],
    [
      { dependency_updates: [{ target_file: "src/main.ts", old_reference: "./rate", new_reference: "./vat" }] },
      /does not hold/,
    ],
    [{ validations: [{ command: "true" }] }, /must be empty/],
  ])("refuses %j", async (change, message) => {
    expect((await refusal(PROJECT, "apply_edits", { edit_plan: { ...edit_plan, ...change } })).message).toMatch(
      message,
    );
  });
});
