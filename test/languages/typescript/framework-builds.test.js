// What a tool's build makes of a file's place and name, beyond the exports that it calls. Each tool has a package.

import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { expectOutcomes, move, moveSymbol, remove, rename } from "../../support/outcomes.js";

const VIEW = "export default function View() {}\n";
const declare = (...names) => names.map((name) => `export function ${name}() {}\n`).join("");
const inPackage = (folder, dependencies, files) => {
  const manifest = { type: "module", dependencies: Object.fromEntries(dependencies.map((name) => [name, "1"])) };
  const all = Object.entries({ "package.json": JSON.stringify(manifest), ...files });
  return Object.fromEntries(all.map(([path, text]) => [`${folder}/${path}`, text]));
};
const TSCONFIG = JSON.stringify({ compilerOptions: { module: "preserve", types: [], lib: ["es5"], allowJs: true } });

const ROUTERS = {
  "tsconfig.json": TSCONFIG,
  ...inPackage("next", ["next"], {
    "app/page.js": `import { tide } from "../lib/tide.js";\ntide();\n${VIEW}`,
    "app/icon.png": "icon",
    "app/tides/page.js": VIEW,
    "pages/old.js": VIEW,
    "middleware.js": declare("middleware"),
    "lib/tide.js": declare("tide", "ebb"),
  }),
  ...inPackage("lone", ["next"], { "app/page.js": VIEW, "middleware.js": declare("middleware") }),
  ...inPackage("kit", ["@sveltejs/kit"], {
    "svelte.config.js": 'export default { kit: { files: { src: "web", hooks: { server: "web/edge" } } } };\n',
    "tsconfig.json": TSCONFIG,
    "web/app.html": "%sveltekit.body%\n",
    "web/edge.js": declare("handle"),
    "web/routes/a/+page.svelte":
      '<script>import { round } from "$lib/round.js"; import { list } from "./a.remote.js"; round(); list();</script>\n',
    "web/routes/a/+page.server.js":
      'import { query } from "$lib/server/db.js";\nfunction rows() { return query(); }\nexport function load() { return rows(); }\n',
    "web/routes/a/a.remote.js": 'import { query } from "$lib/server/db.js";\nexport const list = query;\n',
    "web/lib/round.js": declare("round"),
    "web/lib/server/db.js": declare("query"),
  }),
  ...inPackage("remix", ["@remix-run/dev"], {
    "app/root.js": VIEW,
    "app/routes/_staff.js": VIEW,
    "app/routes/_staff.pay.js": [
      'import { query } from "../db.js";',
      'import { round } from "../round.js";',
      "function rows() { return query(); }",
      "export function loader() { return rows(); }",
      "export default function Pay() { return round(); }\n",
    ].join("\n"),
    "app/db.js": declare("query"),
    "app/round.js": declare("round"),
    "app/spare.js": declare("spare"),
  }),
};

