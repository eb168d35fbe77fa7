// A verified rewrite, beside what one would do without Mortise: ast-grep's search and replace, then one type check.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { BENCH, CLI, checkout, race, row, timeNode } from "./harness.mjs";

const TSC = path.join(BENCH, "../node_modules/typescript/bin/tsc");
const AST_GREP = path.join(BENCH, "node_modules/.bin/ast-grep");
/** What the project's config needs, since it is written for TypeScript 5. */
const ON_TYPESCRIPT_7 = ["--moduleResolution", "bundler", "--types", "*", "--rootDir", ".", "--pretty", "false"];
/** One call for another, and an idiom that is all over the project. */
const REWRITES = [
  { find: "$A.indexOf($B) !== -1", replace: "$A.includes($B)" },
  { find: "$A.length === 0", replace: "$A.length < 1" },
];

export default function benchRewrite() {
  const root = checkout("BENCH_TYPEORM", "https://github.com/typeorm/typeorm");
  for (const rewrite of root ? REWRITES : []) {
    let plan;
    const [ours, theirs] = race([
      () => {
        const run = timeNode([CLI, "tool", "rewrite_plan", JSON.stringify(rewrite), "--root", root]);
        plan = JSON.parse(run.stdout);
        return run;
      },
      () => searchAndCheck(root, rewrite),
    ]);
    const { metadata, summary, verification } = plan;
    const note = `${metadata.matches} matches in ${summary.affected_files} files, ${verification.status}, ${verification.files_checked} checked`;
    row({
      measure: `rewrite of ${rewrite.find} in TypeORM, cold`,
      ours,
      theirs,
      peer: "ast-grep and tsc",
      goal: 1,
      note,
    });
  }
}

function searchAndCheck(root, { find, replace }) {
  const start = performance.now();
  const options = { encoding: "utf8", maxBuffer: 2 ** 30 };
  const search = spawnSync(AST_GREP, ["run", "-l", "ts", "-p", find, "-r", replace, "--json", root], options);
  if (search.status !== 0) throw new Error(`ast-grep failed: ${search.stderr ?? search.error}`);
  const { stdout } = spawnSync(process.execPath, [TSC, "-p", root, "--noEmit", ...ON_TYPESCRIPT_7], {
    ...options,
    cwd: root,
  });
  // After an error in the options tsc checks no types, and its time would mean nothing.
  if (/error TS5\d{3}/.test(stdout)) throw new Error(`tsc did not check the project: ${stdout.slice(0, 500)}`);
  return { ms: performance.now() - start };
}
