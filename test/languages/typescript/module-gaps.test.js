import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";

const APP = {
  "package.json": '{ "type": "module", "dependencies": { "some-framework": "1" } }',
  "tsconfig.json": '{ "extends": "./.generated/tsconfig.json", "compilerOptions": { "module": "preserve" } }',
  "src/main.ts": [
    'import { tide } from "$lib/tides";',
    'import { chart } from "some-framework/plain";',
    'import { buzz } from "./haptics";',
    'import { send } from "./mail";',
    'import { plain } from "./plain";',
    'import "./card";',
    'new Worker("./src/worker.js");',
    'console.log(tide, chart, buzz, send, plain, import.meta.glob("./plugins/*.ts"), "see src/plain.ts for more");',
    "",
  ].join("\n"),
  "src/card.ts": 'console.log({ templateUrl: "./card.html" });\n',
  "src/card.html": "<p></p>\n",
  "src/worker.ts": "export const onMessage = 1;\n",
  "src/lib/tides.ts": "export const tide = 4;\nexport const unusedTide = 5;\n",
  "src/haptics.ts": "export const buzz = 1;\n",
  "src/haptics.ios.ts": "export const buzz = 2;\n",
  "src/mail.ts": "export const send = 1;\n",
  "src/mail.test.ts": 'vi.mock("./mail", () => ({ send: 2 }));\ntype same = Equal<1, 1>;\nexport {};\n',
  "src/__snapshots__/mail.test.ts.snap": "",
  "src/plain.ts": "export const plain = 1;\nexport const chart = 2;\n",
  "src/plugins/spell.ts": "export const setUp = 1;\n",
  "src/routes/+page.ts": "export const load = 1;\n",
  "src/orphan.ts": "export const nobody = 1;\n",
};

const rename = (path, symbol) => ["rename_plan", { path, symbol, new_name: "other" }];
const move = (path, destination) => ["move_plan", { kind: "file", path, destination }];

test("a change has the gaps that bear on it, and no others", async () => {
  const { call } = openSession(APP);
  const rows = [
    [rename("src/plain.ts", "plain")],
    [rename("src/plain.ts", "chart")],
    [rename("src/lib/tides.ts", "unusedTide")],
    [move("src/plain.ts", "src/lib/plain.ts")],
    [rename("src/lib/tides.ts", "tide"), "config_not_loaded src/main.ts"],
    [rename("src/haptics.ts", "buzz")],
    [rename("src/mail.ts", "send")],
    [rename("src/plugins/spell.ts", "setUp"), "computed_path src/main.ts"],
    [rename("src/routes/+page.ts", "load"), "loaded_by_convention src/routes/+page.ts"],
    [move("src/lib/tides.ts", "src/lib/sea.ts"), "config_not_loaded src/main.ts"],
    [move("src/card.html", "src/views/card.html"), "path_in_text src/card.ts"],
    [move("src/card.ts", "src/cards/card.ts"), "path_in_text src/card.ts"],
    [move("src/haptics.ts", "src/touch.ts")],
    [move("src/mail.test.ts", "src/post.test.ts")],
    [move("src/plain.ts", "src/plugins/plain.ts"), "glob_match src/main.ts"],
  ];
  for (const [[tool, args], gap] of rows) {
    const { status, gaps = [] } = (await call(tool, args)).verification;
    const found = gaps.map(({ code, path }) => `${code} ${path.replace("cards/", "")}`);
    expect.soft([status, ...found], JSON.stringify(args)).toEqual(gap ? ["partial", gap] : ["passed"]);
  }
}, 60_000);

test("a move that respells an import has compared bindings", async () => {
  const { verification } = await openSession(APP).call(...move("src/plain.ts", "src/lib/plain.ts"));
  expect(verification.checks.bindings).toBe("passed");
});

test("dead code keeps what has a gap, and removes the rest", async () => {
  const after = await openSession(APP).refactor("delete_plan", { kind: "dead_code", scope: "workspace" });
  const { "src/orphan.ts": _orphan, ...kept } = APP;
  expect(after).toEqual({
    ...kept,
    "src/plain.ts": "export const plain = 1;\n",
  });
});
