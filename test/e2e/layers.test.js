import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const SRC = fileURLToPath(new URL("../../src", import.meta.url));
const LANGUAGES = "cpp csharp dart go java markdown python rust swift typescript";

/**
 * For each folder, the rows of its entries, top first. An entry may import only itself and those on later rows.
 * "*" stands for every entry, so that none may import another.
 */
const ROWS = {
  "": [
    "cli",
    "server index.ts",
    "mcp",
    "tools",
    "analysis debug packages web",
    "refactor",
    "apply review languages",
    "model",
    "lsp",
    "plan",
    "workspace",
  ],
  languages: ["registry.ts", LANGUAGES, "shared", "api"],
  "languages/shared": ["server", "facts", "syntactic", "patterns mentions", "gaps", "assets", "tree manifests", "text"],
  "languages/typescript": [
    "language.ts virtual",
    "packages",
    "refactorings",
    "navigation facts",
    "dead-code",
    "rewrite",
    "verification",
    "semantics",
    "modules",
    "outline",
    "scopes",
    "compiler",
    "projects",
    "components",
    "frameworks syntax",
  ],
  "languages/typescript/refactorings": ["*"],
  "languages/python": [
    "language.ts",
    "refactorings",
    "navigation facts packages",
    "dead-code",
    "rewrite",
    "verification",
    "semantics",
    "projects",
    "modules",
    "syntax frameworks",
  ],
  "languages/python/refactorings": ["*"],
};

const files = fs
  .readdirSync(SRC, { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.replaceAll(path.sep, "/"));
const imports = files.flatMap((file) => {
  const text = fs.readFileSync(path.join(SRC, file), "utf8");
  const found = text.matchAll(/(?:^(?:import|export|\}).*\bfrom |\bawait import\(|=> import\()"([^"]+)"/gm);
  return [...found].map(([, specifier]) => {
    const target = path.posix.join(path.posix.dirname(file), specifier).replace(/\.js$/, ".ts");
    return { file, specifier, target: specifier.startsWith(".") ? target : undefined };
  });
});

function entryOf(folder, file) {
  const prefix = folder && `${folder}/`;
  return file?.startsWith(prefix) ? file.slice(prefix.length).split("/")[0] : undefined;
}

test.each(Object.entries(ROWS))("in src/%s every entry has a row, and imports run downwards only", (folder, rows) => {
  const rankOf = (entry) => rows.findIndex((row) => row === "*" || row.split(" ").includes(entry));
  const entries = new Set(files.flatMap((file) => entryOf(folder, file) ?? []));
  expect(entries.size).toBeGreaterThan(1);
  expect([...entries].filter((entry) => rankOf(entry) < 0)).toEqual([]);
  const upwards = imports.filter(({ file, target }) => {
    const [from, to] = [entryOf(folder, file), entryOf(folder, target)];
    return from && to && from !== to && rankOf(to) <= rankOf(from);
  });
  expect(upwards.map(({ file, target }) => `${file} imports ${target}`)).toEqual([]);
});

test("apply/ knows no language", () => {
  const layers = imports.flatMap(({ file, target }) => (entryOf("apply", file) && entryOf("", target)) ?? []);
  expect(new Set(layers)).toEqual(new Set(["apply", "plan", "workspace"]));
});

test("outside languages/, only its registry, its interface and what languages share are known", () => {
  // A debugger is for one language, and must find the same interpreter.
  const outside = imports.filter(({ file }) => !entryOf("languages", file) && file !== "debug/python.ts");
  const known = outside.flatMap(({ target }) => entryOf("languages", target) ?? []);
  expect(new Set(known)).toEqual(new Set(["registry.ts", "api", "shared"]));
});

test("only mcp/ imports the MCP SDK", () => {
  const users = imports.filter(({ specifier }) => specifier.startsWith("@modelcontextprotocol/"));
  expect(new Set(users.map(({ file }) => entryOf("", file)))).toEqual(new Set(["mcp"]));
});
