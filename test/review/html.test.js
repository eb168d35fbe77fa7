import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { htmlOf } from "../../src/review/html/page.js";
import { reviewOf } from "../../src/review/review.js";
import { planOf, replaceAll } from "../support/plans.js";
import { makeTree, openWorkspace } from "../support/workspace.js";

const executablePath = [
  process.env.CHROMIUM_PATH,
  "/usr/bin/chromium",
  "/usr/bin/chromium-browser",
  "/usr/bin/google-chrome",
].find((file) => file && fs.existsSync(file));

describe.skipIf(!executablePath && process.env.CI !== "true")(
  "the review page (needs Chromium, or CHROMIUM_PATH)",
  () => {
    let browser;
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath });
    });
    afterAll(() => browser?.close());

    /** Opens the page of a plan that replaces "old" with "new" in each file but `untouched.txt`. */
    async function open(files, { fill, errors = [], colorScheme } = {}) {
      const { context } = openWorkspace(files);
      const plan = await planOf(context(), (changes, draft) => {
        for (const name of Object.keys(files)) if (name !== "untouched.txt") replaceAll(changes, name, "old", "new");
        fill?.(draft);
      });
      plan.verification.new_errors = errors;
      const file = path.join(makeTree(), "plan.html");
      fs.writeFileSync(file, htmlOf(reviewOf(context().snapshot, plan)));

      const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, colorScheme });
      onTestFinished(() => page.close());
      const incidents = [];
      page.on("pageerror", (error) => incidents.push(error.message));
      page.on("console", (entry) => incidents.push(entry.text()));
      page.on("request", (request) => request.isNavigationRequest() || incidents.push(request.url()));
      await page.goto(pathToFileURL(file).href);
      return { page, incidents };
    }

    test("source text, names and messages stay text, and nothing is loaded", async () => {
      const markup = `</code></script><img src=x onerror="document.title='ran'"><!-- &amp;`;
      const name = `"><img src=y>.txt`;
      const { page, incidents } = await open(
        { [name]: `old ${markup}\n` },
        {
          fill(draft) {
            draft.action = `</title>${markup}`;
            draft.warn(markup, markup, { path: name, offset: 0 });
          },
        },
      );
      expect(await page.locator(".added code").textContent()).toBe(`new ${markup}`);
      expect(await page.locator(".path").textContent()).toBe(name);
      expect(await page.locator("img").count()).toBe(0);
      expect(await page.title()).toBe(`</title>${markup} in 1 file`);
      expect(incidents).toEqual([]);
    });

    test("it switches view and theme, and highlights words", async () => {
      const { page } = await open({ "a.txt": "one old\ntwo old\nsame\n" }, { colorScheme: "dark" });
      const boxes = () => Promise.all([".removed", ".added"].map((line) => page.locator(line).nth(1).boundingBox()));
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      expect(await page.locator("mark").allTextContents()).toEqual(["old", "old", "new", "new"]);

      const [left, right] = await boxes();
      expect([right.y, right.x > left.x]).toEqual([left.y, true]);
      await page.getByRole("button", { name: "Unified" }).click();
      const [upper, lower] = await boxes();
      expect([lower.x, lower.y > upper.y]).toEqual([upper.x, true]);

      expect(await background()).not.toBe("rgb(255, 255, 255)");
      await page.keyboard.press("t");
      expect(await background()).toBe("rgb(255, 255, 255)");
    });

    test("warnings and errors stand at their lines, also far from any edit", async () => {
      const source = `old\n${"filler\n".repeat(30)}far away\n`;
      const { page } = await open(
        { "a.txt": source, "untouched.txt": "first\nsecond\n" },
        {
          errors: [{ check: "types", code: "TS1", message: "Broken.", path: "a.txt", line: 1 }],
          fill(draft) {
            draft.warn("far", "Far.", { path: "a.txt", offset: source.indexOf("far") });
            draft.warn("other", "Other.", { path: "untouched.txt", offset: 7 });
          },
        },
      );
      for (const line of ["new", "far away", "second"]) {
        await page.keyboard.press("n");
        expect(await page.evaluate(() => document.activeElement.previousElementSibling.textContent)).toBe(line);
      }
    });

    test("1,000 files can be walked, folded and filtered by keyboard", async () => {
      const names = Array.from({ length: 1000 }, (_, n) => `src/f${String(n).padStart(3, "0")}.txt`);
      const { page, incidents } = await open(Object.fromEntries(names.map((name) => [name, "a\nb\nold\nc\nd\n"])));
      const current = () => page.locator("[aria-current] .name").textContent();
      for (const key of "jjjkx") await page.keyboard.press(key);
      expect(await current()).toBe("f001.txt");
      expect(await page.locator("#file-2").getAttribute("open")).toBeNull();

      await page.locator("#files a").nth(900).click();
      const { y } = await page.locator("#file-901 .added").boundingBox();
      expect(y > 0 && y < 800).toBe(true);

      await page.keyboard.type("/f777\n");
      expect([await current(), await page.locator(".file:not([hidden])").count()]).toEqual(["f777.txt", 1]);
      expect(incidents).toEqual([]);
    });
  },
);
