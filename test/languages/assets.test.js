import { expect, test } from "vitest";
import { openSession } from "../support/cases.js";
import { rejectionOf } from "../support/workspace.js";

const SITE = {
  "package.json": '{ "type": "module" }',
  "jsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
  "index.html": [
    '\ufeff<!-- <script src="/src/app/main.js"></script> -->',
    "<link rel=stylesheet href=src/css/site.css?v=1>",
    '<img srcset="/src/img/my%20sea.png 1x, /icons/sun.svg 2x" style="background: url(src/img/my%20sea.png)">',
    '<script type="module" src="/src/app/main.js"></script>',
    '<script type="module">import "./src/app/main.js";</script>',
  ].join("\r\n"),
  "src/app/main.js": "console.log(1);\n",
  "src/css/site.css": [
    '@import url("base.css") layer(base);',
    "/* url(../img/my%20sea.png) */",
    'p { background: url( ../img/my%20sea.png#x ), image-set("/icons/sun.svg" 1x); composes: a from "./base.css"; }',
  ].join("\n"),
  "src/css/base.css": ".a { background: url(data:image/png;base64,AA==); }\n",
  "src/sass/main.scss": '// Don\'t use src/*\n@use "tokens" with ($a: "tokens");\n@import "~@/sass/tokens", "parts";\n',
  "src/sass/old.sass": "@import tokens\n",
  "src/sass/_tokens.scss": "$a: 1 !default;\n",
  "src/sass/parts/_index.scss": '@forward "../tokens";\n',
  "src/img/my sea.png": Buffer.from([0, 255]),
  "public/icons/sun.svg": "<svg/>",
};
const move = (path, destination) => [
  "move_plan",
  { kind: /\.\w+$/.test(path) ? "file" : "directory", path, destination },
];

test("a move follows the paths in style sheets and pages, each in its own form", async () => {
  const { refactor } = openSession(SITE);
  await refactor(...move("src/img/my sea.png", "src/art/the sea (1).png"));
  await refactor(...move("public/icons", "public/svg"));
  await refactor(...move("src/css/site.css", "src/site.css"));
  await refactor(...move("src/app", "src/client"));
  await refactor(...move("src/sass/_tokens.scss", "src/sass/theme/_colours.scss"));
  const tree = await refactor(...move("src/sass/parts", "src/sass/theme/bits"));
  const sea = "the%20sea%20%281%29.png";
  expect(tree["index.html"].split("\r\n")).toEqual([
    '\ufeff<!-- <script src="/src/app/main.js"></script> -->',
    "<link rel=stylesheet href=src/site.css?v=1>",
    `<img srcset="/src/art/${sea} 1x, /svg/sun.svg 2x" style="background: url(src/art/${sea})">`,
    '<script type="module" src="/src/client/main.js"></script>',
    '<script type="module">import "./src/client/main.js";</script>',
  ]);
  expect(tree["src/site.css"].split("\n")).toEqual([
    '@import url("css/base.css") layer(base);',
    "/* url(../img/my%20sea.png) */",
    `p { background: url( art/${sea}#x ), image-set("/svg/sun.svg" 1x); composes: a from "./css/base.css"; }`,
  ]);
  expect(tree["src/sass/main.scss"]).toContain(
    '@use "theme/colours" with ($a: "tokens");\n@import "~@/sass/theme/colours", "theme/bits";',
  );
  expect(tree["src/sass/old.sass"]).toBe("@import theme/colours\n");
  expect(tree["src/sass/theme/bits/_index.scss"]).toBe('@forward "../colours";\n');
}, 60_000);

test("a move follows the paths in a component's markup and styles", async () => {
  const card = (image, tokens) =>
    `<template><img src="${image}"></template>\n<style lang="scss">\n@use "${tokens}";\n</style>\n`;
  const { refactor } = openSession({ ...SITE, "src/Card.vue": card("@/img/my%20sea.png", "./sass/tokens") });
  await refactor(...move("src/img", "src/art"));
  const tree = await refactor(...move("src/Card.vue", "src/ui/Card.vue"));
  expect(tree["src/ui/Card.vue"]).toBe(card("@/art/my%20sea.png", "../sass/tokens"));
}, 60_000);

