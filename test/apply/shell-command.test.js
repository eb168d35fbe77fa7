import { expect, test } from "vitest";
import { runShellCommand } from "../../src/apply/shell-command.js";
import { makeTree } from "../support/workspace.js";

const input = "é\r\n".repeat(200_000);

async function filterThrough(command) {
  const chunks = [];
  const filter = { input, onOutput: (chunk) => chunks.push(chunk) };
  const result = await runShellCommand(command, { cwd: makeTree(), env: {}, timeoutSeconds: 60, filter });
  return { ...result, stdout: Buffer.concat(chunks).toString() };
}

test("a filter's stdout arrives whole, apart from its stderr", async () => {
  expect(await filterThrough("cat; echo note >&2")).toEqual({
    exitCode: 0,
    timedOut: false,
    output: "note\n",
    stdout: input,
  });
});

test("a filter may exit without reading its input", async () => {
  expect(await filterThrough("exit 3")).toMatchObject({ exitCode: 3, stdout: "" });
});
