import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { TSC } from "../support/cases.js";
import { makeTree } from "../support/workspace.js";
import { applyAndUndo, describeWithProgram, refusalOf, run } from "./support.js";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const project = (...references) =>
  json({
    extends: "../../base.json",
    compilerOptions: { rootDir: "src", outDir: "dist" },
    include: ["src"],
    references: references.map((path) => ({ path })),
  });
const manifest = (name, dependencies) =>
  json({ name, version: "1.0.0", type: "module", exports: "./dist/index.js", dependencies });

const SHOP = {
  ".gitignore": "dist\n",
  "package.json": json({ name: "shop", private: true, workspaces: ["packages/*"] }),
  "base.json": json({
    compilerOptions: { strict: true, composite: true, module: "nodenext", lib: ["es2022", "dom"], types: [] },
  }),
  "tsconfig.json": '{\n  "files": [],\n  "references": [\n    { "path": "./packages/app" } // the program\n  ]\n}\n',
  "packages/base/package.json": manifest("@shop/base"),
  "packages/base/tsconfig.json": project(),
  "packages/base/src/index.ts": "export const CENTS = 100;\n",
  "packages/app/package.json": manifest("@shop/app", { "@shop/base": "*" }),
  "packages/app/tsconfig.json": project("../base"),
  "packages/app/src/index.ts":
    'import { label, round } from "./money.js";\nimport { vat } from "./tax/rates.js";\nconsole.log(label(round(1.239)), vat);\n',
  "packages/app/src/money.ts": `import { CENTS } from "@shop/base";
export function round(n: number): number { return Math.round(n * CENTS) / CENTS; }
export function label(n: number): string { return \`€\${round(n)}\`; }
`,
  "packages/app/src/tax/index.ts": "export const base = 10;\n",
  "packages/app/src/tax/rates.ts": 'import { base } from "./index.js";\nexport const vat = base * 2;\n',
};

/** Links the workspace's packages with the real npm, builds with `tsc -b`, and runs the program. */
async function outputOfBuild(files, entry = "packages/app/dist/index.js") {
  const root = makeTree(files);
  await run(
    root,
    "npm",
    "install",
    "--offline",
    "--no-audit",
    "--no-fund",
    "--no-update-notifier",
    "--ignore-scripts",
    "--cache",
    makeTree(),
  );
  await run(root, process.execPath, TSC, "-b");
  expect(fs.existsSync(path.join(root, entry))).toBe(true);
  return run(root, process.execPath, entry);
}

describeWithProgram("npm", "npm workspaces", () => {
  test("a package that moves out of the globs is named, and still builds", async () => {
    const { after } = await applyAndUndo(SHOP, "rename_directory", {
      old_path: "packages/base",
      new_path: "libs/core/base",
    });
    expect(JSON.parse(after["package.json"]).workspaces).toEqual(["packages/*", "libs/core/base"]);
    expect(await outputOfBuild(after)).toBe("€1.24 20");
  });

  test("a module becomes a package, with the dependencies and references that it needs", async () => {
    const args = { source_module: "packages/app/src/money.ts", target_package: "packages/money" };
    const { result, after } = await applyAndUndo(SHOP, "extract_module_to_package", args, { check: true });
    expect(result).toMatchObject({
      package_name: "@shop/money",
      symbols_moved: ["round", "label"],
      install_command: "npm install",
      warnings: [],
      verification: { status: "passed" },
    });
    expect(after["packages/app/src/index.ts"]).toContain('from "@shop/money";');
    expect(after["tsconfig.json"]).toContain(
      '"./packages/app" }, // the program\n    { "path": "./packages/money" }\n',
    );
    expect(JSON.parse(after["packages/money/package.json"]).dependencies).toEqual({ "@shop/base": "*" });
    expect(await outputOfBuild(after)).toBe("€1.24 20");
  });

  test.each([
    [
      "named symbols",
      { source_module: "packages/app/src/money.ts", symbols: ["round"] },
      'import { round } from "@shop/part";',
    ],
    ["a folder", { source_module: "packages/app/src/tax" }, 'import { vat } from "@shop/part/rates";'],
  ])("%s can be extracted too", async (_name, args, line) => {
    const { after } = await applyAndUndo(SHOP, "extract_module_to_package", { ...args, target_package: "@shop/part" });
    expect(after["packages/app/src/index.ts"]).toContain(line);
    expect(await outputOfBuild(after)).toBe("€1.24 20");
  });

  test("a lone package becomes a workspace", async () => {
    const files = {
      "package.json": json({ name: "solo", type: "module" }),
      "tsconfig.json": json({ compilerOptions: { module: "nodenext", rootDir: "src", outDir: "dist", types: [] } }),
      "src/main.ts": 'import { two } from "./two.js";\nconsole.log(two);\n',
      "src/two.ts": "export const two = 2;\n",
    };
    const { after } = await applyAndUndo(files, "extract_module_to_package", {
      source_module: "src/two.ts",
      target_package: "solo-two",
    });
    expect(await outputOfBuild(after, "dist/main.js")).toBe("2");
  });

  test.each([
    [
      { source_module: "packages/app/src/tax/rates.ts" },
      /dependency cycle[\s\S]*imports packages\/app\/src\/tax\/index.ts/,
    ],
    [{ source_module: "packages/app/src/money.ts", symbols: ["label"] }, /cycle/],
    [{ source_module: "packages/app/src/money.ts", target_package: "packages/base" }, /already exists/],
    [{ source_module: "packages/app/src/money.ts", target_package: "Big Money" }, /cannot name an npm package/],
  ])("%j is refused", async (args, message) => {
    expect((await refusalOf(SHOP, "extract_module_to_package", { target_package: "part", ...args })).message).toMatch(
      message,
    );
  });
});

