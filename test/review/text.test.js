import fs from "node:fs";
import picocolors from "picocolors";
import { expect, test } from "vitest";
import { htmlOf } from "../../src/review/html/page.js";
import { markdownOf } from "../../src/review/markdown.js";
import { reviewOf } from "../../src/review/review.js";
import { nextStepText, reviewText } from "../../src/review/terminal.js";
import { renamePlan } from "../../src/tools/refactorings/rename-plan.js";
import { planOf, replaceAll } from "../support/plans.js";
import { authored, movedAndEdited, moveShipping, SHIPPING, verifiedPlan } from "../support/reviews.js";
import { makeShop } from "../support/shop.js";
import { openWorkspace, readTree, writeTree } from "../support/workspace.js";

const PLAIN = picocolors.createColors(false);

async function review(files, fill) {
  const { context } = openWorkspace(files);
  const plan = await planOf(context(), fill);
  return reviewOf(context().snapshot, plan);
}

test("the terminal shows moves as moves, and highlights only the changed words", async () => {
  const shown = await review({ "a.txt": "keep old keep\r\n", "b.txt": "b" }, (changes) => {
    replaceAll(changes, "a.txt", "old", "new");
    changes.move("b.txt", "c/b.txt");
  });
  const plain = reviewText(shown, picocolors.createColors(false));
  expect(plain).toMatch(/edited +a\.txt +\+1 -1\n +moved +b\.txt → c\/b\.txt\n +2 files, \+1 -1/);
  expect(plain).toContain("@@ -1 +1 @@\n-keep old keep\n+keep new keep\n");
  const colors = picocolors.createColors(true);
  expect(reviewText(shown, colors)).toContain(colors.green(`+keep ${colors.inverse("new")} keep`));
});

test("a line that is wrapped is compared with all of its parts", async () => {
  const shown = await review({ "a.txt": "call(first, old);\n" }, (changes) => {
    replaceAll(changes, "a.txt", "first, old", "\nfirst,\nnew");
  });
  const colors = picocolors.createColors(true);
  const added = ["+call(", "+first,", `+${colors.inverse("new")});`].map((line) => colors.green(line));
  expect(reviewText(shown, colors)).toContain(added.join("\n"));
});

test("no control character reaches the terminal", async () => {
  const name = "a\x1b[2J.txt";
  const shown = await review({ [name]: "old \x1b]0;title\x07 \r \u202e \x9b\n" }, (changes, draft) => {
    replaceAll(changes, name, "old", "new");
    draft.action = "Hides \x1b[8m";
    draft.warn("code\x1b", "Rings \x07", { path: name, offset: 0 });
  });
  const text = reviewText(shown, picocolors.createColors(false));
  expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(text).toContain("+new \\x1b]0;title\\x07 \\x0d \\u202e \\x9b");
});

