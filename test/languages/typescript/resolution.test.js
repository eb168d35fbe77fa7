import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { checkLanguages } from "../../../src/analysis/language-support.js";
import { viewOf } from "../../../src/languages/typescript/compiler/compiler.js";
import { resolvedReferencesOf } from "../../../src/languages/typescript/modules/resolution.js";
import { openSession, TSC } from "../../support/cases.js";
import { expectOutcomes, remove, rename } from "../../support/outcomes.js";
import { openWorkspace, readTree, rejectionOf, TS_PROJECT } from "../../support/workspace.js";

const json = JSON.stringify;
const modules = (...names) => Object.fromEntries(names.map((name) => [name, "export const a = 1;\n"]));
const importing = (...specifiers) => specifiers.map((each, at) => `export * as m${at} from "${each}";\n`).join("");
const move = (path, destination) => [
  "move_plan",
  { kind: /\.\w+$/.test(path) ? "file" : "directory", path, destination },
];
const gapsOf = ({ verification }) => (verification.gaps ?? []).map(({ code, path }) => `${code} ${path}`);

test("each import leads where tsc says", () => {
  const specifiers = [
    "lib",
    "lib/dual",
    "lib/custom",
    "lib/x/a",
    "lib/x/secret/a",
    "lib/node",
    "lib/hidden",
    "#own",
    "@/a",
    "./b",
  ];
  const projects = {
    bundler: { module: "esnext", moduleResolution: "bundler" },
    custom: {
      module: "esnext",
      moduleResolution: "bundler",
      customConditions: ["source"],
      moduleSuffixes: [".ios", ""],
    },
    commonjs: { module: "commonjs" },
    node: { module: "nodenext" },
  };
  const files = {
    "package.json": json({ workspaces: ["*"], devDependencies: { typescript: "7" } }),
    "node_modules/lib": { link: "../lib" },
    "node_modules/base/package.json": json({ exports: { "./*": { require: "./configs/*.json" } } }),
    "node_modules/base/configs/app.json": `{ "compilerOptions": { "types": [], "paths": { "@/*": ["\${configDir}/src/*"] } } }`,
    "lib/package.json": json({
      name: "lib",
      exports: {
        ".": { "react-server": "./server.ts", default: "./index.ts" },
        "./dual": { import: "./esm.ts", require: "./cjs.ts" },
        "./custom": { source: "./source.ts", default: "./index.ts" },
        "./node": { browser: "./esm.ts", node: { require: "./server.ts" }, default: "./index.ts" },
        "./hidden": { types: null, default: "./index.ts" },
        "./x/*": "./x/*.ts",
        "./x/secret/*": null,
      },
    }),
    ...modules(...["server", "index", "esm", "cjs", "source", "x/a", "x/secret/a"].map((name) => `lib/${name}.ts`)),
  };
  for (const [name, compilerOptions] of Object.entries(projects)) {
    const imports = { "#own": { source: "./src/a.ts", require: "./src/b.ios.ts", default: "./src/b.ts" } };
    Object.assign(files, modules(`${name}/src/a.ts`, `${name}/src/b.ts`, `${name}/src/b.ios.ts`), {
      [`${name}/package.json`]: json({ name, imports, dependencies: { lib: "*" } }),
      [`${name}/tsconfig.json`]: json({ extends: "base/app", compilerOptions }),
      [`${name}/src/main.ts`]: importing(...specifiers),
      [`${name}/src/other.mts`]: importing("lib/dual", "lib/node", "#own"),
    });
  }
  const { root, context } = openWorkspace(files);
  for (const name of Object.keys(projects)) {
    const args = [TSC, "-p", name, "--traceResolution", "--listFilesOnly"];
    const { stdout } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
    const steps = stdout.matchAll(
      /Resolving module '(.*)' from '(.*)'\.[\s\S]*?Module name '\1' was (?:not|successfully) resolved(?: to '(.*?)')?/g,
    );
    const byTsc = [...steps].map(([, specifier, from, to]) => [
      path.relative(root, from),
      specifier,
      to && path.relative(root, to),
    ]);
    const answers = viewOf(context()).graph.resolveAll(byTsc.map(([file, specifier]) => ({ file, specifier })));
    const ours = byTsc.map(([file, specifier], at) => [file, specifier, answers[at][0]]);
    expect(byTsc).toHaveLength(specifiers.length + 3);
    expect.soft(ours, name).toEqual(byTsc);
  }
}, 60_000);

