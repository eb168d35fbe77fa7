import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { CLI, cleanEnv } from "../support/cli.js";
import { makeShop } from "../support/shop.js";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const read = (file) => fs.readFileSync(path.resolve(PROJECT, file), "utf8");

/** With stderr after stdout. */
function runIn(cwd, line) {
  const command = line.replace(/^mortise/, `"${process.execPath}" "${CLI}"`);
  try {
    return { status: 0, output: execSync(command, { cwd, env: cleanEnv(), encoding: "utf8", stdio: "pipe" }) };
  } catch ({ status, stdout, stderr }) {
    return { status, output: stdout + stderr };
  }
}

test("the README shows what its commands print", () => {
  const root = makeShop();
  const [, session] = /```console\n(.*?)```/s.exec(read("README.md"));
  for (const example of session.split(/^\$ /m).slice(1)) {
    const [command, ...shown] = example.trimEnd().split("\n");
    const printed = runIn(root, command).output.split("\n");
    expect(printed).toEqual(expect.arrayContaining(shown.filter((line) => line !== "…")));
  }
});

test("the command line's examples work on the sample", () => {
  const root = makeShop();
  const [, block] = /## Planning\n.*?```sh\n(.*?)\n```/s.exec(read("docs/cli.md"));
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
