import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { expectOutcomes, inline, move, moveSymbol, remove, rename } from "../../support/outcomes.js";

const manifest = (dependencies, more = {}) =>
  JSON.stringify({
    type: "module",
    dependencies: Object.fromEntries(dependencies.map((name) => [name, "1"])),
    ...more,
  });
const TSCONFIG = JSON.stringify({
  compilerOptions: { module: "preserve", jsx: "preserve", types: [], lib: ["es5"], experimentalDecorators: true },
});
const DEFAULT = "export default function View() {}\n";
const DEAD_CODE = ["delete_plan", { kind: "dead_code", scope: "workspace" }];

const NEXT = {
  "package.json": manifest(["next", "date-fns"], { scripts: { dev: "next dev" } }),
  "tsconfig.json": TSCONFIG,
  "app/layout.tsx": DEFAULT,
  "app/page.tsx": [
    'import { toKnots } from "../lib/speed";',
    'import { Dial } from "./dial";',
    "export const revalidate = 60;",
    'export const metadata = { title: "Tides" };',
    'export default function Home() { return [toKnots(1), Dial, "/docks", "/tides-2"]; }',
    "",
  ].join("\n"),
  "app/dial.tsx": [
    '"use client";',
    'import { calm } from "../lib/speed";',
    'import { moor } from "./actions";',
    "declare function useState(start: number): number;",
    "export function Dial() { moor(); return useState(calm); }",
    "",
  ].join("\n"),
  "app/actions.ts": '"use server";\nfunction fee() { return 2; }\nexport async function moor() { return fee(); }\n',
  "app/tides/route.ts": "export function GET() { return 4; }\nexport function spare() { return 5; }\n",
  "app/starred/route.ts": 'export * from "../../lib/handlers";\n',
  "app/listed/route.ts": 'export { PUT } from "../../lib/put";\n',
  "app/docks/page.tsx": DEFAULT,
  "app/boats/[id]/page.tsx": DEFAULT,
  "app/(staff)/layout.tsx": DEFAULT,
  "app/(staff)/pay/page.tsx": DEFAULT,
  "app/(staff)/pay/table.tsx": "export const config = 1;\n",
  "app/_drafts/page.tsx": DEFAULT,
  "lib/speed.ts": "export const toKnots = (kmh: number) => kmh / 2;\nexport const calm = 0;\n",
  "lib/handlers.ts": "export function POST() {}\n",
  "lib/put.ts": "export function PUT() {}\n",
  "lib/secrets.ts": 'import "server-only";\nexport const key = 1;\n',
};

test("what Next.js loads and calls is refused, followed or known to be ordinary", async () => {
  await expectOutcomes(openSession(NEXT).call, [
    [rename("app/tides/route.ts", "GET"), /^refused Next.js loads app\/tides\/route.ts as a route handler.* GET/],
    [remove("app/tides/route.ts", "GET"), /^refused Next.js .* uses its export GET/],
    [rename("app/tides/route.ts", "spare", "POST"), /^refused .* would begin to use POST/],
    [rename("lib/handlers.ts", "POST"), /^refused Next.js loads app\/starred\/route.ts/],
    [rename("lib/put.ts", "PUT"), /^refused Next.js loads app\/listed\/route.ts/],
    [["rename_plan", { ...rename("app/tides/route.ts", "GET")[1], keep_exported_name: true }], /^passed/],
    [["extract_plan", { kind: "constant", path: "app/page.tsx", text: "60", name: "MINUTE" }], /^refused .* its text/],
    [["transform_plan", { kind: "to_named_export", path: "app/docks/page.tsx" }], /^refused Next.js .* default/],
    [["move_plan", { kind: "merge", path: "app/tides/route.ts", destination: "lib/put.ts" }], /^refused Next.js/],
    [rename("app/page.tsx", "Home"), /^passed/],
    [remove("app/tides/route.ts", "spare"), /^passed/],
    [rename("app/(staff)/pay/table.tsx", "config"), /^passed/],
    [remove("app/(staff)/pay/table.tsx"), /^passed/],
    [remove("app/docks/page.tsx"), /^refused Next.js loads app\/docks\/page.tsx as a page/],
    [move("app/docks/page.tsx", "app/docks/view.tsx"), /^refused .* would not find it/],
    [move("app/tides", "app/api/tides", "directory"), /^passed .* The route \/tides becomes \/api\/tides/],
    [move("app/docks", "app/piers", "directory"), /^partial app\/page.tsx: This may lead to \/docks/],
    [move("app/boats/[id]", "app/boats/[name]", "directory"), /^partial .* other parameters/],
    [move("app/(staff)/pay", "app/pay", "directory"), /^partial .* leave or come under app\/\(staff\)\/layout.tsx/],
    [move("app/(staff)", "app/(crew)", "directory"), /^passed$/],
    [move("app/_drafts", "app/drafts", "directory"), /^partial .* loads app\/drafts\/page.tsx as a page/],
    [moveSymbol("app/page.tsx", "metadata", "lib/meta.ts"), /^passed/],
    [moveSymbol("app/page.tsx", "revalidate", "lib/meta.ts"), /^refused .* a re-export would not do/],
    [moveSymbol("lib/speed.ts", "toKnots", "app/page.tsx"), /^refused .* may not export toKnots/],
  ]);
}, 60_000);

