// Ten times the files may cost at most ten times as much.

import { row, runWorker } from "./harness.mjs";
import { generateMonorepo } from "./support/generated.mjs";

const MEBIBYTE = 2 ** 20;
const peer = "Mortise on 2,000 files";
const JOBS = {
  "inside one package": { path: "packages/p1/src/index.ts", symbol: "helper" },
  "in every file": { path: "packages/p0/src/index.ts", symbol: "shared" },
};

export default function benchScale() {
  const roots = [20_000, 2000].map(generateMonorepo);
  for (const [label, target] of Object.entries(JOBS)) {
    const requests = [["rename_plan", { ...target, new_name: "renamed" }]];
    const [large, small] = roots.map((root) => runWorker("mortise", { root, requests }));
    const measure = `rename ${label}, 20,000 files`;
    row({
      measure,
      ours: large.firstMs,
      theirs: small.firstMs,
      peer,
      goal: 10,
      note: `${large.files} and ${small.files} files touched`,
    });
    row({
      measure: `${measure}, peak memory`,
      ours: large.peakBytes / MEBIBYTE,
      theirs: small.peakBytes / MEBIBYTE,
      peer,
      unit: "MiB",
      goal: 10,
    });
  }
}
