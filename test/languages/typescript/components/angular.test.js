// Nothing is installed here. fixtures/cases/components/ has the plans that ngc judges.

import { expect, test } from "vitest";
import { openSession } from "../../../support/cases.js";
import { openVerdicts, passesWith } from "../../../support/verdicts.js";

const CORE =
  'import { Component, Directive, EventEmitter, HostBinding, Input, NgModule, Output } from "@angular/core";\n';
const PROJECT = {
  "package.json": '{"private": true, "dependencies": {"@angular/core": "20"}}',
  "tsconfig.json":
    '{"compilerOptions": {"strict": true, "module": "esnext", "moduleResolution": "bundler", "target": "es2022", "types": [], "experimentalDecorators": true}}',
};
const card = (name) => `${CORE}@Component({ selector: "app-card", template: "" })
export class ${name} { @Input() heading = ""; }\n`;

test("a template is checked, and its variables capture names", async () => {
  const { plan, rename, call } = openVerdicts({
    ...PROJECT,
    "src/tag.ts": `${CORE}@Component({ selector: "app-tag", template: "" })
export class Tag { @Output() sold = new EventEmitter(); }\n`,
    "src/app.ts": `${CORE}import { Tag } from "./tag";
@Component({ selector: "app-root", imports: [Tag], templateUrl: "app.html" })
export class App {
  rows = [{ cost: 1 }];
  tax = 2;
  less(a: number, b: number): number { return a - b; }
  spare(): void {}
}\n`,
    "src/app.html":
      '\ufeff<h1>é 😀 &amp; tax</h1>\r\n@for (row of rows; track row) {\r\n\t<app-tag (click)="less(row.cost,\r\n tax)" />\r\n}\r\n',
  });
  expect(await rename("src/app.ts", "App.tax", "duty")).toEqual(passesWith('duty)" />'));
  expect((await rename("src/app.ts", "App.tax", "row")).verdict).toBe("E_NAME_CONFLICT");
  expect((await rename("src/tag.ts", "Tag.sold", "click")).verdict).toBe("E_NAME_CONFLICT");
  expect((await plan("delete_plan", { symbol: "App.less" })).verdict).toBe("E_STILL_REFERENCED");
  expect((await plan("delete_plan", { symbol: "App.spare" })).verdict).toBe("passed");
  const edit = (old_text, new_text) =>
    plan("text_edit_plan", { edits: [{ path: "src/app.html", old_text, new_text }] });
  expect((await edit("row.cost", "row.cots")).verdict).toBe("failed src/app.html:3");
  expect((await edit("track row", "trick row")).verdict).toMatch(/^failed src\/app.html:2/);
  expect(await plan("move_plan", { kind: "symbol", symbol: "App", destination: "src/root/app.ts" })).toEqual(
    passesWith('templateUrl: "../app.html"'),
  );
  const { references } = await call("symbol_navigate", {
    path: "src/app.html",
    line: 2,
    character: 6,
    action: "references",
  });
  expect(references.map(({ file, line }) => `${file}:${line}`)).toContain("src/app.html:3");
  const { diagnostics } = await call("get_diagnostics");
  expect(diagnostics.filter(({ message }) => !message.includes("@angular/core"))).toEqual([]);
});

test("a tag means the component that its module or imports give it", async () => {
  const user = (options) => `${CORE}import { Shop } from "./shop/card";\nimport { Blog } from "./blog/card";
@Component({ ${options}, template: '<app-card heading="a" />' })\nexport class User {}\n`;
  const { rename } = openVerdicts({
    ...PROJECT,
    "src/shop/card.ts": card("Shop"),
    "src/blog/card.ts": card("Blog"),
    "src/direct.ts": user("imports: [Shop]"),
    "src/declared.ts": `${user("standalone: false")}@NgModule({ exports: [Blog] }) export class Shared {}
@NgModule({ imports: [Shared], declarations: [User] }) export class Feature {}\n`,
    "src/card.spec.ts":
      'import { Blog } from "./blog/card";\ndeclare const ref: any;\nref.setInput("heading", Blog);\n',
  });
  const [shop, blog] = [
    await rename("src/shop/card.ts", "heading", "top"),
    await rename("src/blog/card.ts", "heading", "top"),
  ];
  expect(shop).toEqual(passesWith("imports: [Shop], template: '<app-card top="));
  expect(shop.added).not.toMatch(/standalone|setInput/);
  expect(blog).toEqual(passesWith("standalone: false, template: '<app-card top="));
  expect(blog.added).toContain('setInput("top"');
  expect(blog.added).not.toContain("[Shop]");
});

