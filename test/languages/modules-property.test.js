import path from "node:path";
import { describe, expect, test } from "vitest";
import { python } from "../hazards/python-program.js";
import { programIn } from "../hazards/typescript-program.js";
import { openSession, REASONED_REFUSALS } from "../support/cases.js";
import { NAME_POOL, randomModules } from "../support/random-modules.js";
import { randomFrom } from "../support/random-programs.js";
import { readTree, TS_PROJECT, writeTree } from "../support/workspace.js";

// For a longer run: PROPERTY_SEED=100 PROPERTY_PROGRAMS=50 npx vitest run modules-property
const FIRST_SEED = Number(process.env.PROPERTY_SEED ?? 0);
const PROGRAMS = Number(process.env.PROPERTY_PROGRAMS ?? 2);

const at = ({ path, name }) => ({ path, symbol: name });
const besides = (file, stem) => path.posix.join(path.posix.dirname(file), stem + path.extname(file));

/** For each refactoring: a request at a random site (and maybe a next step), the tries per program, and the least share that must apply. */
const REFACTORINGS = {
  "rename a symbol": [
    ({ declarations }, { pick }) => {
      const symbol = pick(declarations);
      const taken = pick(declarations.filter((other) => other !== symbol)).name;
      return ["rename_plan", { ...at(symbol), new_name: pick([...NAME_POOL, taken, "fresh"]) }];
    },
    4,
    0.3,
  ],
  "rename a method": [
    ({ declarations }, { pick }) => {
      const owner = pick(declarations.filter(({ kind }) => kind === "class"));
      const new_name = owner?.method === "apply" ? "measure" : "apply";
      return owner && ["rename_plan", { path: owner.path, symbol: `${owner.name}.${owner.method}`, new_name }];
    },
    1,
    0.5,
  ],
  "move a symbol": [
    ({ declarations, modules }, { pick, chance }) => {
      const symbol = pick(declarations);
      const other = pick(modules.filter((module) => module !== symbol.path));
      const place = chance(0.5) ? { destination: other } : { kind: "to_module", destination: besides(other, "fresh") };
      return ["move_plan", { ...at(symbol), ...place }];
    },
    5,
    0.2,
  ],
  "move a file": [
    ({ modules }, { pick }) => [
      "move_plan",
      { kind: "file", path: pick(modules), destination: besides(pick(modules), "fresh") },
    ],
    2,
    0.9,
  ],
  "merge two files": [
    ({ modules }, { pick }) => {
      const path = pick(modules);
      return ["move_plan", { kind: "merge", path, destination: pick(modules.filter((other) => other !== path)) }];
    },
    4,
    0,
  ],
  "move a method": [
    ({ declarations, modules }, { pick }) => {
      const owner = pick(declarations.filter(({ kind }) => kind === "class"));
      const destination = owner && pick([owner.path, pick(modules), besides(owner.path, "fresh")]);
      return owner && ["move_plan", { path: owner.path, symbol: `${owner.name}.${owner.method}`, destination }];
    },
    2,
    0.1,
  ],
  "move into a class": [
    ({ declarations }, { pick }) => {
      const symbol = pick(declarations.filter(({ kind }) => kind === "function" || kind === "counter"));
      const owner = pick([...declarations.filter(({ kind }) => kind === "class"), { ...symbol, name: "Fresh" }]);
      return ["move_plan", { ...at(symbol), into: owner.name, destination: owner.path }];
    },
    2,
    0.1,
  ],
  "move a method into a class": [
    ({ declarations }, { pick }) => {
      const classes = declarations.filter(({ kind }) => kind === "class");
      const [owner, other] = [pick(classes), pick(classes)];
      const place = owner && { into: other.name, destination: other.path };
      return owner && ["move_plan", { path: owner.path, symbol: `${owner.name}.${owner.method}`, ...place }];
    },
    1,
    0.1,
  ],
  "move or rename, and keep the old name": [
    ({ declarations }, { pick }) => {
      const kept = { ...at(pick(declarations.filter(({ prefix }) => prefix))), keep_exported_name: true };
      return pick([
        ["move_plan", { ...kept, destination: besides(kept.path, "fresh") }],
        ["rename_plan", { ...kept, new_name: "fresh" }],
      ]);
    },
    2,
    0.3,
  ],
  "change a signature": [
    ({ declarations }, { pick }) => {
      const symbol = pick(declarations.filter(({ kind }) => kind === "function" || kind === "counter"));
      const before = symbol.kind === "counter" ? "step" : (symbol.parameter ?? "n");
      const change = pick([{ add: [{ name: "extra", value: "1", before }] }, { to_object: { name: "Given" } }]);
      return ["signature_plan", { ...at(symbol), ...change }];
    },
    2,
    0.5,
  ],
  "convert an export, and back": [
    ({ declarations }, { pick, chance }) => {
      const symbol = pick(declarations.filter(({ prefix }) => prefix));
      const back = ["transform_plan", { ...at(symbol), kind: "to_named_export" }];
      return ["transform_plan", { ...at(symbol), kind: "to_default_export" }, chance(0.5) ? back : undefined];
    },
    2,
    0.7,
  ],
  "leave a re-export, and bypass it": [
    ({ declarations }, { pick }) => {
      const symbol = pick(declarations.filter(({ prefix }) => prefix));
      const bypass = ["transform_plan", { kind: "bypass_barrel", path: symbol.path }];
      return [
        "move_plan",
        { ...at(symbol), destination: besides(symbol.path, "fresh"), keep_exported_name: true },
        bypass,
      ];
    },
    2,
    0.1,
  ],
  "delete a symbol": [
    ({ declarations }, { pick }) => ["delete_plan", { kind: "symbol", ...at(pick(declarations)) }],
    6,
    0.1,
  ],
  "remove dead code": [() => ["delete_plan", { kind: "dead_code", scope: "workspace" }], 1, 0],
};