test('moves respect "use client", "use server" and server-only', async () => {
  await expectOutcomes(openSession(NEXT).call, [
    [moveSymbol("lib/speed.ts", "toKnots", "app/actions.ts"), /^refused .* only async functions/],
    [moveSymbol("lib/speed.ts", "toKnots", "app/dial.tsx"), /^refused .* app\/page.tsx may run on the server/],
    [moveSymbol("lib/speed.ts", "calm", "app/dial.tsx"), /^passed/],
    [moveSymbol("lib/speed.ts", "calm", "lib/secrets.ts"), /^refused .* for the server alone/],
    [moveSymbol("app/dial.tsx", "Dial", "lib/put.ts"), /^refused Dial would leave "use client"/],
    [moveSymbol("app/dial.tsx", "Dial", "app/gauge.tsx"), /^passed/],
    [moveSymbol("app/actions.ts", "moor", "lib/put.ts"), /^refused moor is a server action/],
    [moveSymbol("app/actions.ts", "moor", "app/moor.ts"), /^passed/],
    [moveSymbol("app/actions.ts", "fee", "lib/fee.ts"), /^passed/],
    [inline("app/actions.ts", "moor"), /^refused/],
  ]);
}, 60_000);

test("dead code takes from a Next.js application only what it does not load", async () => {
  const after = await openSession(NEXT).refactor(...DEAD_CODE);
  expect(Object.keys(NEXT).filter((path) => !(path in after))).toEqual([
    "app/(staff)/pay/table.tsx",
    "app/_drafts/page.tsx",
  ]);
  expect(after["app/tides/route.ts"]).toBe("export function GET() { return 4; }\n");
  for (const path of ["app/page.tsx", "lib/handlers.ts", "lib/put.ts"]) expect(after[path]).toBe(NEXT[path]);
});

test("references name the framework that calls an export", async () => {
  const { gaps } = await openSession(NEXT).call("find_references", { path: "lib/handlers.ts", symbol: "POST" });
  expect(gaps.map(({ message }) => message)).toEqual([
    "Next.js loads app/starred/route.ts as a route handler, and uses POST.",
  ]);
});