test("a move respects where a router looks, and what it keeps from the browser", async () => {
  const { call, refactor } = openSession(ROUTERS);
  await expectOutcomes(call, [
    [move("next/pages/old.js", "next/pages/tides.js"), /^partial .* would answer \/tides too/],
    [remove("next/app/icon.png"), /^refused Next.js loads .* as a metadata file/],
    [move("next/middleware.js", "next/src/middleware.js"), /^refused .* would not find it/],
    [move("lone/app", "lone/src/app", "directory"), /^partial lone\/middleware.js: .* no longer look there/],
    [move("next/lib/tide.js", "next/pages/tide.js"), /^partial .* as a page/],
    [moveSymbol("next/lib/tide.js", "tide", "next/pages/tide.js"), /^partial .* as a page/],
    [rename("kit/web/edge.js", "handle"), /^refused SvelteKit loads kit\/web\/edge.js as its hooks/],
    [remove("kit/web/app.html"), /^refused SvelteKit/],
    [move("kit/web/lib/round.js", "kit/web/lib/server/round.js"), /^refused .* from the browser/],
    [moveSymbol("kit/web/routes/a/+page.server.js", "rows", "kit/web/lib/round.js"), /^refused .* from the browser/],
    [moveSymbol("kit/web/routes/a/+page.server.js", "rows", "kit/web/lib/rows.js"), /^passed/],
    [move("kit/web/routes/a/a.remote.js", "kit/web/routes/a/a.js"), /^refused .* from the browser/],
    [move("kit/web/routes/a/+page.server.js", "kit/web/routes/b/+page.server.js"), /^partial .* part from/],
    [move("remix/app/db.js", "remix/app/db.server.js"), /^passed/],
    [move("remix/app/round.js", "remix/app/round.server.js"), /^refused .* from the browser/],
    [move("remix/app/round.js", "remix/app/round.client.js"), /^partial .* empty on the server/],
    [move("remix/app/routes/_staff.pay.js", "remix/app/routes/pay.js"), /^partial .* part from .*_staff.js/],
  ]);
  const after = await refactor("delete_plan", { kind: "dead_code", scope: "workspace" });
  expect(Object.keys(ROUTERS).filter((path) => !(path in after))).toEqual(["remix/app/spare.js"]);
}, 120_000);

const linesOf = (...lines) => `${lines.join("\n")}\n`;
const CONFIGS = {
  "tsconfig.json": TSCONFIG,
  ...inPackage("tests", ["jest", "@playwright/test"], {
    "jest.config.js": 'export default { transform: { svg: "<rootDir>/tools/svg.js" }, reporters: ["./tools/log"] };\n',
    "playwright.config.js": 'export default { testDir: "./browser" };\n',
    "tools/svg.js": declare("getCacheKey"),
    "tools/log.js": "export default class Log { onRunComplete() {} }\n",
    "browser/home.spec.js": 'test("home");\n',
    "__mocks__/fs.js": declare("readFile"),
  }),
  ...inPackage("styles", [], {
    "tailwind.config.js": 'export default { content: ["./ui/*.js"] };\n',
    "ui/tag.js": 'export const tag = { className: "p-2" };\nexport const size = 1;\n',
  }),
  ...inPackage("sls", [], {
    "tsconfig.json": JSON.stringify({ compilerOptions: { outDir: "dist", rootDir: "src", types: [], lib: ["es5"] } }),
    "serverless.yml": linesOf("functions:", "  a:", "    handler: dist/a.run", `  b: \${file(./b.yml)}`),
    "b.yml": "handler: src/b.sweep\n",
    "src/a.ts": declare("run"),
    "src/b.ts": declare("sweep", "spare"),
  }),
  ...inPackage("sam", [], {
    "template.yaml": linesOf(
      ...["Globals:", "  Function:", "    Handler: app.shared", "Resources:"],
      ...["a", "b"].map((name) => `  ${name}:\n    CodeUri: ${name}/\n    Handler: app.own`),
      ...["c", "d"].map((name) => `  ${name}:\n    CodeUri: ${name}/`),
    ),
    ...Object.fromEntries(["a", "b"].map((name) => [`${name}/app.js`, declare("own")])),
    ...Object.fromEntries(["c", "d"].map((name) => [`${name}/app.js`, declare("shared")])),
  }),
  ...inPackage("orm", [], {
    "ormconfig.json": '{ "entities": ["dist/**/*.entity.js"] }',
    "src/main.ts":
      'import { Dock } from "./dock.model";\nexport const options = { entities: ["src/*.model.ts"], Dock };\n',
    "src/boat.entity.ts": "export class Boat {}\n",
    "src/dock.model.ts": "export class Dock {}\n",
  }),
  ...inPackage("site", [], {
    "index.html":
      '<script src="old.js"></script><p onclick="greet()"></p>\n<script type="module">import { begin } from "./app.js"; begin();</script>\n',
    "font.js": 'read(join(process.cwd(), "./fonts/a.ttf"));\n',
    "routes.js": "// This file was automatically generated.\nexport const unused = 1;\n",
    "fonts/a.ttf": "glyphs",
    "old.js": "function greet() {}\n",
    "app.js": declare("begin"),
    ".pnp.cjs": "function unused() {}\n",
  }),
  ...inPackage("edge", ["wrangler"], {
    "wrangler.toml": 'main = "worker.js"\n',
    "worker.js": 'export { Room } from "./room.js";\n',
    "room.js": "export class Room { alarm() {} }\n",
    "netlify/functions/ping/ping.js": declare("handler"),
  }),
};

