import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { expectOutcomes, move, moveSymbol, remove, rename } from "../../support/outcomes.js";

const PROJECT = {
  "package.json": JSON.stringify({
    type: "module",
    imports: { "#store": { browser: "./src/store-web.js", default: "./src/store-disk.js" } },
  }),
  "angular.json": '{ "fileReplacements": [{ "replace": "src/env.js", "with": "src/env-live.js" }] }',
  "src/main.js": [
    'import { where } from "#store";',
    'import { env } from "./env.js";',
    'import { buzz, still } from "./haptics";',
    'import { Mailer, send, sign } from "./mail.js";',
    'import { plain } from "./plain.js";',
    "console.log(where, env.host, buzz, still, send, sign, new Mailer().flush(), plain);",
    "",
  ].join("\n"),
  "src/env.js": 'export const env = { host: "here" };\n',
  "src/env-live.js": 'export const env = { host: "there" };\n',
  "src/plain.js": "export const plain = 1;\nexport const more = 2;\n",
  "src/store-web.js": 'export const where = "web";\n',
  "src/store-disk.js": 'export const where = "disk";\n',
  "src/haptics.js": 'export const buzz = "plain";\nexport const still = 0;\n',
  "src/haptics.ios.js": 'export const buzz = "taptic";\nexport const still = 1;\n',
  "src/mail.js": "export const send = () => 1;\nexport const sign = () => 2;\nexport class Mailer { flush() {} }\n",
  "src/__mocks__/mail.js":
    "export const send = () => 3;\nexport const sign = () => 4;\nexport class Mailer { flush() {} }\n",
  "src/manual.test.js": 'import { send } from "./mail.js";\nvi.mock("./mail.js");\nsend();\n',
  "src/factory.test.js": 'const send = 5;\nvi.mock("./mail.js", () => ({ send, sign: 6 }));\nexport {};\n',
  "src/partial.test.js":
    'vi.mock("./mail.js", async (real) => {\n  return { ...(await real()), "sign": 7 };\n});\nexport {};\n',
  "src/__snapshots__/manual.test.js.snap": "kept\n",
};

test("a rename reaches mocks, factories and variants", async () => {
  const { refactor } = openSession(PROJECT);
  await refactor(...rename("src/mail.js", "send", "post"));
  await refactor(...rename("src/mail.js", "sign", "seal"));
  await refactor(...rename("src/mail.js", "flush", "drain"));
  await refactor(...rename("src/haptics.ios.js", "buzz", "hum"));
  await refactor(...rename("src/env.js", "host", "server"));
  const after = await refactor(...rename("src/store-web.js", "where", "place"));
  expect(after).toMatchObject({
    "src/__mocks__/mail.js": expect.stringMatching(/post.*\n.*seal.*\n.*drain/),
    "src/factory.test.js": expect.stringContaining("({ post: send, seal: 6 })"),
    "src/partial.test.js": expect.stringContaining('"seal": 7'),
    "src/haptics.js": expect.stringContaining("const hum"),
    "src/env-live.js": expect.stringContaining("server:"),
    "src/store-disk.js": expect.stringContaining("const place"),
    "src/main.js": expect.stringContaining("log(place, env.server, hum, still, post, seal, new Mailer().drain()"),
  });
}, 60_000);

test("a moved file takes its mock, snapshot and variants along", async () => {
  const { refactor } = openSession(PROJECT);
  await refactor(...move("src/mail.js", "src/post/box.js"));
  await refactor(...move("src/haptics.ios.js", "src/touch.ios.js"));
  const after = await refactor(...move("src/manual.test.js", "test/box.test.js"));
  expect(
    Object.keys(after)
      .filter((path) => !(path in PROJECT))
      .sort(),
  ).toEqual([
    "src/post/__mocks__/box.js",
    "src/post/box.js",
    "src/touch.ios.js",
    "src/touch.js",
    "test/__snapshots__/box.test.js.snap",
    "test/box.test.js",
  ]);
  expect(after["src/main.js"]).toContain('"./touch"');
});