/** For each tool: what switches it on, a file that it loads, an export that it reads, and the file's URL. */
const TOOLS = [
  [
    ["next"],
    { "next.config.js": 'export default { pageExtensions: ["page.ts"] };' },
    "pages/a.page.ts",
    "getStaticProps",
    "/a",
  ],
  [
    ["@react-router/dev"],
    { "app/routes.ts": 'export default [route("a", "./views/a.ts")];' },
    "app/views/a.ts",
    "loader",
  ],
  [["@remix-run/dev"], {}, "app/routes/_shop.a.$id.ts", "action", "/a/$id"],
  [["@sveltejs/kit"], {}, "src/routes/(shop)/a/+page.server.ts", "load", "/a"],
  [["@sveltejs/kit"], {}, "src/hooks.server.ts", "handle"],
  [
    [],
    { "astro.config.mjs": 'const dir = "./site";\nexport default { srcDir: dir };' },
    "site/pages/a/index.ts",
    "GET",
    "/a",
  ],
  [["nuxt"], {}, "server/api/a.get.ts", "default", "/api/a.get"],
  [["nuxt"], {}, "app/middleware/a.ts", "default"],
  [["expo-router"], {}, "app/(tabs)/a+api.ts", "POST", "/a"],
  [["expo-router"], {}, "app/_layout.ts", "unstable_settings"],
  [[], { "vercel.json": "{}" }, "api/a.ts", "GET", "/api/a"],
  [[], { "netlify.toml": '[functions]\ndirectory = "fns"\n' }, "fns/a.ts", "handler", "/.netlify/functions/a"],
  [["wrangler"], {}, "functions/a.ts", "onRequestGet", "/a"],
  [["vitest"], { "vite.config.ts": 'export default { test: { globalSetup: ["./up.ts"] } };' }, "up.ts", "setup"],
  [[], { "template.yaml": "A:\n  CodeUri: fn/\n  Handler: app.run\n  Role: !Ref R\n" }, "fn/app.ts", "run"],
];

test("each tool's exports are kept, and its URLs are known", async () => {
  const files = { "tsconfig.json": TSCONFIG };
  for (const [index, [dependencies, configs, path, name]] of TOOLS.entries()) {
    const code = name === "default" ? DEFAULT : `export const ${name} = 1;\n`;
    const own = { "package.json": manifest(dependencies), ...configs, [path]: `${code}export const spare = 2;\n` };
    for (const [file, text] of Object.entries(own)) files[`p${index}/${file}`] = text;
  }
  const { call, refactor } = openSession(files);
  for (const [index, [, , path, name, url]] of TOOLS.entries()) {
    const file = `p${index}/${path}`;
    const rows = [[remove(file, name === "default" ? "View" : name), /^refused .* loads .* uses its export/]];
    if (url)
      rows.push([move(file, file.replace(/(?<=[/.])a\b/, "b")), `route ${url} becomes ${url.replace(/\ba\b/, "b")}.`]);
    await expectOutcomes(call, rows);
  }
  const after = await refactor(...DEAD_CODE);
  for (const [index, [, , path]] of TOOLS.entries()) {
    const file = `p${index}/${path}`;
    expect.soft(after[file], file).toContain(files[file].split("\n")[0]);
  }
  expect(after["p3/src/routes/(shop)/a/+page.server.ts"]).not.toContain("spare");
}, 60_000);

test("a usual place raises doubt only where nothing imports the file", async () => {
  const { call } = openSession({
    "package.json": manifest(["expo", "electron"]),
    "index.js": 'import App from "./App.js";\nApp();\n',
    "App.js": DEFAULT,
    "src/preload.js": "console.log(1);\n",
    "library/package.json": JSON.stringify({ main: "src/middleware.js", peerDependencies: { next: "1" } }),
    "library/src/middleware.js": "export const config = 1;\n",
  });
  await expectOutcomes(call, [
    [move("App.js", "src/Root.js"), /^passed/],
    [move("src/preload.js", "src/bridge.js"), /^partial/],
    [rename("library/src/middleware.js", "config"), /^passed/],
  ]);
});

test("dead code keeps documents, the layouts that they name, automatic imports, and a $lib that Vite moves", async () => {
  const files = {
    "site/package.json": manifest(["astro"]),
    "site/src/pages/a.md": "---\nlayout: ../layouts/A.astro\n---\n",
    "site/src/content/b.mdx": '---\nlayout: "../layouts/B.astro"\n---\n# B\n',
    "site/src/pages/index.astro": "<p></p>\n",
    "site/src/layouts/A.astro": "---\nconst title = 1;\n---\n<p>{title}</p>\n",
    "site/src/layouts/B.astro": "---\nconst title = 1;\n---\n<p>{title}</p>\n",
    "site/src/layouts/C.astro": "---\nconst title = 1;\n---\n<p>{title}</p>\n",
    "nuxt/package.json": manifest(["nuxt"]),
    "nuxt/server/api/a.ts": "export default (): Reply => 1;\n",
    "nuxt/shared/types/reply.ts": "export type Reply = number;\n",
    "kit/package.json": manifest(["@sveltejs/kit"]),
    "kit/svelte.config.js": 'export default { kit: { files: { lib: "old" } } };\n',
    "kit/vite.config.js": 'export default { plugins: [sveltekit({ files: { lib: "new" } })] };\n',
    "kit/src/routes/+page.js": 'export { load } from "$lib/load.js";\n',
    "kit/src/routes/a/+page.js": 'import { early } from "$lib/early.js";\nexport const ssr = false;\n',
    "kit/new/early.js": "export const early = 3;\n",
    "kit/old/load.js": "export const load = 1;\n",
    "kit/new/load.js": "export const load = 2;\n",
  };
  const after = await openSession(files).refactor(...DEAD_CODE);
  expect(Object.keys(files).filter((path) => !(path in after))).toEqual([
    "site/src/layouts/C.astro",
    "kit/old/load.js",
  ]);
}, 60_000);

