import picocolors from "picocolors";
import { expect, test } from "vitest";
import { markdownOf } from "../../src/review/markdown.js";
import { reviewOf } from "../../src/review/review.js";
import { reviewText } from "../../src/review/terminal.js";
import { planOf, replaceAll } from "../support/plans.js";
import { openWorkspace } from "../support/workspace.js";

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
