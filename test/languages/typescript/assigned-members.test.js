import { describe, expect, test } from "vitest";
import { openSession, outputOf } from "../../support/cases.js";
import { readTree, rejectionOf } from "../../support/workspace.js";

const ROUTER = `module.exports = Router;
function Router() {
  if (!(this instanceof Router)) return new Router();
  this.stack = [];
}
Router.prototype.«size» = function () { return this.stack.length; };
Router.prototype.use = function (step) {
  var self = this;
  [step].forEach(function (each) { self.stack.push(each + self.«size»()); });
  return this;
};
Router.create = function () { return new Router(); };
`;

const render = (files, pick) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(/«(.*?)(?:→(.*?))?»/g, pick)]));
const original = (files) => ({ "package.json": "{}", ...render(files, (_, old) => old) });

describe("renames a member made by assignment", () => {
  test.each([
    [
      "through require, new, factories, chained calls and fields",
      { symbol: "Router.size" },
      {
        "lib.js": ROUTER,
        "main.js": `var Router = require("./lib");
function App() { this.router = Router(); }
App.prototype.count = function () { return this.router.«size»(); };
var later;
later = new Router();
console.log(later.use("a")["«size»"](), Router.create().«size»(), new App().count(), new Set([1]).size);
`,
      },
    ],
    [
      "and leaves the members of that name on other constructors and on dependencies",
      { symbol: "Router.size" },
      {
        "lib.js": ROUTER,
        "main.js": `function Box() {}
Box.prototype.size = function () { return 7; };
var Emitter = require("events");
console.log(new Box().size(), require("./lib")().«size»(), new Emitter().size, Emitter.size);
`,
      },
    ],
    [
      "with the overrides of heirs, old style and new",
      { symbol: "Router.size" },
      {
        "lib.js": ROUTER,
        "main.js": `var Router = require("./lib");
function Middle() { Router.call(this); }
require("util").inherits(Middle, Router);
function Leaf() { Middle.call(this); }
Leaf.prototype = Object.create(Middle.prototype);
Leaf.prototype.«size» = function () { return 5; };
class Modern extends Router { «size»() { return super.«size»() + 9; } }
console.log(new Leaf().use("a").stack, new Modern().use("b").stack, new Modern().«size»());
`,
      },
    ],
    [
      "in a literal that is a prototype",
      { symbol: "grow" },
      {
        "lib.js": "function Tree() {}\nTree.prototype = { «grow»: function () { return 1; } };\nexports.Tree = Tree;\n",
        "main.js": 'const { Tree } = require("./lib");\nconsole.log(new Tree().«grow»());\n',
      },
    ],
    [
      "on an object that replaces the exports",
      { symbol: "app.init" },
      {
        "lib.js":
          "var app = exports = module.exports = {};\napp.«init» = function init() { return 1; };\napp.run = function () { return this.«init»(); };\n",
        "main.js":
          'var app = require("./lib");\nconst { «init→fresh: init» } = app;\nconsole.log(app.run(), app.«init»(), init());\n',
      },
    ],
    [
      "or by a class, where untyped parameters always receive it",
      { symbol: "Counter.step" },
      {
        "lib.js": "class Counter { «step»() { return 1; } }\nmodule.exports = { Counter };\n",
        "main.js": `const { Counter } = require("./lib");
class Clock { constructor(counter) { this.counter = counter; } tick() { return this.counter.«step»(); } }
const twice = (counter) => counter.«step»() * 2;
const walk = (walker) => walker.step;
console.log(new Clock(new Counter()).tick(), twice(new Counter()), walk({ step: 3 }));
`,
      },
    ],
    [
      "or by an export, where the module is handed on",
      { symbol: "tick" },
      {
        "lib.js": "function «tick»() { return 1; }\nmodule.exports = { «tick» };\n",
        "main.js": 'const lib = require("./lib");\nconst run = (clock) => clock.«tick»();\nconsole.log(run(lib));\n',
      },
    ],
    [
      "that is a field",
      { line: 1, character: 24 },
      {
        "lib.js":
          "function Pile() { this.«items» = [1]; }\nPile.prototype.top = function () { return this.«items»[0]; };\nmodule.exports = new Pile();\n",
        "main.js": 'var pile = require("./lib");\nconsole.log(pile.top(), pile.«items».length);\n',
      },
    ],
  ])("%s", async (_, target, files) => {
    const { root, call } = openSession(original(files));
    const { plan_id, verification } = await call("rename_plan", { path: "lib.js", new_name: "fresh", ...target });
    expect(verification).toMatchObject({ status: "partial", new_errors: [] });
    await call("workspace_apply_edit", { plan_id });
    expect(readTree(root)).toEqual({ "package.json": "{}", ...render(files, (_, _old, fresh) => fresh ?? "fresh") });
    expect(outputOf(readTree(root), "node main.js")).toBe(outputOf(original(files), "node main.js"));
  });
});

describe("a member made by assignment", () => {
  const UNTRACED = { "lib.js": ROUTER, "main.js": "exports.show = function (thing) { return thing.size(); };\n" };
  const rename = (files, args) =>
    openSession(original(files)).call("rename_plan", { path: "lib.js", symbol: "size", new_name: "fresh", ...args });

  test("is not renamed while an object cannot be traced, unless forced", async () => {
    const { name, message } = await rejectionOf(rename(UNTRACED));
    expect([name, message]).toEqual(["E_UNSAFE_REFACTORING", expect.stringContaining("main.js:1")]);
    expect(await rename(UNTRACED, { force: true })).toMatchObject({
      verification: { status: "failed" },
      summary: { total_edits: 3 },
    });
  });

  test("is not renamed where a dependency may call it", async () => {
    const heir = `${ROUTER}require("util").inherits(Router, require("absent"));\n`;
    expect((await rejectionOf(rename({ "lib.js": heir }))).message).toContain("may have a member size");
  });

  test.each(["use", "stack", "toString"])("cannot take the name %s", async (new_name) => {
    expect((await rejectionOf(rename({ "lib.js": ROUTER }, { new_name }))).name).toBe("E_NAME_CONFLICT");
  });

  test("has references, and a warning of the uncertain ones", async () => {
    const found = await openSession(original(UNTRACED)).call("find_references", { symbol: "Router.size" });
    expect(found.references.map(({ file, line }) => `${file}:${line}`)).toEqual(["lib.js:6", "lib.js:9"]);
    expect(found.warnings).toEqual([expect.stringContaining("main.js:1")]);
  });

  test.each(["Router.use", "Router.create"])("%s is not deleted while another file may use it", async (symbol) => {
    const { call } = openSession(original({ "lib.js": ROUTER, "main.js": 'require("./lib").create().use("a");\n' }));
    expect((await rejectionOf(call("delete_plan", { kind: "symbol", symbol }))).name).toBe("E_STILL_REFERENCED");
  });
});

test("a method's reorder is partial beside a literal that untyped code may copy over it", async () => {
  const { call } = openSession({
    "help.js": `class Help { format(text, width) {} }
const configure = (overrides) => new Help().format("a", Object.keys(overrides).length);
configure({ format: (text, width) => text });
`,
  });
  const { verification } = await call("reorder_plan", {
    kind: "parameters",
    symbol: "Help.format",
    order: ["width", "text"],
  });
  expect(verification.status).toBe("partial");
  expect(JSON.stringify(verification)).toContain("help.js:3");
});
