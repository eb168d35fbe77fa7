import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { CLI, cleanEnv } from "../support/cli.js";
import { connect } from "../support/mcp.js";
import { commitAll, fixture, makeShop } from "../support/shop.js";
import { makeTree, readTree, writeTree } from "../support/workspace.js";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const read = (file) => fs.readFileSync(path.resolve(PROJECT, file), "utf8");

/** The sample's tests need a compiler, which its readers install and these tests borrow. */
const WITH_TSC = { PATH: [path.join(PROJECT, "node_modules/.bin"), process.env.PATH].join(path.delimiter) };

/** With stderr after stdout. */
function runIn(cwd, line) {
  const command = line.replace(/^mortise/, `"${process.execPath}" "${CLI}"`);
  const options = { cwd, env: cleanEnv(WITH_TSC), encoding: "utf8", shell: true };
  const { status, stdout, stderr } = spawnSync(command, options);
  return { status, output: stdout + stderr };
}

/** As a reader makes it, with its config. */
function copyOfSample(sample) {
  const root = makeTree();
  fs.cpSync(fixture(sample), root, { recursive: true });
  commitAll(root);
  return root;
}

/** Matches a whole line of output, in which `…` stands for any text. */
const lineLike = (shown) =>
  expect.stringMatching(`^${shown.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("…", ".*")}$`);

const blocksOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs"))].map(([, block]) => block);

test.each([
  ["README.md", "storefront"],
  ["docs/first-hour/reviewer.md", "shop"],
  ["docs/first-hour/ci.md", "shop"],
  ["docs/guides/refactoring.md", "shop"],
  ["docs/guides/navigation.md", "shop"],
  ["docs/guides/analysis.md", "shop"],
])("%s shows what its commands print", (page, sample) => {
  const root = copyOfSample(sample);
  for (const recipe of blocksOf(page, "yaml")) writeTree(root, { "migration.yaml": recipe });
  for (const example of blocksOf(page, "console").join("").split(/^\$ /m).slice(1)) {
    const [command, ...shown] = example.trimEnd().split("\n");
    const { status, output } = runIn(root, command);
    for (const line of shown) expect(output.split("\n"), `${command}\n${output}`).toContainEqual(lineLike(line));
    if (shown.length === 0) expect(status, output).toBe(0);
  }
});

test("the first hour with an agent shows what its calls answer", async () => {
  const root = copyOfSample("shop");
  const before = readTree(path.join(root, "src"));
  const { reply } = await connect(root, ["--compact"], { env: WITH_TSC });
  let planId;
  for (const block of blocksOf("docs/first-hour/agent.md", "mcp")) {
    const [, tool, args, shown] = /^(\w+) (.*)\n→ (.*)/.exec(block);
    const { isError, content } = await reply(tool, JSON.parse(args.replace("PLAN", planId)));
    expect({ isError: isError ?? false, text: content[0].text }).toEqual({
      isError: false,
      text: expect.stringContaining(shown),
    });
    planId = /\b[\da-f]{32}\b/.exec(content[0].text)?.[0] ?? planId;
  }
  expect(readTree(path.join(root, "src"))).toEqual(before);
});

test("the command line's examples work on the sample", () => {
  const root = makeShop();
  const [, block] = /## Planning\n.*?```sh\n(.*?)\n```/s.exec(read("docs/reference/cli.md"));
  for (const line of block.split("\n")) expect(runIn(root, line), line).toMatchObject({ status: 0 });
}, 120_000);

test("each link in the docs leads to a file and a heading", () => {
  const pages = fs.readdirSync(path.join(PROJECT, "docs"), { recursive: true }).filter((file) => file.endsWith(".md"));
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = ["README.md", ...pages.map((page) => path.join("docs", page))].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, target, anchor]) => {
      const file = path.resolve(PROJECT, target ? path.join(path.dirname(page), target) : page);
      return fs.existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
