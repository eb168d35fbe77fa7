import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { htmlOf } from "../../src/review/html/page.js";
import { reviewOf } from "../../src/review/review.js";
import { replaceAll } from "../support/plans.js";
import { movedAndEdited, verifiedPlan } from "../support/reviews.js";
import { makeTree, writeTree } from "../support/workspace.js";

const executablePath = [
  process.env.CHROMIUM_PATH,
  "/usr/bin/chromium",
  "/usr/bin/chromium-browser",
  "/usr/bin/google-chrome",
].find((file) => file && fs.existsSync(file));

const WIDE = { width: 1400, height: 800 };
const GREEN = "rgb(23, 112, 47)";

describe.skipIf(!executablePath && process.env.CI !== "true")(
  "the review page (needs Chromium, or CHROMIUM_PATH)",
  () => {
    let browser;
    let page;
    const incidents = [];
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath });
      page = await browser.newPage({ viewport: WIDE, permissions: ["clipboard-read", "clipboard-write"] });
      page.on("pageerror", (error) => incidents.push(error.message));
      page.on("console", (entry) => incidents.push(entry.text()));
      page.on("request", (request) => request.isNavigationRequest() || incidents.push(request.url()));
    });
    afterEach(() => expect(incidents.splice(0)).toEqual([]));
    afterAll(() => browser?.close());

    async function open({ plan, disk }, source) {
      const file = path.join(makeTree(), "plan.html");
      fs.writeFileSync(file, htmlOf({ ...reviewOf(disk(), plan), source }));
      await page.goto(pathToFileURL(file).href);
    }

    /** A plan that replaces "old" with "new" in each file. */
    const replacing = (files, fill) =>
      verifiedPlan(files, (changes, draft) => {
        for (const name of Object.keys(files)) replaceAll(changes, name, "old", "new");
        fill?.(changes, draft);
      });
    const error = (path, line) => ({ check: "types", code: "TS1", message: "Broken.", path, line });
    const fileOf = (name) => page.locator(".file", { has: page.locator(".path", { hasText: name }) });
    const textOf = (selector) => page.locator(selector).innerText();
    const boxOf = (selector, hasText) => page.locator(selector, { hasText }).first().boundingBox();
    const styleOf = (locator, name, pseudo) =>
      locator.first().evaluate((element, [name, pseudo]) => getComputedStyle(element, pseudo)[name], [name, pseudo]);
    const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
    const currentName = () => page.locator("[aria-current] .name").textContent();
    const press = async (keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    test("source text, names and messages stay text, and nothing is loaded", async () => {
      const markup = `</code></script><img src=x onerror="document.title='ran'"><!-- &amp;`;
      const name = `"><img src=y>.txt`;
      const made = await replacing({ [name]: `old ${markup}\n` }, (_changes, draft) => {
        draft.action = `</title>${markup}`;
        draft.warn(markup, markup, { path: name, offset: 0 });
      });
      await open(made, markup);
      expect(await page.locator(".added code").textContent()).toBe(`new ${markup}`);
      expect(await page.locator(".path").textContent()).toBe(name);
      expect(await page.locator("img").count()).toBe(0);
      expect(await page.title()).toBe(`</title>${markup} in 1 file`);
    });

    test("it switches view and theme, follows the window's width, and copies from one column", async () => {
      await open(await replacing({ "a.txt": "one old\ntwo old\nsame\n\nlast old\n" }));
      const isSideBySide = async () => {
        const [removed, added] = [await boxOf(".removed", "two"), await boxOf(".added", "two")];
        expect(added.x === removed.x).toBe(added.y > removed.y);
        return added.y === removed.y;
      };
      expect(await page.locator("mark").allTextContents()).toEqual(["old", "old", "new", "new", "old", "new"]);
      expect(await isSideBySide()).toBe(true);

      for (const [side, word] of [
        [".added", "new"],
        [".removed", "old"],
      ]) {
        const [first, last] = [await boxOf(`${side} code`, "one"), await boxOf(`${side} code`, "last")];
        await page.mouse.move(first.x + 15, first.y + 10);
        await page.mouse.down();
        await page.mouse.move(last.x + 300, last.y + 10, { steps: 2 });
        await page.mouse.up();
        await page.keyboard.press("ControlOrMeta+c");
        expect((await clipboard()).trimEnd()).toBe(`one ${word}\ntwo ${word}\nsame\n\nlast ${word}`);
      }

      await page.setViewportSize({ ...WIDE, width: 600 });
      await expect.poll(isSideBySide).toBe(false);
      await page.setViewportSize(WIDE);
      await expect.poll(isSideBySide).toBe(true);
      await page.getByRole("button", { name: "Unified" }).click();
      expect(await isSideBySide()).toBe(false);

      const background = () => styleOf(page.locator("body"), "backgroundColor");
      await page.emulateMedia({ colorScheme: "dark" });
      expect(await background()).not.toBe("rgb(255, 255, 255)");
      await press("t");
      expect(await background()).toBe("rgb(255, 255, 255)");
      await page.emulateMedia({ colorScheme: "light" });
    });

    test("an edit inside moved code leads and stands out, and the mechanical rest is folded", async () => {
      await open(await movedAndEdited());
      expect(await page.locator("main h2").allTextContents()).toEqual([
        "Authored edits",
        "The declaration",
        "Mechanical edits",
        "Mentions in docs and tooling",
      ]);
      expect(await textOf(".authorship")).toContain("src/shipping.txt:3");
      const file = fileOf("shipping");
      expect(await file.locator(".caption").innerText()).toBe(
        "19 lines moved here, 1 of them changed, from src/cart.txt:2",
      );
      const [edited, moved] = [file.locator(".authored"), file.locator(".carried")];
      expect(await edited.innerText()).toContain("order.total > FREE_FROM");
      expect(await styleOf(edited.locator(".origin"), "content", "::before")).toBe('"authored"');
      expect(await styleOf(edited, "backgroundColor")).not.toBe(await styleOf(moved, "backgroundColor"));
      expect(await file.locator("mark").allInnerTexts()).toEqual([">=", ">"]);
      const [was, is] = [await boxOf(".earlier"), await edited.boundingBox()];
      expect([was.y, was.x < is.x, is.y < WIDE.height]).toEqual([is.y, true, true]);
      expect(await file.getByText("RATES[9]").isVisible()).toBe(false);

      const use = fileOf("page7").locator(".added");
      expect(await use.isVisible()).toBe(false);
      await page.getByRole("button", { name: "Unfold all" }).click();
      expect(await use.isVisible()).toBe(true);
      await file.locator(".caption a").click();
      expect(
        await page.evaluate(() => document.activeElement.matches(".removed") && document.activeElement.textContent),
      ).toBe("function shippingFor(order) {");
    });

    test("it says what to do next with a plan that passed, failed or is stale", async () => {
      const made = await replacing({ "a.txt": "old\n" });
      const deleting = await verifiedPlan(
        { "gone.txt": "first\n", "kept.txt": "second\n", "a.txt": "old\n" },
        (changes) => {
          changes.delete("gone.txt");
          changes.delete("kept.txt");
        },
      );
      const { plan } = made;
      await open(made, "plans/it's.json");
      expect(await styleOf(page.locator(".status"), "backgroundColor")).toBe(GREEN);
      await page.getByRole("button", { name: "Copy" }).click();
      await expect.poll(clipboard).toBe(`mortise apply 'plans/it'\\''s.json' --expect-id ${plan.plan_id}`);

      const new_errors = Array.from({ length: 200 }, () => error("a.txt", 1));
      Object.assign(plan.verification, { status: "failed", new_errors, total_new_errors: 233 });
      await open(made);
      expect(await textOf(".notes.error summary")).toBe("233 new errors The plan lists the first 200.");
      expect(await textOf(".next")).toMatch(/^Next. Apply will refuse this plan/);
      expect((await boxOf(".next")).y).toBeLessThan(WIDE.height);

      fs.rmSync(path.join(deleting.root, "gone.txt"));
      writeTree(deleting.root, { "kept.txt": "second, edited since\n" });
      await open(deleting);
      expect(await textOf(".status")).toBe("Stale");
      expect(await styleOf(page.locator(".status"), "backgroundColor")).not.toBe(GREEN);
      expect(await textOf(".command code")).toBe(`mortise replan ${deleting.plan.plan_id}`);
      expect(await fileOf("gone").locator(".aside").innerText()).toContain("The whole file is deleted");
      expect(await fileOf("kept").locator(".removed").innerText()).toBe("second, edited since");
    });

    test("notes stand under their lines, also in a replaced block, far from an edit, and in a chain", async () => {
      const far = `old\n${"filler\n".repeat(30)}far away\n`;
      const warnAt = (draft, path, text) =>
        draft.warn("code", `About ${text}.`, { path, offset: draft.changes.snapshot.text(path).indexOf(text) });
      const made = await verifiedPlan(
        {
          "block.txt": "old 1\nold 2\nold 3\n",
          "far.txt": far,
          "one.txt": "alpha\nbeta\ngamma\n",
          "untouched.txt": "first\nsecond\n",
        },
        (changes, draft) => {
          for (const name of ["block.txt", "far.txt"]) replaceAll(changes, name, "old", "new");
          changes.replace({ path: "one.txt", start: 0, end: 0 }, "inserted\nlines\n");
          changes.move("one.txt", "two.txt");
          warnAt(draft, "far.txt", "far away");
          warnAt(draft, "untouched.txt", "second");
        },
        (changes, draft) => {
          warnAt(draft, "two.txt", "beta");
          const start = changes.snapshot.text("two.txt").indexOf("gamma");
          draft.warnUntilMended("code", "About gamma.", { path: "two.txt", start, end: start + 5 });
          changes.replace({ path: "two.txt", start: 0, end: 0 }, "more\n");
          changes.move("two.txt", "three.txt");
        },
      );
      made.plan.verification.new_errors = [error("block.txt", 1)];
      await open(made);
      expect(await page.locator(".path").allTextContents()).toEqual([
        "block.txt",
        "far.txt",
        "one.txt → three.txt",
        "untouched.txt",
      ]);
      expect(await textOf("header")).not.toContain("two.txt:");
      expect(await textOf(".note.error")).toContain("line 1 Broken.");
      for (const view of ["Side by side", "Unified"]) {
        await page.getByRole("button", { name: view }).click();
        for (const text of ["new 1", "far away", "beta", "gamma", "second"]) {
          const note = page.locator(".note", { hasText: text === "new 1" ? "Broken" : text });
          await note.scrollIntoViewIfNeeded();
          const [line, { y }] = [await boxOf(".line", text), await note.boundingBox()];
          expect([text, y]).toEqual([text, line.y + line.height]);
        }
      }
    });

    test("it shows line ends, a change in a long line and invisible characters, and keeps code in order", async () => {
      const made = await replacing(
        {
          "ends.txt": "same\r\n",
          "hidden.txt": "old a\u2060b\u200dc\u00add\n",
          "long.txt": `${"word, ".repeat(700)}old, ${"word, ".repeat(616)}\n`,
          "right-to-left.txt": 'pick("שלום" < 12, "עולם", old)\n',
        },
        (changes) => changes.replaceVerbatim({ path: "ends.txt", start: 0, end: 6 }, "same\n"),
      );
      await open(made);
      const ends = [".removed", ".added"].map((side) =>
        styleOf(fileOf("ends").locator(`${side} code`), "content", "::after"),
      );
      expect(await Promise.all(ends)).toEqual(['"CRLF"', '"LF"']);
      expect(await fileOf("hidden").locator(".added .escape").allInnerTexts()).toEqual(["\\u2060", "\\u200d", "\\xad"]);
      const long = fileOf("long").locator(".added");
      expect(await long.locator("mark").allInnerTexts()).toEqual(["new"]);
      expect((await long.boundingBox()).height).toBeLessThan(300);

      const code = fileOf("right-to-left").locator(".added code");
      await code.scrollIntoViewIfNeeded();
      const lefts = await code.evaluate((element) => {
        const found = [];
        const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
          for (const { index } of texts.currentNode.data.matchAll(/[ש<1,ע]/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + 1);
            found.push(range.getBoundingClientRect().left);
          }
        }
        return found;
      });
      expect(lefts).toHaveLength(6);
      expect(lefts).toEqual(lefts.toSorted((a, b) => a - b));
    });

    test("the file list tells deleted and moved files apart, keeps their folders in a filter, and is one Tab", async () => {
      const made = await replacing(
        { "a/edited.txt": "old\n", "a/gone.txt": "x\n", "a/x1.txt": "old\n", "b/x2.txt": "y\n" },
        (changes) => {
          changes.delete("a/gone.txt");
          changes.move("b/x2.txt", "c/x2.txt");
        },
      );
      await open(made);
      const entries = async () =>
        (await page.locator("#files li:visible").allInnerTexts()).map((text) =>
          text.replace(/[\s+−\d]+$/, "").replace(/\s+/g, " "),
        );
      expect(await entries()).toEqual(["a/ gone.txt deleted", "a/ edited.txt", "x1.txt", "c/ x2.txt moved"]);

      await press(["/", "Tab", "ArrowDown"]);
      expect(await page.evaluate(() => document.activeElement.title)).toBe("a/edited.txt");
      await press(["Tab"]);
      expect(await page.evaluate(() => document.activeElement.closest("main") !== null)).toBe(true);

      await page.keyboard.type("//x");
      expect(await entries()).toEqual(["a/ x1.txt", "c/ x2.txt moved"]);
      await page.keyboard.type("yz");
      expect(await textOf("#filtered")).toBe("No file matches “/xyz”.");
    });

    test("among 1,000 files the keys act on what is on screen, and the list follows", async () => {
      const nameOf = (number) => `src/f${String(number).padStart(3, "0")}.txt`;
      const files = Object.fromEntries(
        Array.from({ length: 1000 }, (_, number) => [nameOf(number), "a\nb\nold\nc\nd\n"]),
      );
      await open(
        await replacing(files, (_changes, draft) => {
          for (const number of [5, 400, 600, 700])
            draft.warn("code", `In ${number}.`, { path: nameOf(number), offset: 0 });
        }),
      );
      const scrollInto = (id) =>
        page.locator(id).evaluate((file) => scrollBy(0, file.getBoundingClientRect().top + 30));
      const isOnScreen = async (selector) => {
        const { y } = await page.locator(selector).boundingBox();
        return y >= -1 && y < WIDE.height;
      };
      const focused = () => page.evaluate(() => document.activeElement.textContent);
      await press("jjjkx");
      expect(await currentName()).toBe("f001.txt");
      expect(await page.locator(".file:not([open])").getAttribute("id")).toBe("file-2");
      await press("x");

      await scrollInto("#file-501");
      await expect.poll(currentName).toBe("f500.txt");
      expect(await isOnScreen("[aria-current]")).toBe(true);
      await press("v");
      expect([await currentName(), await isOnScreen("#file-501 .added")]).toEqual(["f500.txt", true]);
      await press("x");
      expect(await page.locator(".file:not([open])").getAttribute("id")).toBe("file-501");
      await press("j");
      expect([await currentName(), await isOnScreen("#file-502")]).toEqual(["f501.txt", true]);
      await press("nn");
      expect([await focused(), await isOnScreen(".note:focus")]).toEqual([expect.stringContaining("In 700."), true]);
      await scrollInto("#file-451");
      await press("p");
      expect(await focused()).toContain("In 400.");

      await page.keyboard.type("/f777\n");
      expect([await currentName(), await page.locator(".file:not([hidden])").count()]).toEqual(["f777.txt", 1]);
    });
  },
);
