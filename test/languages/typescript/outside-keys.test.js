// Keys that only a framework, a tool or a library reads. Nothing is installed here.

import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";

const compilerOptions = { strict: true, module: "esnext", moduleResolution: "bundler", target: "es2022", types: [] };

/** A key after ¦ must be doubted, and one after ¶ must not. */
const PROJECTS = {
  "what the exports of a loaded file return": {
    dependencies: ["next", "storybook"],
    ".storybook/main.ts": "export default {};\n",
    "src/app/[slug]/page.tsx": `const base = { ¦robots: "none" };
export async function generateMetadata() { return { ...base, ¦description: "a" }; }
export function generateStaticParams() { return ["a"].map((each) => ({ ¦slug: each })); }
const labels = { ¶hello: "a" };
const Page = () => <p>{labels.hello}</p>;
export default Page;\n`,
    "src/app/sitemap.ts": 'export default function map() { const all = []; all.push({ ¦url: "a" }); return all; }\n',
    "src/pages/old.ts": "export function getServerSideProps() { return { ¦props: { ¦count: 1 } }; }\n",
    "src/tag.stories.ts": 'export default { ¦title: "A" };\nexport const Primary = { ¦args: {} };\n',
  },
  "a route's loader, whose keys only the project reads": {
    dependencies: ["@remix-run/react", "@remix-run/dev"],
    "app/routes/home.ts": `export function loader() { return { ¶posts: [] }; }
export function headers() { return { ¦Vary: "Cookie" }; }\n`,
  },
  "the config of a tool": {
    dependencies: ["vite", "postcss"],
    "next.config.js": "const config = { ¦reactStrictMode: true };\nmodule.exports = config;\n",
    "postcss.config.cjs": "module.exports = { plugins: { ¦autoprefixer: {} } };\n",
    "vite.config.ts": 'export default Object.freeze({ ¦base: "/" });\n',
    "vitest.config.ts": 'import shared from "./vite.config";\nexport default shared;\n',
    "site.config.ts": 'export default { ¶motto: "a" };\n',
    "src/main.ts": 'import site from "../site.config";\nconsole.log(site.motto);\n',
  },
  "what a callback gives to a library": {
    dependencies: [],
    "src/forms.d.ts": "declare module 'forms' { export function group(_: { check(): Record<string, any> }): void; }\n",
    "src/main.ts": `import { group } from "forms";
function same() { return { ¦mismatch: true }; }
group({ check: same });
export function fail() { throw Object.assign(new Error(), { ¦statusCode: 400 }); }
console.log([1].map((each) => ({ ¶twice: each * 2 }))[0].twice);\n`,
  },
  "Svelte's actions, transitions and stores": {
    dependencies: ["svelte"],
    "src/parts.ts": `export function tip(_: Element) { return { ¦destroy() {} }; }
export function fade(_: Element) { return { ¦duration: 1 }; }
export const count = { ¦subscribe: (_: (value: number) => void) => () => {}, ¶reset() {} };\n`,
    "src/Tip.svelte": `<script lang="ts">import { count, fade, tip } from "./parts";</script>
<p use:tip transition:fade>{$count}</p>\n`,
  },
  "Vue's directives and listeners": {
    dependencies: ["vue"],
    "src/Field.vue": `<script setup lang="ts">
const vFocus = { ¦mounted() {} };
const listeners = { ¦click() {} };
</script>
<template><input v-focus v-on="listeners" /></template>\n`,
    "src/Page.vue": "<script>\nexport default { ¦metaInfo() {}, methods: { ¶open() {} } };\n</script>\n",
  },
};

function open({ dependencies, ...marked }) {
  const files = Object.entries(marked).map(([path, text]) => [path, text.replace(/[¦¶]/g, "")]);
  return openSession({
    "package.json": JSON.stringify({ dependencies: Object.fromEntries(dependencies.map((name) => [name, "*"])) }),
    "tsconfig.json": JSON.stringify({ compilerOptions: { ...compilerOptions, jsx: "preserve" } }),
    ...Object.fromEntries(files),
  });
}

test.each(Object.entries(PROJECTS))("%s", async (_, project) => {
  const { call } = open(project);
  for (const [path, text] of Object.entries(project).slice(1)) {
    for (const [index, line] of text.split("\n").entries()) {
      for (const [earlier, { 1: mark, 2: key, index: at }] of [...line.matchAll(/([¦¶])(\w+)/g)].entries()) {
        const plan = await call("rename_plan", { path, line: index + 1, character: at - earlier, new_name: "fresh" });
        expect.soft(plan.verification.status, `${key} in ${path}`).toBe(mark === "¦" ? "partial" : "passed");
      }
    }
  }
});

test("a tool's config is in doubt although another config imports it", async () => {
  const { call } = open(PROJECTS["the config of a tool"]);
  const path = "vite.config.ts";
  for (const step of [
    ["transform_plan", { kind: "to_named_export", path }],
    ["move_plan", { path, destination: "shared.ts" }],
  ]) {
    const { gaps } = (await call(...step)).verification;
    expect(gaps.map(({ code }) => code)).toEqual(["loaded_by_convention"]);
  }
});

test("a class is in doubt if its library stores its name", async () => {
  const { call } = open({
    dependencies: ["sequelize"],
    "src/cat.ts": 'import { Model } from "sequelize";\nclass Cat extends Model {}\nCat.init({}, {});\n',
    "src/dog.ts": 'import { Model } from "sequelize";\nclass Dog extends Model {}\nDog.init({}, { modelName: "a" });\n',
  });
  const statusOf = async (symbol) => (await call("rename_plan", { symbol, new_name: "Pet" })).verification.status;
  expect([await statusOf("Cat"), await statusOf("Dog")]).toEqual(["partial", "passed"]);
});

test("what a declaration file says of the host or of a package keeps its name", async () => {
  const { call } = open({
    dependencies: [],
    "src/host.d.ts": `interface Window { gtag(): void; cache: number }
declare namespace NodeJS { interface ProcessEnv { API_KEY: string } }
declare const process: { env: NodeJS.ProcessEnv };
declare module "legacy" { export interface Options { port: number } export function start(_: Options): void; }\n`,
    "src/main.ts": `import { start } from "legacy";
window.gtag();
window.cache = 1;
process.env.API_KEY = "a";
start({ port: 1 });\n`,
  });
  const rename = (symbol) => call("rename_plan", { path: "src/host.d.ts", symbol, new_name: "other" });
  for (const symbol of ["gtag", "API_KEY", "port"]) await expect(rename(symbol)).rejects.toThrow(/only declared/);
  expect((await rename("cache")).verification.status).toBe("passed");
});

test("a file is in doubt where a tool would begin to take it up", async () => {
  const { call } = open({
    dependencies: ["lodash"],
    "migrations/1-users.ts": "export function up() {}\n",
    "src/rate.ts": "export const rate = 1;\nexport const spare = 2;\n",
    "src/main.ts": 'import { rate, spare } from "./rate";\nconsole.log(rate, spare);\n',
  });
  const statusOf = async (destination, symbol) =>
    (await call("move_plan", { path: "src/rate.ts", destination, symbol })).verification.status;
  for (const symbol of [undefined, "rate"]) {
    expect(await statusOf("migrations/rate.ts", symbol)).toBe("partial");
    expect(await statusOf("__mocks__/lodash.ts", symbol)).toBe("partial");
    expect(await statusOf("lib/lodash.ts", symbol)).toBe("passed");
  }
});