test("a handler that a config names follows a rename and a move", async () => {
  const { refactor } = openSession({
    "package.json": manifest([]),
    "serverless.yml": "functions:\r\n  remind:\r\n    handler: src/jobs.run # at night\r\n",
    "src/jobs.js": "export const run = () => 1;\n",
  });
  await refactor(...rename("src/jobs.js", "run", "remind"));
  const after = await refactor(...move("src/jobs.js", "src/night/jobs.js"));
  expect(after["serverless.yml"]).toContain("handler: src/night/jobs.remind # at night\r\n");
});

test("the hooks of a decorated class are refused, and its other methods are ordinary", async () => {
  const { call, refactor } = openSession({
    "package.json": manifest(["@nestjs/common"]),
    "tsconfig.json": TSCONFIG,
    "src/spare.ts": 'import { Injectable } from "@nestjs/common";\n@Injectable()\nexport class Spare {}\n',
    "src/main.ts": [
      'import { Controller, Get, Module } from "@nestjs/common";',
      "@Controller()",
      "export class Tides { onModuleInit() {} warm() {} canActivate() {} @Get() list() {} }",
      "@Module({ controllers: [Tides] })",
      "class App {}",
      "",
    ].join("\n"),
  });
  await expectOutcomes(call, [
    [rename("src/main.ts", "onModuleInit"), /^refused NestJS calls onModuleInit/],
    [rename("src/main.ts", "warm", "onModuleDestroy"), /^refused NestJS calls a method named onModuleDestroy/],
    [rename("src/main.ts", "canActivate"), /^partial/],
    [rename("src/main.ts", "warm"), /^passed/],
    [rename("src/main.ts", "list"), /^passed/],
    [remove("src/main.ts", "list"), /^refused/],
    [rename("src/main.ts", "App"), /^passed/],
  ]);
  expect(await refactor(...DEAD_CODE)).not.toHaveProperty(["src/spare.ts"]);
});

test("a convention in the config is followed like a framework's", async () => {
  const conventions = [{ name: "The bot", files: ["./src/jobs/*.js"], exports: ["run"], methods: ["start"] }];
  const files = {
    "mortise.config.json": JSON.stringify({ conventions }),
    "package.json": manifest([]),
    "src/main.js": "console.log(1);\n",
    "src/jobs/a.js": "export function run() { return new Job(); }\nclass Job { start() {} }\nexport const spare = 1;\n",
  };
  const { call, refactor } = openSession(files, { isCold: true });
  await expectOutcomes(call, [
    [rename("src/jobs/a.js", "run"), /^refused The bot loads src\/jobs\/a.js/],
    [rename("src/jobs/a.js", "start"), /^refused The bot calls start/],
    [move("src/jobs/a.js", "src/a.js"), /^refused The bot/],
    [move("src/jobs/a.js", "src/jobs/b.js"), /^partial .* may go by its name/],
  ]);
  expect((await refactor(...DEAD_CODE))["src/jobs/a.js"]).toBe(files["src/jobs/a.js"].replace(/export const.*\n/, ""));
});