test("the aliases of tools are read from their syntax", () => {
  const configs = {
    "vite.config.ts": [
      `import { fileURLToPath } from "node:url";
      const at = (p: string) => fileURLToPath(new URL(p, import.meta.url));
      const alias = { "@": at("./src"), vue: "vue/dist/vue.js" };
      export default defineConfig(() => ({ resolve: { alias } }));`,
      "@/a",
    ],
    "vite.config.js": ['export default { resolve: { alias: [{ find: /^~\\//, replacement: "/src/" }] } };', "~/a"],
    "build/webpack.base.js": [
      `function resolve(dir) { return path.join(__dirname, "..", dir); }
      module.exports = { resolve: { alias: { only$: resolve("src/a.js") } } };`,
      "only",
    ],
    "webpack.config.js": ['module.exports = { resolve: { modules: [path.resolve("src"), "node_modules"] } };', "a"],
    "vue.config.js": [`module.exports = (c) => c.resolve.alias.set("x", "y").set("_", \`\${__dirname}/src\`);`, "_/a"],
    "next.config.js": ['module.exports = (c) => { c.resolve.alias["~"] = __dirname + "/src"; };', "~/a"],
    "package.json": [json({ jest: { rootDir: "src", moduleNameMapper: { "^@app/(.*)$": "<rootDir>/$1" } } }), "@app/a"],
    ".babelrc": [json({ plugins: [["module-resolver", { alias: { "^@x/(.+)": "./src/\\1" } }]] }), "@x/a"],
    "jest.config.js": ['export default { moduleNameMapper: { "^@(src|lib)/(.*)$": "<rootDir>/$1/$2" } };', "@src/a"],
    "deno.json": [json({ name: "@tides/a", exports: "./src/a.js" }), "@tides/a"],
    "deno.jsonc": ['// Aliases\r\n{ "imports": { "$/": "./src/", "std/": "jsr:@std/" } }', "$/a.js"],
    "svelte.config.js": ['export default { kit: { alias: { $ui: "src" } } };', "$ui/a"],
  };
  const files = Object.entries(configs).flatMap(([name, [text, specifier]], at) => [
    [`p${at}/package.json`, "{}"],
    [`p${at}/${name}`, text],
    [`p${at}/src/a.js`, "export {};"],
    [`p${at}/main.js`, importing(specifier)],
  ]);
  const mains = Object.keys(configs).map((_, at) => `p${at}/main.js`);
  const found = resolvedReferencesOf(openWorkspace(Object.fromEntries(files)).context(), mains);
  expect(found.map(({ targets }) => targets)).toEqual(mains.map((_, at) => [`p${at}/src/a.js`]));
});

test("aliases are followed, and one that is computed or a stub is a gap", async () => {
  const { call, refactor } = openSession({
    "package.json": '{ "type": "module" }',
    "vite.config.js": `export default { resolve: { alias: {
      "@": new URL("./src", import.meta.url).pathname, ui: path.resolve(__dirname, "src/ui"), far: elsewhere() } } };`,
    "jest.config.json": json({
      moduleNameMapper: { "^ui/(.*)$": "<rootDir>/src/ui/$1", "^@/db$": "<rootDir>/stub.js" },
    }),
    "src/main.js": 'import { a } from "ui/card";\nimport "far/thing";\nimport "@/db";\nconsole.log(a);\n',
    ...modules("src/ui/card.js", "src/thing.js", "stub.js", "src/db.js"),
  });
  expect(gapsOf(await call(...move("src/thing.js", "src/other.js")))).toEqual(["unresolved_import src/main.js"]);
  await refactor("rename_plan", { path: "src/ui/card.js", symbol: "a", new_name: "b" });
  const tree = await refactor(...move("src/ui", "src/parts"));
  expect(tree["src/main.js"]).toContain('{ b } from "ui/card"');
  expect(tree["vite.config.js"]).toContain('"src/parts"');
  expect(tree["jest.config.json"]).toContain("<rootDir>/src/parts/$1");
});

test("a table of aliases that is computed may hide the user of any file that nothing imports", async () => {
  const { call } = openSession({
    "package.json": "{}",
    "vite.config.js": "export default { resolve: { alias: readAliases() } };\n",
    "src/main.js": 'import { tide } from "helpers";\nimport "./used.js";\ntide();\n',
    "src/used.js": "console.log(1);\n",
    "src/util/index.js": "export function tide() {}\n",
  });
  await expectOutcomes(call, [
    [rename("src/util/index.js", "tide"), /^partial src\/main.js: "helpers" may lead to tide/],
    [remove("src/util/index.js"), /^refused/],
    [move("src/used.js", "src/other.js"), /^passed/],
  ]);
});

test("a stub for one specifier is not escaped in silence", async () => {
  const { call } = openSession({
    "tsconfig.json": json({ compilerOptions: { paths: { "@/*": ["./src/*"] } } }),
    "jest.config.json": json({ moduleNameMapper: { "^@/db$": "<rootDir>/stub.ts" } }),
    "src/main.ts": importing("@/db"),
    ...modules("stub.ts", "src/db.ts"),
  });
  expect(gapsOf(await call(...move("src/db.ts", "src/data.ts")))).toContain("path_in_text jest.config.json");
});

