// The complexity of every function in rxjs, beside ESLint's rule for it. Each is a fresh process.
import { CLI, corpus, race, row, runWorker, timeNode } from "./harness.mjs";

const GOAL = 0.33;

export default function benchComplexity() {
  const root = corpus("rxjs");
  const analyze = (...flags) => timeNode([CLI, "analyze", "quality", "complexity", "--json", "--root", root, ...flags]);
  const [ours, theirs, withFixes] = race([
    () => analyze("--no-include-suggestions"),
    () => runWorker("eslint-complexity", { root }),
    analyze,
  ]);
  const peer = "ESLint's complexity rule";
  row({ measure: "complexity of rxjs", ours, theirs, peer, goal: GOAL });
  row({ measure: "the same, with verified fixes", ours: withFixes, theirs, peer, note: "ESLint offers none" });
}