test("dead code keeps what an unknown framework may load, and still finds the rest", async () => {
  const main = 'import "./used.js";\nconsole.log(1);\n';
  const app = (folder, json, more = {}) =>
    Object.entries({
      "package.json": json,
      "src/main.js": main,
      "src/used.js": "console.log(2);\n",
      "src/beside.js": "export const a = 1;\n",
      "src/apart/job.js": "export const b = 1;\n",
      ...more,
    }).map(([path, text]) => [`${folder}/${path}`, text]);
  const files = Object.fromEntries([
    ...app("plain", manifest(["react", "vite"], { scripts: { dev: "vite" } }), { "lint.js": "export default {};\n" }),
    ...app("depends", manifest(["harbour"])),
    ...app("runs", manifest(["harbour"], { scripts: { dev: "PORT=1 harbour serve" } })),
    ...app("names", manifest([]), {
      "src/main.js": `${main}start(join(process.cwd(), "src", "tasks"));\n`,
      "src/tasks/a.js": "export const c = 1;\n",
    }),
  ]);
  const after = await openSession(files).refactor(...DEAD_CODE);
  expect(Object.keys(files).filter((path) => !(path in after))).toEqual([
    "plain/src/beside.js",
    "plain/src/apart/job.js",
    "depends/src/beside.js",
    "names/src/beside.js",
    "names/src/apart/job.js",
  ]);
});

test("TanStack Router reads Route from each route, and loads nothing else", async () => {
  const { call } = openSession({
    "package.json": manifest(["vite", "@tanstack/router-plugin"], { scripts: { dev: "vite" } }),
    "tsconfig.json": TSCONFIG,
    "vite.config.ts":
      'import { tanstackRouter } from "@tanstack/router-plugin/vite";\nexport default tanstackRouter();\n',
    "src/main.ts": 'import "./routeTree.gen";\n',
    "src/routeTree.gen.ts": 'import { Route as docks } from "./routes/docks";\nexport const all = [docks];\n',
    "src/routes/docks.ts": 'import { fee } from "./-fees";\nexport const Route = [fee];\n',
    "src/routes/-fees.ts": "export const fee = 1;\n",
    "src/apart/spare.ts": "export const spare = 1;\n",
  });
  await expectOutcomes(call, [
    [rename("src/routes/docks.ts", "Route"), /^refused TanStack Router .* uses its export Route/],
    [move("src/routes/docks.ts", "src/routes/piers.ts"), /^partial .* may go by its name/],
    [move("src/routes/-fees.ts", "src/fees.ts"), /^passed/],
    [move("src/apart/spare.ts", "src/apart/extra.ts"), /^passed/],
  ]);
});

test("a snapshot that records a generated class name depends on what that is made from", async () => {
  const snapshot = (markup) => `exports[\`renders 1\`] = \`\n${markup}\n\`;\n`;
  const styles = "declare const styled: { div(rules: unknown): string };\nexport const Frame = styled.div`top: 0;`;\n";
  const { call } = openSession({
    "package.json": manifest([]),
    "tsconfig.json": TSCONFIG,
    "src/main.ts": 'import "./card";\nimport "./quiet";\nimport "./Tag.vue";\n',
    "src/card.ts": `${styles}export const size = 1;\n`,
    "src/card.test.ts": 'import "./card";\n',
    "src/__snapshots__/card.test.ts.snap": snapshot('<div class="card__Frame-sc-5z440p-0 fnqXlG" />'),
    "src/quiet.ts": styles,
    "src/Tag.vue": "<template><p /></template>\n<style scoped>p { top: 0; }</style>\n",
    "src/tag.test.ts": 'import "./Tag.vue";\n',
    "src/__snapshots__/tag.test.ts.snap": snapshot('<p data-v-7ba5bd90="" />'),
  });
  await expectOutcomes(call, [
    [move("src/card.ts", "src/tile.ts"), /^partial \S+card.test.ts.snap: The plugin of styled-components/],
    [rename("src/card.ts", "Frame", "Box"), /^partial \S+card.test.ts.snap/],
    [moveSymbol("src/card.ts", "Frame", "src/frame.ts"), /^partial \S+card.test.ts.snap/],
    [rename("src/card.ts", "size"), /^passed/],
    [move("src/quiet.ts", "src/calm.ts"), /^passed/],
    [move("src/Tag.vue", "src/parts/Tag.vue"), /^partial \S+tag.test.ts.snap: Vue makes/],
  ]);
});

