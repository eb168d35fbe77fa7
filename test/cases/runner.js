import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { describeWith } from "../languages/scenarios/suite.js";
import { openSession, outputOf, REASONED_REFUSALS } from "../support/cases.js";
import { addPackages } from "../support/packages.js";
import { readTree, TS_PROJECT } from "../support/workspace.js";

const CASES = new URL("../../fixtures/cases/", import.meta.url);
/** The first extension that a case has decides its language. */
const LANGUAGES = { go: "Go", rs: "Rust", java: "Java", cs: "C#", cpp: "C++", py: "Python" };

const textsByPath = z.record(z.string(), z.array(z.string())).default({});
/** Strict, since a misspelt key would silently check nothing. */
const caseSchema = z
  .strictObject({
    steps: z.array(z.strictObject({ tool: z.string(), args: z.looseObject({}) })).min(1),
    expect: z.enum(["apply", "partial", "refuse", "either"]),
    gaps: z.array(z.strictObject({ code: z.string(), path: z.string(), line: z.int().optional() })).default([]),
    errors: z.array(z.string()).default(REASONED_REFUSALS),
    unchanged: z.boolean().default(false),
    run: z.string().default("src/main.ts"),
    prints: z.string(),
    printsAfter: z.string().optional(),
    has: textsByPath,
    lacks: textsByPath,
    gone: z.array(z.string()).default([]),
    packages: z.array(z.string()).default([]),
    links: z.record(z.string(), z.string()).default({}),
    tracked: z.boolean().default(false),
  })
  .refine((spec) => spec.expect !== "partial" || spec.gaps.length > 0, "A partial case must name its gaps.");

/** Defines a test for each case of these languages, or for every `shards`-th one. The README there has the format. */
export function testCases(languages, { shard = 1, shards = 1 } = {}) {
  const all = fs
    .readdirSync(CASES, { recursive: true })
    .filter((name) => name.endsWith(".txtar"))
    .sort()
    .map(readCase);
  for (const language of languages) {
    const cases = all.filter((found) => found.language === language).filter((_, at) => at % shards === shard - 1);
    const define = () => {
      for (const found of cases) test(found.name, () => runCase(parseCase(found)));
    };
    if (["TypeScript", "Python"].includes(language)) define();
    else if (cases.length > 0) describeWith(language, `${language} cases`, define);
  }
}

function readCase(file) {
  const [, ...parts] = fs.readFileSync(new URL(file, CASES), "utf8").split(/^-- (.+) --\n/m);
  const entries = parts.flatMap((part, index) => (index % 2 === 0 ? [[part, parts[index + 1]]] : []));
  const { "case.json": json, ...sources } = Object.fromEntries(entries);
  const extension = Object.keys(LANGUAGES).find((end) => entries.some(([name]) => name.endsWith(`.${end}`)));
  const name = file.replaceAll(path.sep, "/").replace(/\.txtar$/, "");
  return { name, json, sources, language: LANGUAGES[extension] ?? "TypeScript" };
}

function parseCase({ json, sources }) {
  const spec = caseSchema.parse(JSON.parse(json));
  return { ...spec, files: { ...(spec.run.endsWith(".ts") && TS_PROJECT), ...sources } };
}

/** Planning and refusing change no byte. A plan that passed builds, prints what it should, and undoes. */
async function runCase(spec) {
  const links = Object.fromEntries(Object.entries(spec.links).map(([name, link]) => [name, { link }]));
  const output = (files) => outputOf({ ...files, ...links }, spec.run, spec.packages);
  const { root, call } = openSession({ ...spec.files, ...links });
  addPackages(root, spec.packages);
  if (spec.tracked) execFileSync("sh", ["-c", "git init -q && git add -f ."], { cwd: root });
  const tree = () => readTree(root, "utf8", spec.packages.length > 0 ? ["node_modules"] : []);

  const outcome = await planAndApply(spec, call, tree);
  if (outcome !== "applied") {
    expect(tree()).toEqual(spec.files);
    // Doubt about a program that never worked would prove nothing.
    expect(output(spec.files), "the output before").toBe(spec.prints);
    return;
  }
  const after = tree();
  if (spec.unchanged) expect(after).toEqual(spec.files);
  else expect(after, 'the plan is empty, and the case does not say "unchanged"').not.toEqual(spec.files);
  if (spec.printsAfter !== undefined) expect(output(spec.files), "the output before").toBe(spec.prints);
  expect(output(after)).toBe(spec.printsAfter ?? spec.prints);
  for (const [name, texts] of Object.entries(spec.has)) for (const text of texts) expect(after[name]).toContain(text);
  for (const [name, texts] of Object.entries(spec.lacks))
    for (const text of texts) expect(after[name] ?? "").not.toContain(text);
  for (const name of spec.gone) expect(after[name]).toBeUndefined();
  if (!spec.unchanged) await call("workspace_undo");
  expect(tree()).toEqual(spec.files);
}

async function planAndApply(spec, call, tree) {
  let plan;
  try {
    for (const { tool, args } of spec.steps)
      plan = await call(tool, { ...args, ...(plan && { base_plan_id: plan.plan_id }) });
    expect(tree()).toEqual(spec.files);
    const { status, gaps = [] } = plan.verification;
    if (status === "partial") {
      expect(["partial", "either"], `partial: ${JSON.stringify(gaps)}`).toContain(spec.expect);
      expect(gaps).toEqual(expect.arrayContaining(spec.gaps.map((gap) => expect.objectContaining(gap))));
      return "partial";
    }
    await call("workspace_apply_edit", { plan_id: plan.plan_id });
  } catch (error) {
    if (!["refuse", "either"].includes(spec.expect) || !error.name.startsWith("E_")) throw error;
    expect(spec.errors, error.message).toContain(error.name);
    return "refused";
  }
  expect(plan.verification.status).toBe("passed");
  expect(["apply", "either"], "the plan passed and was applied").toContain(spec.expect);
  return "applied";
}