test("Markdown keeps source and messages as text", async () => {
  const markdown = markdownOf(
    await review({ "<b>_x_.md": "````\nold </details>\n" }, (changes, draft) => {
      replaceAll(changes, "<b>_x_.md", "old", "new");
      draft.warn("code", "<img src=x> [a](b) @team\n# heading");
    }),
  );
  expect(markdown).toContain(
    "`````diff\n@@ -1,2 +1,2 @@\n ````\n-old </details>\n+new </details>\n`````\n\n</details>",
  );
  expect(markdown).not.toMatch(/<b>|_x_|<img|\[a\]|@team|^# heading/m);
});

test.each([
  ["many files", 400, 5],
  ["one huge file", 1, 5000],
])("Markdown for %s is cut to GitHub's limit, with a note", async (_name, amount, lines) => {
  const files = Object.fromEntries(
    Array.from({ length: amount }, (_, n) => [`f${n}.txt`, "old é😀 line\n".repeat(lines)]),
  );
  const markdown = markdownOf(
    await review(files, (changes, draft) => {
      for (const name of Object.keys(files)) {
        changes.replace({ path: name, start: 0, end: files[name].length }, files[name].replaceAll("old", "new"));
        draft.warn("code", "long ".repeat(200), { path: name, offset: 0 });
      }
    }),
  );
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
  expect(markdown).toContain("-old é😀 line");
  expect(markdown).toMatch(new RegExp(`Cut to fit GitHub's size limit: \\d+ of ${amount} files? shown in full`));
  expect(markdown.match(/<details/g).length).toBe(markdown.match(/<\/details>/g).length);
});

test("the terminal and Markdown lead with an edit inside moved code, and fold the mechanical rest", async () => {
  const { plan, disk } = await movedAndEdited();
  const shown = { ...reviewOf(disk(), plan), source: "my plan.json" };
  const edit = [
    "\\ authored: the next line",
    "+  if (order.total > FREE_FROM) return 0;",
    "\\ changed from: if (order.total >= FREE_FROM) return 0;",
  ].join("\n");
  const [text, markdown] = [reviewText(shown, PLAIN), markdownOf(shown)];
  for (const view of [text, markdown]) {
    expect(view).toContain("\\ 19 lines moved here, 1 of them changed, from src/cart.txt:2\n");
    expect(view).toContain(edit);
    expect(view).toContain("\\ … 14 more moved lines");
    expect(view).toMatch(
      /src\/shipping.txt:3.*Authored edits.*The declaration.*Mechanical edits.*basket → cart 12 times.*Mentions/s,
    );
  }
  expect(text).not.toContain("+cart();");
  expect(text).toContain("mortise show 'my plan.json' --full");
  expect(reviewText(shown, PLAIN, { isFull: true })).toMatch(/\+ {2}if \(order.zone === 9\).*\+cart\(\);/s);
  expect(markdown).toContain("<details open><summary><code>src/shipping.txt</code> edited, authored");
  expect(markdown).toContain("<details><summary><strong>Mechanical edits</strong>");
  expect(markdown).toContain(`mortise apply 'my plan.json' --expect-id ${plan.plan_id}`);
  const colors = picocolors.createColors(true);
  expect(reviewText(shown, colors)).toContain(colors.cyan("+function shippingFor(order) {"));
});

const GUARD = "  if (order.total >= FREE_FROM) return 0;\n";
const edits = (path, from, to) => (changes) => replaceAll(changes, path, from, to);

test.each([
  ["then moved", [authored(edits("src/cart.txt", ">=", ">")), moveShipping], ["-", "+"]],
  ["then renamed", [authored(edits("src/cart.txt", ">=", ">")), edits("src/cart.txt", "order", "sale")], ["-", "+"]],
  [
    "a deletion after a rename",
    [edits("src/cart.txt", "weight", "mass"), authored(edits("src/cart.txt", GUARD, ""))],
    ["-"],
  ],
  ["a deletion after a move", [moveShipping, authored(edits("src/shipping.txt", GUARD, ""))], ["-"]],
  [
    "in a file that then moves",
    [authored(edits("src/cart.txt", ">=", ">")), (changes) => changes.move("src", "lib")],
    ["-", "+"],
  ],
])("an authored edit stays marked, and nothing else is: %s", async (_name, steps, signs) => {
  const { plan, disk } = await verifiedPlan({ "src/cart.txt": SHIPPING, "src/shipping.txt": "// end\n" }, ...steps);
  const marked = reviewOf(disk(), plan)
    .files.flatMap((file) => file.changedLines)
    .filter(({ origin }) => origin === "authored");
  expect(marked.map(({ sign }) => sign).sort()).toEqual(signs.toSorted());
  for (const { text } of marked) expect(text).toContain("FREE_FROM");
});

test.each([
  [
    "one line",
    "const isAdult = (person) => person.age >= 18;\n",
    "const isAdult = (person) => person.age > 18;\n",
    "1 line moved here, changed,",
  ],
  [
    "a block indented as a whole",
    "for item in items:\n  ship(item)\n  bill(item)\n",
    "  for item in items:\n    ship(item)\n    bill(item)\n",
    "3 lines moved here, indented anew,",
  ],
  [
    "a line that leaves its loop",
    "for item in items:\n  ship(item)\n  bill(item)\n",
    "for item in items:\n  ship(item)\nbill(item)\n",
    "3 lines moved here, 1 of them changed,",
  ],
  ["a brace, which is no move", "}\n", "}\n", undefined],
])("moved text is told from changed text: %s", async (_name, before, after, caption) => {
  const { plan, disk } = await verifiedPlan(
    { "a.txt": `top\n${before}`, "b.txt": "end\n" },
    authored((changes) => {
      replaceAll(changes, "a.txt", before, "");
      replaceAll(changes, "b.txt", "end\n", `${after}end\n`);
    }),
  );
  expect(reviewText(reviewOf(disk(), plan), PLAIN).match(/\d+ lines? moved here.*,/)?.[0]).toBe(caption);
});

test("the text views name a change of line ends, count every error, and do not call a stale plan passed", async () => {
  const { plan, disk, root } = await verifiedPlan({ "a.txt": "one\r\n", "b.txt": "old\n" }, (changes) => {
    changes.replaceVerbatim({ path: "a.txt", start: 0, end: 5 }, "one\n");
    replaceAll(changes, "b.txt", "old", "new");
  });
  Object.assign(plan.verification, {
    new_errors: [{ check: "types", code: "T", message: "No." }],
    total_new_errors: 233,
  });
  writeTree(root, { "b.txt": "other\n" });
  const shown = reviewOf(disk(), plan);
  for (const view of [reviewText(shown, PLAIN), markdownOf(shown)])
    expect(view).toMatch(/Verification passed when it was planned.*and 232 more.*\\ Line ends change from CRLF to LF/s);
  expect(markdownOf(shown)).toContain("233 new errors");
  expect(nextStepText(shown, PLAIN)).toContain(`mortise replan ${plan.plan_id}`);
});

test("the declaration leads, although the step names no file", async () => {
  const { call, context } = openWorkspace({
    "a.js": 'import { total } from "./z.js";\nconsole.log(total);\n',
    "z.js": "export const total = 1;\n",
  });
  const plan = await call(renamePlan, { symbol: "total", new_name: "sum" });
  const { groups } = reviewOf(context().snapshot, plan);
  expect(groups.map(({ kind, files }) => [kind, files[0].path])).toEqual([
    ["declaration", "z.js"],
    ["mechanical", "a.js"],
  ]);
});

test("a released plan shows in every view, and its steps tell which edits are authored", () => {
  const plan = JSON.parse(fs.readFileSync(new URL("../../fixtures/formats/plan-1.json", import.meta.url), "utf8"));
  const disk = openWorkspace(readTree(makeShop())).context().snapshot;
  const shown = reviewOf(disk, plan);
  for (const view of [reviewText(shown, PLAIN), markdownOf(shown), htmlOf(shown)])
    expect(view).toMatch(/src\/receipt.ts:4.*The declaration.*src\/cart.ts.*Mechanical edits/s);
  plan.steps[1].tool = "text_edit_plan";
  expect(reviewText(reviewOf(disk, plan), PLAIN)).toContain("authored src/cart.ts:13, src/receipt.ts:1");
});