describe("lists of members keep their comments and layout", () => {
  const move = async (files, old_path, new_path) =>
    (await applyAndUndo(files, "rename_directory", { old_path, new_path, verify: false, force: true })).after;
  const packages = { "apps/a/package.json": "{}", "apps/b/package.json": "{}", "tool/package.json": "{}" };

  test.each([
    ["tool", "x/tool", "packages:\r\n  # Ours\r\n  - 'apps/*' # all\r\n  - x/tool\r\n"],
    ["apps", "web", "packages:\r\n  # Ours\r\n  - 'web/*' # all\r\n  - tool\r\n"],
    ["apps/a", "a", "packages:\r\n  # Ours\r\n  - 'apps/*' # all\r\n  - tool\r\n  - \"a\"\r\n"],
  ])("pnpm: %s moves to %s", async (from, to, expected) => {
    const files = { ...packages, "pnpm-workspace.yaml": "packages:\r\n  # Ours\r\n  - 'apps/*' # all\r\n  - tool\r\n" };
    expect((await move(files, from, to))["pnpm-workspace.yaml"]).toBe(expected);
  });

  test("go.work and a replacement", async () => {
    const files = {
      "go.work": 'go 1.22\n\nuse (\n\t./app // main\n\t"lib"\n)\n',
      "app/go.mod": "module app\n\nreplace lib => ../lib\n",
      "lib/go.mod": "module lib\n",
      "lib/lib.go": "package lib\n",
    };
    expect(await move(files, "lib", "pkg/lib")).toMatchObject({
      "go.work": 'go 1.22\n\nuse (\n\t./app // main\n\t"pkg/lib"\n)\n',
      "app/go.mod": "module app\n\nreplace lib => ../pkg/lib\n",
    });
  });

  describeWithProgram("mvn", "Maven", () => {
    test("a module that moves deeper still finds its parent", async () => {
      const id = "<groupId>g</groupId>\n    <artifactId>all</artifactId>\n    <version>1</version>";
      const files = {
        "pom.xml": `<project><modelVersion>4.0.0</modelVersion>${id}<packaging>pom</packaging>\n<modules><!-- <module>core</module> --><module>core</module></modules></project>`,
        "core/pom.xml": `<project><modelVersion>4.0.0</modelVersion>\n  <parent>\n    ${id}\n  </parent><artifactId>core</artifactId></project>`,
        "core/src/main/java/shop/Cart.java": "package shop;\npublic class Cart {}\n",
      };
      const after = await move(files, "core", "libs/core");
      expect(after["pom.xml"]).toContain("<!-- <module>core</module> --><module>libs/core</module>");
      expect(after["libs/core/pom.xml"]).toContain(
        "</version>\n    <relativePath>../../pom.xml</relativePath>\n  </parent>",
      );
      expect(after["libs/core/src/main/java/shop/Cart.java"]).toBe(files["core/src/main/java/shop/Cart.java"]);
      expect(
        await run(makeTree(after), "mvn", "--offline", "--batch-mode", `-Dmaven.repo.local=${makeTree()}`, "validate"),
      ).toContain("BUILD SUCCESS");
    });
  });
});
