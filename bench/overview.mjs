// A depth-2 overview, beside a TypeScript 6 process that only parses the same files.
import { CLI, corpus, ROUNDS, race, row, runWorker, timeNode } from "./harness.mjs";

const ARGUMENTS = { depth: 2 };
const COLD_GOAL = 1.5;

export default function benchOverview() {
  const root = corpus("effect");
  const [ours, theirs] = race([
    () => timeNode([CLI, "tool", "codebase_overview", JSON.stringify(ARGUMENTS), "--root", root]),
    () => runWorker("parse-only", { root }),
  ]);
  const { warmMs, files } = runWorker("query", {
    root,
    requests: Array(ROUNDS + 1).fill(["codebase_overview", ARGUMENTS]),
  });
  const note = `${files} files`;
  row({ measure: "overview of effect, cold", ours, theirs, peer: "TypeScript 6, parsing only", goal: COLD_GOAL, note });
  row({ measure: "overview of effect, repeated", ours: warmMs, theirs: ours, peer: "the cold overview", goal: 0.1 });
}
