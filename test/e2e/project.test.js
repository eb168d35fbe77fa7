import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { loadConfig } from "../../src/workspace/config.js";
import { cleanEnv, mortise } from "../support/cli.js";
import { fixture, makeShop } from "../support/shop.js";
import { makeTree, readTree } from "../support/workspace.js";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const read = (file) => fs.readFileSync(path.resolve(PROJECT, file), "utf8");
const script = (...args) => spawnSync(process.execPath, args, { cwd: PROJECT, env: cleanEnv(), encoding: "utf8" });

test("the tool reference and the schemas are up to date", () => {
  expect(script("scripts/generate.mjs", "--check")).toMatchObject({ stderr: "", status: 0 });
});

test("the demo runs to its end", () => {
  expect(script("scripts/demo.mjs")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /Validation passed[\s\S]*E_NAME_CONFLICT[\s\S]*rolled back[\s\S]*as it was at the start/,
    ),
  });
});

describe("the frozen samples", () => {
  test.each([
    ["plan", "plan-1.json"],
    ["recipe", "recipe-1.yaml"],
    ["config", "config-1.json"],
  ])("the %s fits its published schema, and a stray field does not", (format, name) => {
    const validate = new AjvJsonSchemaValidator().getValidator(JSON.parse(read(`schemas/${format}.schema.json`)));
    const sample = parse(read(fixture(`formats/${name}`)));
    expect(validate(sample)).toMatchObject({ valid: true });
    expect(validate({ ...sample, stray: 1 }).valid).toBe(false);
  });

  test("the plan still checks and applies", () => {
    const root = makeShop();
    for (const command of ["check", "apply"])
      expect(mortise(root, [command, fixture("formats/plan-1.json")]).status).toBe(0);
    expect(readTree(root)["src/cart.ts"]).toContain("function amountDue(");
  });

  test("a check of the plan says so where today's planner does more", () => {
    const root = makeShop({ "README.md": "Call `total()` from [the cart](src/cart.ts).\n" });
    expect(mortise(root, ["check", fixture("formats/plan-1.json")]).stderr).toMatch(/README\.md.*An earlier version/);
  });

  test("the config still opens, also with a BOM, CRLF, a comment and a trailing comma", () => {
    const text = read(fixture("formats/config-1.json"));
    const saved = `\ufeff// Ours\n${text.replace(/\n\}\n$/, ",\n}")}`.replaceAll("\n", "\r\n");
    for (const content of [text, saved]) {
      expect(loadConfig(makeTree({ "mortise.config.json": content }))).toMatchObject(JSON.parse(text));
    }
  });
});