test("an import of built output follows its source, stale or not", async () => {
  const options = { module: "nodenext", composite: true, rootDir: "src", outDir: "dist", types: [] };
  const { root, call, refactor } = openSession({
    "package.json": '{ "type": "module" }',
    ".gitignore": "dist\n",
    "lib/tsconfig.json": json({ compilerOptions: options }),
    "lib/src/tools/x.ts": "export const a = 1;\nexport const c = 2;\n",
    "lib/dist/tools/x.js": "export const stale = 1;\n",
    "lib/scripts/run.mjs": 'import { a, c } from "../dist/tools/x.js";\nconsole.log(a, c);\n',
    "app/tsconfig.json": json({ compilerOptions: options, references: [{ path: "../lib" }] }),
    "app/src/main.ts": 'import { a } from "../../lib/dist/tools/x.js";\nexport const n: number = a;\n',
  });
  await refactor("rename_plan", { path: "lib/src/tools/x.ts", symbol: "a", new_name: "b" });
  await refactor(...move("lib/src/tools/x.ts", "lib/src/y.ts"));
  const tree = await refactor("move_plan", {
    kind: "symbol",
    path: "lib/src/y.ts",
    symbol: "c",
    destination: "lib/src/c.ts",
  });
  expect(tree["lib/scripts/run.mjs"]).toMatch(/\{ b \} from "..\/dist\/y.js";\n.*\{ c \} from "..\/dist\/c.js"/);
  expect((await rejectionOf(call("delete_plan", { kind: "file", path: "lib/src/c.ts" }))).name).toBe(
    "E_STILL_REFERENCED",
  );
  expect(spawnSync(process.execPath, [TSC, "-b", "app"], { cwd: root, encoding: "utf8" }).stdout).toBe("");
  expect(spawnSync(process.execPath, ["lib/scripts/run.mjs"], { cwd: root, encoding: "utf8" }).stdout).toBe("1 2\n");
}, 60_000);

test("a specifier still leaves its suffix to moduleSuffixes", async () => {
  const tree = await openSession({
    "tsconfig.json": json({ compilerOptions: { moduleSuffixes: [".ios", ""], paths: { "@/*": ["./src/*"] } } }),
    "main.ts": importing("./src/ui/a", "@/ui/a"),
    ...modules("src/ui/a.ios.ts", "src/ui/a.android.ts"),
  }).refactor(...move("src/ui", "src/parts"));
  expect(tree["main.ts"]).toBe(importing("./src/parts/a", "@/parts/a"));
});

test("an ignored file that a config includes is edited, and never cleaned up", async () => {
  const local = 'import { a } from "../src/a.js";\nconsole.log(a);\nexport const spare = 1;\n';
  const { root, call, refactor } = openSession({
    ...TS_PROJECT,
    ".gitignore": "local/\n",
    "src/index.ts": "console.log(1);\n",
    "src/a.ts": "export const a = 1;\nexport const dead = 2;\n",
    "local/try.ts": local,
  });
  const cleaned = await refactor("delete_plan", { kind: "dead_code", scope: "workspace" });
  expect([cleaned["src/a.ts"], cleaned["local/try.ts"]]).toEqual(["export const a = 1;\n", local]);
  await refactor("rename_plan", { path: "src/a.ts", symbol: "a", new_name: "b" });
  await refactor(...move("src/a.ts", "src/b.ts"));
  expect((await refactor(...move("local", "src/local")))["src/local/try.ts"]).toContain('{ b } from "../b.js"');
  await call("workspace_undo");
  expect(readTree(root)["local/try.ts"]).toContain('{ b } from "../src/b.js"');
});

test("a nested repository is not edited, and its imports are gaps", async () => {
  const { call } = openSession({
    ".git/HEAD": "",
    "other/.git/HEAD": "",
    "other/user.js": 'import { a } from "../a.js";\n',
    ...modules("a.js"),
  });
  const plan = await call("rename_plan", { path: "a.js", symbol: "a", new_name: "b" });
  expect([plan.summary.affected_files, ...gapsOf(plan)]).toEqual([1, "ignored_source other/user.js"]);
});

test("doctor names the command that a fresh clone needs, and says that Plug'n'Play is not read", async () => {
  const { context } = openWorkspace({
    "package.json": json({ dependencies: { nuxt: "3" } }),
    "tsconfig.json": json({ extends: "./.nuxt/tsconfig.json" }),
    ".pnp.cjs": "",
    "app/router.options.ts": "",
    "main.ts": importing("~/utils/a"),
    ...modules("utils/a.ts"),
  });
  expect(resolvedReferencesOf(context(), ["main.ts"])[0].targets).toEqual(["utils/a.ts"]);
  const [{ notes }] = await checkLanguages(context());
  expect(notes).toEqual([expect.stringContaining("Plug'n'Play"), expect.stringContaining("npx nuxt prepare")]);
});