test("what they name cannot be deleted, nor leave the served folder unseen", async () => {
  const { call } = openSession(SITE);
  for (const path of ["src/img/my sea.png", "src/sass/parts/_index.scss", "public/icons/sun.svg", "src/css/base.css"])
    expect((await rejectionOf(call("delete_plan", { kind: "file", path }))).name, path).toMatch(/REFERENCED|UNSAFE/);
  const { gaps } = (await call(...move("public/icons/sun.svg", "src/sun.svg"))).verification;
  expect(gaps.map(({ path }) => path).sort()).toEqual(["index.html", "src/css/site.css"]);
});

test("a path with brackets or spaces is found in configs and strings", async () => {
  const { call } = openSession({
    "deploy.yml": 'copy:\n  - "art/(sea)/[id].txt"\n',
    "main.js": 'console.log(read("art/my boat.txt"));\n',
    "art/(sea)/[id].txt": "",
    "art/my boat.txt": "",
  });
  const placesOf = async (path) => {
    const [tool, args] = move(path, "art/b.txt");
    return (await call(tool, { ...args, mentions: "none" })).verification.gaps.map((gap) => gap.path);
  };
  expect(await placesOf("art/(sea)/[id].txt")).toEqual(["deploy.yml"]);
  expect(await placesOf("art/my boat.txt")).toEqual(["main.js"]);
});

test("a glob follows the folder that it starts in", async () => {
  const tree = await openSession({
    "ormconfig.json": '{ "entities": ["src/db/*.entity.js"] }',
    "src/index.js": 'console.log({ entities: [import.meta.dirname + "/db/**/*.entity.js", "src/db/*.entity.js"] });\n',
    "src/db/boat.entity.js": "export class Boat {}\n",
  }).refactor(...move("src/db", "src/model"));
  expect(tree["ormconfig.json"]).toContain('"src/model/*.entity.js"');
  expect(tree["src/index.js"]).toContain('"/model/**/*.entity.js", "src/model/*.entity.js"');
});

test("in a monorepo, @source is a glob, and a list of packages or a subpath names no file", async () => {
  const { call, refactor } = openSession({
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
    "packages/app/site.css": '@source "../ui/src/*.js";\n/* a/*.js */\n',
    "packages/ui/package.json": '{ "name": "ui", "exports": { "./theme": "./theme.css" } }',
    "packages/ui/theme.css": "",
    "packages/ui/spare.css": "",
    "packages/ui/src/card.js": "",
  });
  const { gaps } = (await call(...move("packages/ui/src/card.js", "packages/ui/src/in/card.js"))).verification;
  expect(gaps).toMatchObject([{ code: "glob_match", path: "packages/app/site.css" }]);
  await refactor("delete_plan", { kind: "file", path: "packages/ui/spare.css" });
  await refactor(...move("packages/ui/theme.css", "packages/ui/css/theme.css"));
  const tree = await refactor(...move("packages/app/site.css", "packages/app/css/site.css"));
  expect(tree["packages/app/css/site.css"]).toContain('@source "../../ui/src/*.js";');
});

test("a Sass module keeps its namespace when its file is renamed", async () => {
  const { refactor } = openSession({
    "main.scss": '@use "vars";\np { color: vars.$sea; }\n',
    "_vars.scss": "$sea: blue;\n",
  });
  const after = await refactor(...move("_vars.scss", "_colours.scss"));
  expect(after["main.scss"]).toBe('@use "colours" as vars;\np { color: vars.$sea; }\n');
});

test("the globs of mocha.opts start at the package", async () => {
  const { call } = openSession({ "package.json": "{}", "test/mocha.opts": "test/*.spec.js\n", "test/a.spec.js": "" });
  const { gaps } = (await call(...move("test/a.spec.js", "test/unit/a.spec.js"))).verification;
  expect(gaps).toMatchObject([{ code: "glob_match", path: "test/mocha.opts" }]);
});
