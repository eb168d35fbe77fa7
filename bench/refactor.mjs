// A verified plan, beside TypeScript 6's language service making the same edits and checking the touched files.
import { CLI, corpus, ROUNDS, race, row, runWorker, timeNode } from "./harness.mjs";

export const JOBS = [
  { corpus: "rxjs", kind: "rename", path: "src/internal/util/lift.ts", symbol: "operate", goals: [0.25, 0.18] },
  { corpus: "effect", kind: "rename", path: "src/Pipeable.ts", symbol: "pipeArguments" },
  { corpus: "rxjs", kind: "move", path: "src/internal/util/lift.ts" },
  { corpus: "effect", kind: "move", path: "src/Pipeable.ts" },
];

const MEBIBYTE = 2 ** 20;
const peer = "TypeScript 6";

/** Each round asks for another name, so that no answer can be reused. */
export function requestFor({ kind, path, symbol }, round) {
  if (kind === "rename") return ["rename_plan", { path, symbol, new_name: `${symbol}Renamed${round}` }];
  return ["move_plan", { kind: "file", path, destination: path.replace(/[^/]+$/, `moved${round}/$&`) }];
}

export default function benchRefactorings() {
  for (const job of JOBS.filter(({ corpus: name, kind }) => `${kind} ${name}`.includes(process.env.BENCH_ONLY ?? ""))) {
    const root = corpus(job.corpus);
    const requests = Array.from({ length: ROUNDS + 1 }, (_, round) => requestFor(job, round));
    const [tool, args] = requests[0];
    const [coldGoal, warmGoal] = job.goals ?? [0.33, 0.33];
    const label = `${job.kind} in ${job.corpus}`;

    const [ours, theirs] = race([
      () => timeNode([CLI, "tool", tool, JSON.stringify(args), "--root", root]),
      () => runWorker("typescript6", { root, requests: requests.slice(0, 1) }),
    ]);
    const [warm, peerWarm] = ["mortise", "typescript6"].map((worker) => runWorker(worker, { root, requests }));
    const note = `${warm.files} files, and ${peerWarm.files} for the peer`;
    row({ measure: `${label}, cold`, ours, theirs, peer, goal: coldGoal, note });
    row({ measure: `${label}, warm`, ours: warm.warmMs, theirs: peerWarm.warmMs, peer, goal: warmGoal });
    row({
      measure: `${label}, peak memory`,
      ours: warm.peakBytes / MEBIBYTE,
      theirs: peerWarm.peakBytes / MEBIBYTE,
      peer,
      unit: "MiB",
      goal: 1,
    });
  }
}