test("a moved declaration stays mocked, and keeps its variants", async () => {
  const { call, refactor } = openSession(PROJECT);
  await expectOutcomes(call, [
    [moveSymbol("src/mail.js", "send", "src/plain.js"), /^partial/],
    [moveSymbol("src/plain.js", "plain", "src/haptics.js"), /^partial src\/haptics.ios.js: .* would lack plain/],
  ]);
  await refactor(...moveSymbol("src/mail.js", "send", "src/post.js"));
  await refactor(...moveSymbol("src/haptics.js", "buzz", "src/buzz.js"));
  const after = await refactor(...moveSymbol("src/store-disk.js", "where", "src/place.js"));
  expect(after).toMatchObject({
    "src/__mocks__/post.js": "export const send = () => 3;\n",
    "src/manual.test.js": expect.stringContaining('vi.mock("./mail.js");\nvi.mock("./post.js");\n'),
    "src/factory.test.js": expect.stringContaining('({ sign: 6 }));\nvi.mock("./post.js", () => ({ send }));\n'),
    "src/partial.test.js": PROJECT["src/partial.test.js"],
    "src/buzz.ios.js": 'export const buzz = "taptic";\n',
    "src/store-disk.js": 'export { where } from "./place.js";\n',
    "src/main.js": expect.stringContaining('import { where } from "#store";'),
  });
}, 60_000);

test("variants need no plain file, and tests may read a module without its types", async () => {
  const files = {
    "package.json": JSON.stringify({
      type: "module",
      dependencies: { "react-native": "1" },
      imports: { "#db/*": { test: "./fake/*.js", default: "./real/*.js" } },
    }),
    "index.js":
      'import { buzz } from "./haptics";\nimport { rows } from "#db/boats";\nimport "./sun.png";\nbuzz(rows);\n',
    "haptics.ios.js": "export function buzz() {}\n",
    "haptics.android.js": "export function buzz() {}\n",
    "real/boats.js": "export const rows = 1;\n",
    "fake/boats.js": "export const rows = 2;\n",
    "bill.js": "export function total() {}\n",
    "order.js": 'import { total } from "./bill.js";\ntotal();\n',
    "test/order.test.js": 'proxyquire("../order.js", { "./bill.js": { total() {} } });\n',
    "sun.png": "small",
    "sun@2x.png": "large",
    "mail.js": "export function send() {}\n",
    "mail.test.js": [
      'import * as mail from "./mail.js";',
      'vi.spyOn(mail, "send");',
      'const { send } = jest.requireActual("./mail.js");',
      'vi.mock("./mail.js", async (load) => ({ late: (await load()).send }));',
      "send();\n",
    ].join("\n"),
  };
  const { call, refactor } = openSession(files);
  await expectOutcomes(call, [
    [remove("fake/boats.js"), /^refused .*conditional target/s],
    [rename("bill.js", "total"), /^partial .* A stub of bill.js/],
    [move("bill.js", "invoice.js"), /^partial .* the key of a stub/],
    [remove("sun@2x.png"), /^refused .*platform variant/s],
  ]);
  await refactor(...rename("haptics.android.js", "buzz", "hum"));
  await refactor(...move("haptics.ios.js", "touch.ios.js"));
  await refactor(...move("real/boats.js", "real/ships.js"));
  await refactor(...move("sun.png", "img/day.png"));
  expect(await refactor(...rename("mail.js", "send", "post"))).toMatchObject({
    "index.js":
      'import { hum } from "./touch";\nimport { rows } from "#db/ships";\nimport "./img/day.png";\nhum(rows);\n',
    "touch.android.js": "export function hum() {}\n",
    "fake/ships.js": files["fake/boats.js"],
    "img/day@2x.png": "large",
    "mail.test.js": expect.stringMatching(/"post"\);\nconst \{ post: send \}.*\n.*load\(\)\).post/),
  });
}, 60_000);
