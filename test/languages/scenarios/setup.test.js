import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { mortise } from "../../support/cli.js";
import { makeTree, rejectionOf } from "../../support/workspace.js";
import { describeWith } from "./suite.js";

const config = (servers) => ({ "mortise.config.json": JSON.stringify({ servers }) });
const GO = { "go.mod": "module example.test/a\n\ngo 1.21\n", "a.go": "package a\n\nfunc Area() {}\n" };
const NO_GOPLS = config({ go: { command: ["mortise-no-such-server"] } });
const renameIn = (files, path, symbol) => openSession(files).call("rename_plan", { path, symbol, new_name: "Size" });

test("a missing server is named with its install command", async () => {
  const { name, details } = await rejectionOf(renameIn({ ...GO, ...NO_GOPLS }, "a.go", "Area"));
  expect([name, details.install]).toEqual(["E_NO_LANGUAGE_SERVER", expect.stringContaining("go install")]);
});

test("doctor says what works and what to install", () => {
  const root = makeTree({ ...GO, ...NO_GOPLS, "a.py": "x = 1\n" });
  const { languages } = mortise(root, ["doctor", "--json"]).json;
  expect(languages).toMatchObject([
    { language: "python", server: "basedpyright", status: "ready", operations: expect.arrayContaining(["rename"]) },
    { language: "go", status: "missing", operations: expect.not.arrayContaining(["rename"]) },
  ]);
  expect(mortise(root, ["doctor"]).stdout).toMatch(/Go, 1 file, gopls: missing\n.*go install/);
});

describe("a server from the config", () => {
  test("renames and verifies", async () => {
    const server = createRequire(import.meta.url).resolve("basedpyright/langserver.index.js");
    const tree = await openSession({
      ...config({
        snake: { command: [process.execPath, server, "--stdio"], extensions: [".py"], language_id: "python" },
      }),
      "a.py": "def area() -> int:\n    return 1\n",
      "b.py": "from a import area\n\nprint(area())\n",
    }).refactor("rename_plan", { path: "a.py", symbol: "area", new_name: "size" });
    expect(tree["b.py"]).toBe("from a import size\n\nprint(size())\n");
  });

  test("needs a command and extensions", async () => {
    const error = await rejectionOf(renameIn({ ...GO, ...config({ golang: { command: ["gopls"] } }) }, "a.go", "Area"));
    expect([error.name, error.details.language]).toEqual(["E_INVALID_CONFIG", "golang"]);
  });
});

const UNLOADABLE = {
  Go: [{ ...GO, "go.mod": "modul a\n" }, "a.go", "Area"],
  Rust: [{ "Cargo.toml": "[package]\n", "src/lib.rs": "pub fn area() {}\n" }, "src/lib.rs", "area"],
  Java: [
    { "pom.xml": "<project><dependency>", "src/main/java/Area.java": "class Area {}\n" },
    "src/main/java/Area.java",
    "Area",
  ],
  "C#": [{ "A.csproj": "<Project", "Area.cs": "class Area {}\n" }, "Area.cs", "Area"],
};

for (const [language, request] of Object.entries(UNLOADABLE)) {
  describeWith(language, `a fresh ${language} server`, () => {
    test("that cannot load the project is an error", async () => {
      const { name, message } = await rejectionOf(renameIn(...request));
      expect([name, message]).toEqual(["E_LANGUAGE_SERVER", expect.stringContaining("could not load the project")]);
    });
  });
}