const LANGUAGES = [
  ["typescript", programIn("ts"), { ...TS_PROJECT, "package.json": '{ "type": "module", "main": "src/main.ts" }\n' }],
  ["python", python, {}],
];

describe.each(LANGUAGES)("%s", (language, { run }, project) => {
  // The Python programs have no private names, and no clean-up of them removes anything.
  const isTypeScriptOnly = (title) => /dead|export/.test(title);
  const refactorings = Object.entries(REFACTORINGS).filter(
    ([title]) => language !== "python" || !isTypeScriptOnly(title),
  );
  test.each(refactorings)(
    "%s: the output stays or the plan does not pass",
    async (_, [requestIn, tries, leastShare]) => {
      const tally = { applied: 0, tried: 0 };
      const faults = [];
      const { root, call } = openSession(project);
      for (let seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
        const program = randomModules(seed, language);
        writeTree(root, program.files);
        const random = randomFrom(seed + 1);
        const results = [];
        for (const request of Array.from({ length: tries }, () => requestIn(program, random)).filter(Boolean)) {
          const title = `seed ${seed}, ${JSON.stringify(request)}`;
          const [tool, args, next] = request;
          const chain = (base) => (next ? call(next[0], { ...next[1], base_plan_id: base.plan_id }) : base);
          const plan = await call(tool, args)
            .then(chain)
            .catch((error) => error);
          tally.tried++;
          if (plan instanceof Error) expect(REASONED_REFUSALS, `${title}: ${plan.message}`).toContain(plan.name);
          else if (plan.verification.status === "failed")
            faults.push(`${title}: ${plan.verification.new_errors[0].message}`);
          else if (plan.verification.status === "passed" && plan.summary.affected_files > 0) {
            await call("workspace_apply_edit", { plan_id: plan.plan_id });
            results.push({ title, tree: readTree(root) });
            await call("workspace_undo");
          } else if (plan.verification.status === "passed" && next?.[1].kind === "to_named_export") {
            // A round trip that gives back every byte is an empty plan.
            tally.applied++;
          }
        }
        const [before, ...after] = run([readTree(root), ...results.map(({ tree }) => tree)], {});
        expect(before.error).toBeUndefined();
        for (const [index, { title }] of results.entries()) {
          const { output, error } = after[index];
          if (error || output !== before.output) faults.push(`${title}: ${error ?? "the output changed"}`);
        }
        tally.applied += results.length;
      }
      expect(faults, `\n${faults.join("\n")}\n`).toHaveLength(0);
      expect(tally.applied).toBeGreaterThanOrEqual(Math.max(1, tally.tried * leastShare));
    },
    PROGRAMS * 60_000,
  );
});
