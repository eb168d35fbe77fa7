import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { publicInterfaceOf } from "../support/public-interface.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

test("every tool, argument, result field, flag and export of the first release is still there", async () => {
  const released = fs.readFileSync(`${ROOT}/fixtures/formats/interface-1.txt`, "utf8").trim().split(/\r?\n/);
  const today = await publicInterfaceOf(ROOT);
  expect(released.filter((line) => !today.includes(line))).toEqual([]);

  // A call that worked then must not lack an argument now.
  const required = today.filter((line) => /^argument \S+$/.test(line) && !today.includes(`${line} is optional`));
  const isOnReleased = (line) => released.includes(line.replace(/\.\w+$/, "").replace(/^argument (\w+)$/, "tool $1"));
  expect(required.filter((line) => isOnReleased(line) && !released.includes(line))).toEqual([]);
});