test("what a config names is followed, and what its tool may call is a gap", async () => {
  const { call, refactor } = openSession(CONFIGS);
  await expectOutcomes(call, [
    [rename("tests/tools/svg.js", "getCacheKey"), /^partial tests\/jest.config.js: This config hands/],
    [rename("tests/tools/log.js", "onRunComplete"), /^partial tests\/jest.config.js: This config hands/],
    [
      move("tests/browser/home.spec.js", "tests/home.spec.js"),
      /^partial .* Playwright collects .* would not find them/,
    ],
    [move("tests/__mocks__/fs.js", "tests/__mocks__/disk.js"), /^partial .* mocks the package/],
    [moveSymbol("styles/ui/tag.js", "tag", "styles/tag.js"), /^partial .* Tailwind/],
    [moveSymbol("styles/ui/tag.js", "size", "styles/size.js"), /^passed/],
    [move("orm/src/boat.entity.ts", "orm/src/boat.ts"), /^refused .* no longer matches/],
    [remove("orm/src/boat.entity.ts", "Boat"), /^refused/],
    [
      moveSymbol("orm/src/dock.model.ts", "Dock", "orm/src/dock.ts"),
      /^partial .* leave the files that this glob loads/,
    ],
    [rename("site/old.js", "greet"), /^partial site\/index.html/],
    [rename("sam/c/app.js", "shared"), /^refused AWS SAM/],
    [rename("edge/room.js", "alarm"), /^partial .* Cloudflare/],
    [rename("edge/netlify/functions/ping/ping.js", "handler"), /^refused Netlify/],
    [moveSymbol("sls/src/b.ts", "sweep", "sls/src/sweep.ts"), /^passed/],
  ]);
  await refactor(...move("tests/tools", "tests/support", "directory"));
  await refactor(...rename("site/app.js", "begin", "start"));
  await refactor(...move("site/fonts/a.ttf", "site/b.ttf"));
  await refactor(...rename("sam/b/app.js", "own", "mine"));
  await refactor(...move("sls/src/a.ts", "sls/src/jobs/a.ts"));
  await refactor(...rename("sls/src/b.ts", "sweep", "tidy"));
  expect(await refactor("delete_plan", { kind: "dead_code", scope: "workspace" })).toMatchObject({
    "tests/jest.config.js": CONFIGS["tests/jest.config.js"].replaceAll("tools", "support"),
    "sam/template.yaml": expect.stringMatching(/a\/\n {4}Handler: app.own\n.*\n.*b\/\n {4}Handler: app.mine\n/),
    "sls/serverless.yml": expect.stringContaining("handler: dist/jobs/a.run\n"),
    "site/index.html": expect.stringContaining("{ start as begin }"),
    "site/font.js": expect.stringContaining('"./b.ttf"'),
    "site/routes.js": CONFIGS["site/routes.js"],
    "site/.pnp.cjs": CONFIGS["site/.pnp.cjs"],
    "orm/src/boat.entity.ts": CONFIGS["orm/src/boat.entity.ts"],
    "sls/b.yml": "handler: src/b.tidy\n",
    "sls/src/b.ts": declare("tidy"),
  });
}, 120_000);
