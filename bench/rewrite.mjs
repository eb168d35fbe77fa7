// A verified rewrite, beside what one would do without Mortise: ast-grep's search and replace, then one type check.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BENCH, CLI, corpus, race, row, timeNode } from "./harness.mjs";

const TSC = path.join(BENCH, "../node_modules/typescript/bin/tsc");
const AST_GREP = path.join(BENCH, "node_modules/.bin/ast-grep");
const [FIND, REPLACE] = ["$A.length === 0", "$A.length < 1"];
const COPIES = 3;

export default function benchRewrite() {
  const root = corpus("effect");
  const sources = path.join(root, "src");
  const copies = Array.from({ length: COPIES - 1 }, (_, index) => path.join(root, `copy${index}`));
  for (const copy of copies) fs.cpSync(sources, copy, { recursive: true });
  const config = path.join(root, "tsconfig.json");
  const original = fs.readFileSync(config, "utf8");
  fs.writeFileSync(config, JSON.stringify({ ...JSON.parse(original), include: undefined }));
  const files = fs.readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".ts")).length;

  let plan;
  const [ours, theirs] = race([
    () => {
      const run = timeNode([
        CLI,
        "tool",
        "rewrite_plan",
        JSON.stringify({ find: FIND, replace: REPLACE }),
        "--root",
        root,
      ]);
      plan = JSON.parse(run.stdout);
      return run;
    },
    () => {
      const start = performance.now();
      const search = spawnSync(AST_GREP, ["run", "-l", "ts", "-p", FIND, "-r", REPLACE, "--json", root], {
        maxBuffer: 2 ** 30,
      });
      if (search.status !== 0) throw new Error(`ast-grep failed: ${search.stderr ?? search.error}`);
      spawnSync(process.execPath, [TSC, "-p", root, "--noEmit"], { stdio: "ignore" });
      return { ms: performance.now() - start };
    },
  ]);
  const note = `${plan.metadata.matches} matches, ${plan.verification.status}, ${plan.verification.files_checked} files checked`;
  row({ measure: `rewrite in ${files} files, cold`, ours, theirs, peer: "ast-grep and tsc", goal: 1, note });

  fs.writeFileSync(config, original);
  for (const copy of copies) fs.rmSync(copy, { recursive: true });
}
