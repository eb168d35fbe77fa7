import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { rejectionOf, TS_PROJECT } from "../../support/workspace.js";

test.each([
  ["half of a surrogate pair", "\ud800.txt", "E_INVALID_ARGUMENT"],
  ["too long for a disk", `${"é".repeat(128)}.txt`, "E_INVALID_NAME"],
  ["a dangling link", "dangling.txt", "E_ALREADY_EXISTS"],
])("a destination that is %s is refused while planning", async (_, new_name, name) => {
  const { call } = openSession({ "a.txt": "", "dangling.txt": { link: "nowhere" } });
  expect((await rejectionOf(call("rename_plan", { kind: "file", path: "a.txt", new_name }))).name).toBe(name);
});

test("a file with a backslash in its name, as an archive from Windows leaves, stops nothing", async () => {
  const { call } = openSession({ ...TS_PROJECT, "a.ts": "const a = 1;\n", "src\\b.ts": "export {};\n" });
  expect((await call("write_file", { path: "a.ts", content: "const b = 1;\n" })).verification.status).toBe("passed");
});
