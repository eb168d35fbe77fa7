// A cold, verified rename in a Vue application, beside one run of that application's own vue-tsc.
// BENCH_VUE_APP names an installed clone of https://github.com/mutoe/vue3-realworld-example-app.
import fs from "node:fs";
import path from "node:path";
import { CLI, race, row, timeNode } from "./harness.mjs";

/** A composable that components call, and a component with its file and tags. */
const RENAMES = [
  { path: "src/composable/useArticles.ts", symbol: "useArticles", new_name: "useArticleList" },
  { path: "src/components/PopularTags.vue", symbol: "PopularTags", new_name: "TagCloud" },
];

function timeRename(root, args) {
  const run = timeNode([CLI, "tool", "rename_plan", JSON.stringify(args), "--root", root]);
  const { status } = JSON.parse(run.stdout).verification;
  if (status !== "passed") throw new Error(`The rename of ${args.symbol} is ${status}, so its time says nothing.`);
  return run;
}

export default function benchComponents() {
  const root = process.env.BENCH_VUE_APP && path.resolve(process.env.BENCH_VUE_APP);
  const vueTsc = root && path.join(root, "node_modules/vue-tsc/bin/vue-tsc.js");
  if (!vueTsc || !fs.existsSync(vueTsc)) {
    console.error("Skipped components: set BENCH_VUE_APP to an installed clone of vue3-realworld-example-app.");
    return;
  }
  const [theirs, ...times] = race([
    () => timeNode([vueTsc, "--noEmit", "-p", root]),
    ...RENAMES.map((args) => () => timeRename(root, args)),
  ]);
  for (const [index, ours] of times.entries())
    row({
      measure: `rename of ${RENAMES[index].symbol} in a Vue application, cold`,
      ours,
      theirs,
      peer: "vue-tsc",
      goal: 0.5,
    });
}
