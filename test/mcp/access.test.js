import { expect, test } from "vitest";
import { assertCallable, isListed } from "../../src/mcp/access.js";
import { parseToolsets } from "../../src/tools/definition/toolsets.js";
import { allTools } from "../../src/tools/registry.js";

const toolIn = (toolset) => ({ name: "sample", effect: "read", toolset });
const access = (list) => ({ toolsets: parseToolsets(list), readOnly: false });

test("an unlisted toolset is either callable, or off with an error that gives the flag", () => {
  expect(["core", "editor", "web"].map((name) => isListed(toolIn(name), access("")))).toEqual([true, false, false]);
  expect(() => assertCallable(toolIn("editor"), access(""))).not.toThrow();
  expect(() => assertCallable(toolIn("web"), access("files"))).toThrow("--toolsets web");
});

test.each(["files, web", "all"])("--toolsets %j adds to the core", (list) => {
  expect(["core", "files", "web"].every((name) => isListed(toolIn(name), access(list)))).toBe(true);
  expect(() => assertCallable(toolIn("tenants"), access(list))).toThrow("is off");
});

test("--no-commands drops exactly the tools that run a project's programs", async () => {
  const strict = { ...access("all"), commands: false };
  const dropped = (await allTools()).filter((tool) => isListed(tool, access("all")) && !isListed(tool, strict));
  expect(dropped.map(({ name }) => name).sort()).toEqual(["debug_run", "update_dependencies", "update_dependency"]);
  for (const tool of dropped) expect(() => assertCallable(tool, strict)).toThrow("--no-commands");
});