test("what is not mapped exactly is a gap at its place", async () => {
  const { rename } = openVerdicts({
    ...PROJECT,
    "src/parts.ts": `${CORE}@Component({ selector: "app-knob", template: "" })
export class Knob {
  @Input() level = 0;
  @Output() levelChange = new EventEmitter();
  @HostBinding() title = "";
}
@Directive({ selector: "[when]" })
export class When { @Input() when = true; @Input() whenElse = 0; }
@Component({ template: "" })
export class Page { @Input() slug = ""; }\n`,
    "src/routes.ts": `import { provideRouter, withComponentInputBinding } from "@angular/router";
import { Page } from "./parts";
provideRouter([{ path: ":slug", component: Page }], withComponentInputBinding());\n`,
    "src/app.ts": `${CORE}import { Knob, When } from "./parts";
@Component({ imports: [Knob, When], templateUrl: "./app.html" })
export class App {
  volume = 1;
  isLoud = true;
  styles: Styles = { bold: true };
  totals: Totals = { north: 1 };
  people: Person[] = [];
}
interface Styles { bold: boolean }
interface Totals { north: number }
interface Person { surname: string }\n`,
    "src/app.html": [
      '<app-knob [(level)]="volume" />',
      '<p *when="true; else 1"></p>',
      '<p [hidden]="isLoud &amp;&amp; true"></p>',
      '<p [ngClass]="styles"></p>',
      "@for (each of totals | keyvalue; track each) {}",
      '<p-select [options]="people" optionLabel="surname" />',
    ].join("\n"),
  });
  for (const [path, symbol, place] of [
    ["src/parts.ts", "Knob.levelChange", "src/app.html:1"],
    ["src/parts.ts", "When.when", "src/app.html:2"],
    ["src/parts.ts", "When.whenElse", "src/app.html:2"],
    ["src/app.ts", "App.isLoud", "src/app.html:3"],
    ["src/app.ts", "Styles.bold", "src/app.html:4"],
    ["src/app.ts", "Totals.north", "src/app.html:5"],
    ["src/app.ts", "Person.surname", "src/app.html:6"],
    ["src/parts.ts", "Knob.title", "src/parts.ts:6"],
    ["src/parts.ts", "Page.slug", "src/parts.ts:11"],
  ]) {
    const { verdict } = await rename(path, symbol, "other");
    expect.soft(verdict, symbol).toMatch(/^(partial|failed) /);
    expect.soft(verdict, symbol).toContain(place);
  }
  expect((await rename("src/app.ts", "App.volume", "gain")).verdict).toBe("passed");
});

test("selectors and aliases are renamed, and what Angular only describes can be deleted", async () => {
  const { plan, rename, call } = openVerdicts({
    ...PROJECT,
    "src/index.html": "<body><app-root></app-root></body>\n",
    "src/styles.css": "app-tag, .app-tag, [appGlow] { margin: 0 }\n/* app-tag {} */\n",
    "src/tag.ts": `${CORE}@Component({ selector: "app-tag", template: '<ng-content select="[appGlow]" />' })
export class Tag {
  @Input("heading") title = "";
  @Input() size = 1;
  @Output() sizeChange = new EventEmitter<number>();
  @Input() spare = 1;
  profile = "";
}
@Directive({ selector: "[appGlow]" })
export class Glow {}
@Directive({ selector: "[hidden]" })
export class Hidden {}
@Directive({ selector: "[appIdle]" })
export class Idle {}\n`,
    "src/app.ts": `${CORE}import { inject } from "@angular/core";
import { Glow, Hidden, Tag } from "./tag";
export class Store { unused(): void {} }
@Component({ selector: "app-root", imports: [Tag, Glow, Hidden], templateUrl: "app.html" })
export class App { count = 1; store = inject(Store); }\n`,
    "src/app.html": '<app-tag heading="a" [(size)]="count">\r\n  <i appGlow hidden>app-tag</i>\r\n</app-tag>\r\n',
    "src/app.spec.ts": `declare const it: any, request: any;
it("shows an app-tag", () => document.querySelector("app-tag b"));
request.flush({ profile: 1 });
export const names = ["app-root"];\n`,
  });
  expect(await rename("src/tag.ts", "app-tag", "app-price")).toEqual({
    verdict: "passed",
    added: `<app-price heading="a" [(size)]="count">
</app-price>
it("shows an app-tag", () => document.querySelector("app-price b"));
app-price, .app-tag, [appGlow] { margin: 0 }
@Component({ selector: "app-price", template: '<ng-content select="[appGlow]" />' })`,
  });
  const root = await rename("src/app.ts", "app-root", "my-root");
  expect(root).toEqual({ verdict: "partial src/app.spec.ts:4", added: expect.stringContaining("<my-root></my-root>") });
  expect((await rename("src/tag.ts", "appGlow", "appShine")).added.match(/appShine/g)).toHaveLength(4);
  expect((await rename("src/tag.ts", "hidden", "appHidden")).verdict).toBe("partial src/app.html:2");
  expect(await rename("src/tag.ts", "heading", "caption")).toEqual(passesWith('<app-tag caption="a"'));
  expect((await rename("src/tag.ts", "heading", "size")).verdict).toBe("E_NAME_CONFLICT");
  expect((await rename("src/tag.ts", "app-tag", "app-root")).verdict).toBe("E_NAME_CONFLICT");
  expect((await rename("src/tag.ts", "app-tag", "Price")).verdict).toBe("E_INVALID_NAME");
  const { references } = await call("symbol_navigate", { action: "references", symbol: "app-tag" });
  expect(references.map(({ file, line }) => `${file}:${line}`)).toEqual([
    "src/app.html:1",
    "src/app.html:3",
    "src/tag.ts:2",
  ]);

  const twoWay = await rename("src/tag.ts", "size", "width");
  expect(twoWay).toEqual(passesWith("[(width)]"));
  expect(twoWay.added).toContain("widthChange =");
  expect((await rename("src/tag.ts", "sizeChange", "resized")).verdict).toBe("partial src/app.html:1");
  expect((await rename("src/tag.ts", "Tag.profile", "person")).verdict).toBe("passed");

  for (const symbol of ["Tag.spare", "Idle", "Store.unused"])
    expect.soft((await plan("delete_plan", { symbol })).verdict, symbol).toBe("passed");
  const moved = await plan("move_plan", { symbol: "Glow", destination: "src/glow.ts" });
  expect(moved).toEqual(passesWith('import { Glow } from "./glow";'));
  expect(moved.added).not.toContain('import "');
});