test("an installed dependency may load only the files whose place it, or its options, spell", async () => {
  const installed = (name, code, more = {}) => ({
    [`node_modules/${name}/package.json`]: JSON.stringify({ name, main: "index.js", ...more }),
    [`node_modules/${name}/index.js`]: code,
  });
  const { call } = openSession({
    "package.json": manifest(["vite", "harbour-plugin", "dates", "charts", "mailer"], { scripts: { dev: "vite" } }),
    "vite.config.js": [
      'import harbour from "harbour-plugin";',
      'const options = { also: "src/piers" };',
      'export default { plugins: [harbour(options)], resolve: { alias: { "@": "src" } } };',
    ].join("\n"),
    ...installed("harbour-plugin", 'module.exports = require("harbour-core");', {
      dependencies: { "harbour-core": "1" },
    }),
    ...installed("harbour-core", 'const places = ["./src/docks", "**/*.buoy.js"];'),
    ...installed("dates", 'require("./icons/all");'),
    ...installed("charts", 'require("fs"); require("./icons/all");', { sideEffects: false }),
    ...installed("mailer", 'require("node:fs").readdirSync("mails");'),
    "src/main.js": 'import "dates";\nimport "charts";\n',
    ...Object.fromEntries(
      ["docks/a", "piers/a", "icons/a.buoy", "icons/a", "mails/a"].map((name) => [`src/${name}.js`, DEFAULT]),
    ),
  });
  const away = (name) => move(`src/${name}.js`, "src/other/b.js");
  await expectOutcomes(call, [
    [away("docks/a"), /^partial .* uses harbour-plugin/],
    [away("piers/a"), /^partial .* uses harbour-plugin/],
    [away("icons/a.buoy"), /^partial .* uses harbour-plugin/],
    [away("mails/a"), /^partial .* depends on mailer/],
    [away("icons/a"), /^passed/],
  ]);
});

test("a test may read a Vue component's bindings and props by name", async () => {
  const { call } = openSession({
    "package.json": manifest(["vue"]),
    "tsconfig.json": TSCONFIG,
    "src/Tag.vue":
      '<script setup lang="ts">\ndefineProps<{ title: string }>();\nlet count = 1, total = 2, spare = 3;\nfunction save() {}\n</script>\n',
    "src/tag.test.ts": [
      'import Tag from "./Tag.vue";',
      "declare const mount: any, vi: any;",
      "const wrapper = mount(Tag), instance = wrapper.vm as any, spare = 1;",
      "wrapper.vm.count;",
      "instance.total;",
      'vi.spyOn(wrapper.vm, "save");',
      'wrapper.props("title");',
    ].join("\n"),
  });
  await expectOutcomes(call, [
    ...["count", "total", "save", "title"].map((name) => [rename("src/Tag.vue", name), /a test of the component/]),
    [rename("src/Tag.vue", "spare"), /^passed/],
  ]);
});

test("Create React App loads its entry and setup files, and nothing else", async () => {
  const { call } = openSession({
    "package.json": manifest(["react-scripts", "harbour"], { scripts: { start: "react-scripts start" } }),
    "src/index.js": "console.log(1);\n",
    "src/setupTests.js": "console.log(2);\n",
    "src/apart/spare.js": DEFAULT,
  });
  await expectOutcomes(call, [
    [move("src/index.js", "src/main.js"), /^refused Create React App loads src\/index.js as its entry/],
    [remove("src/setupTests.js"), /^refused Create React App/],
    [move("src/apart/spare.js", "src/apart/extra.js"), /^passed/],
  ]);
});

test("a tool that is only run on one folder loads nothing outside it", async () => {
  const { call } = openSession({
    "package.json": manifest(["harbour"], { main: "src/main.js", scripts: { "docs:dev": "harbour dev docs" } }),
    "src/main.js": "console.log(1);\n",
    "src/apart/spare.js": DEFAULT,
    "docs/tides.js": DEFAULT,
    "docs/testing/render.js": DEFAULT,
    "docs/tides.test.js": 'import "./testing/render.js";\n',
  });
  await expectOutcomes(call, [
    [move("docs/testing/render.js", "docs/testing/show.js"), /^passed/],
    [move("src/apart/spare.js", "src/apart/extra.js"), /^passed/],
    [move("docs/tides.js", "docs/waves.js"), /^partial .* runs harbour/],
  ]);
});
