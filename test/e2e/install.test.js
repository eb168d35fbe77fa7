import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { cleanEnv } from "../support/cli.js";
import { connect } from "../support/mcp.js";
import { commitAll, makeShop } from "../support/shop.js";
import { makeTree, readTree, TS_PROJECT, writeTree } from "../support/workspace.js";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const SOURCES = ["package.json", "package-lock.json", "tsconfig.json", "LICENSE", "src", "scripts", "schemas", "docs"];
const TIMEOUT_MS = 600_000;
/** A little above the size that docs/guides/install.md states. */
const MAX_INSTALLED_MIB = 155;

const run = (cwd, program, ...args) =>
  execFileSync(program, args, {
    cwd,
    env: cleanEnv({ NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS }),
    encoding: "utf8",
    stdio: "pipe",
  });

/** Packing builds, so it works on a copy and leaves alone the dist/ that other tests are running. */
function copyOfProject() {
  const copy = makeTree();
  for (const name of SOURCES) fs.cpSync(path.join(PROJECT, name), path.join(copy, name), { recursive: true });
  return copy;
}

/** Without nested packages, which the lock file lists by themselves, and without the CLI's code cache. */
function bytesIn(folder) {
  let bytes = 0;
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.name === "node_modules" || entry.name.startsWith(".cache-")) continue;
    bytes += entry.isDirectory() ? bytesIn(file) : fs.lstatSync(file).size;
  }
  return bytes;
}

test("the package and its run-time dependencies stay within the stated size", () => {
  const { packages } = JSON.parse(fs.readFileSync(path.join(PROJECT, "package-lock.json"), "utf8"));
  const { files } = JSON.parse(fs.readFileSync(path.join(PROJECT, "package.json"), "utf8"));
  const dependencies = Object.keys(packages).filter((name) => name && !packages[name].dev);
  const folders = [...files, ...dependencies].map((name) => path.join(PROJECT, name)).filter(fs.existsSync);
  expect(folders).toContain(path.join(PROJECT, "node_modules/typescript"));
  expect(folders.reduce((sum, folder) => sum + bytesIn(folder), 0) / 2 ** 20).toBeLessThan(MAX_INSTALLED_MIB);
});

function installAndRename(source) {
  const consumer = makeTree(TS_PROJECT);
  run(consumer, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source);
  const shop = makeShop();
  run(shop, path.join(consumer, "node_modules/.bin/mortise"), "rename", "src/cart.ts", "total", "sum", "--apply");
  expect(readTree(shop)["src/receipt.ts"]).toContain("${sum(items)}");
  return { consumer, shop };
}

const LIBRARY_USE = `
import { Mortise, type Plan } from "mortise-refactor";

export async function mistakes(mortise: Mortise): Promise<void> {
  // @ts-expect-error: new_name is required.
  await mortise.call("rename_plan", { symbol: "sum" });
  // @ts-expect-error: there is no such tool.
  await mortise.call("rename_pln", {});
}

const mortise = new Mortise({ root: ROOT });
const plan: Plan = await mortise.call("rename_plan", { symbol: "sum", new_name: "goods" });
console.log((await mortise.call("workspace_apply_edit", { plan_id: plan.plan_id })).applied_files.join());
await mortise.close();
`;

const isWanted = process.env.CI === "true" || process.env.MORTISE_TEST_INSTALL === "1";

describe.skipIf(!isWanted)("installed outside the checkout (downloads packages: set MORTISE_TEST_INSTALL=1)", () => {
  test("from npm pack, the command, the MCP server and the typed library work", { timeout: TIMEOUT_MS }, async () => {
    const copy = copyOfProject();
    fs.symlinkSync(fs.realpathSync(path.join(PROJECT, "node_modules")), path.join(copy, "node_modules"));
    const tarball = run(copy, "npm", "pack", "--silent").trim().split("\n").at(-1);
    const { consumer, shop } = installAndRename(path.join(copy, tarball));
    expect(fs.readdirSync(path.join(consumer, "node_modules/mortise-refactor/schemas"))).toContain("plan.schema.json");

    // The MCP SDK is not installed with the package, so the server must find it in the bundle.
    const cli = path.join(consumer, "node_modules/mortise-refactor/dist/cli/main.js");
    const { call } = await connect(shop, [], { cli });
    expect(await call("rename_plan", { symbol: "checkout", new_name: "pay" })).toMatchObject({
      verification: { status: "passed" },
    });

    writeTree(consumer, { "use.ts": LIBRARY_USE.replace("ROOT", JSON.stringify(shop)) });
    run(consumer, process.execPath, path.join(PROJECT, "node_modules/typescript/bin/tsc"), "-p", ".", "--skipLibCheck");
    expect(run(consumer, process.execPath, "use.js")).toBe("src/cart.ts,src/receipt.ts\n");
  });

  test("from a git URL, the command works", { timeout: TIMEOUT_MS }, () => {
    const copy = copyOfProject();
    commitAll(copy);
    installAndRename(`git+${pathToFileURL(copy)}`);
  });
});