test("the keys that a library may read from what a template gives it are gaps", async () => {
  const { rename } = openVerdicts({
    ...PROJECT,
    "src/app.ts": `${CORE}@Component({ selector: "app-root", templateUrl: "app.html" })
export class App {
  choices: { label: string; depth: number; spare: number }[] = [];
  segment = { page: 1 };
  words = { first: "a" };
  save(value: { mail: string }): void {}
}\n`,
    "src/app.html": `<p-select [options]="choices" />
<th [matColumnDef]="'depth'"></th>
<a [routerLink]="['/x', segment]"></a>
{{ "hello" | translate: words }}
<input name="mail" ngModel>\n`,
  });
  for (const [index, symbol] of ["label", "depth", "page", "first", "mail"].entries())
    expect.soft((await rename("src/app.ts", symbol, "other")).verdict).toBe(`partial src/app.html:${index + 1}`);
  expect((await rename("src/app.ts", "spare", "other")).verdict).toBe("passed");
});

test("the path of a control is followed where its form is a member, and is a gap elsewhere", async () => {
  const { rename } = openVerdicts({
    ...PROJECT,
    "src/app.ts": `${CORE}interface Group<C> { controls: C; get(path: string): unknown }
@Component({ selector: "app-root", templateUrl: "app.html" })
export class App {
  form!: Group<{ address: Group<{ city: string }>; secret: string }>;
  city = this.form.get("address.city");
}\n`,
    "src/app.html": "<p [hidden]=\"!form.get('address')\"></p>\n",
    "src/check.ts": 'export const check = (control: { get(path: string): unknown }) => control.get("secret");\n',
  });
  const address = await rename("src/app.ts", "address", "home");
  expect(address).toEqual(passesWith('get("home.city")'));
  expect(address.added).toContain("get('home')");
  expect(await rename("src/app.ts", "App.form", "sheet")).toEqual(passesWith("!sheet.get("));
  expect((await rename("src/app.ts", "secret", "other")).verdict).toBe("partial src/check.ts:1");
});

test("an edit that calls input outside a field fails, as it would with Angular's compiler", async () => {
  const { call } = openSession({
    ...PROJECT,
    "src/tag.ts": `import { Component, input } from "@angular/core";
@Component({ selector: "app-tag", template: "" })
export class Tag { label = input(""); }\n`,
  });
  const edit = { path: "src/tag.ts", find: 'input("")', replace: '[input("")][0]' };
  const { verification } = await call("rewrite_plan", edit);
  expect(verification.new_errors.map(({ message }) => message)).toEqual([expect.stringContaining("initial value")]);
});
