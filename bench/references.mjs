// References in a running process, beside typescript-language-server.
import { corpus, ROUNDS, row, runWorker } from "./harness.mjs";

const JOBS = [
  { corpus: "rxjs", path: "src/internal/util/lift.ts", symbol: "operate" },
  { corpus: "effect", path: "src/Pipeable.ts", symbol: "pipeArguments" },
];
/** Enough for both sides' JIT compilers to settle. */
const REQUESTS = 4 * ROUNDS + 7;
const peer = "typescript-language-server 5.3";

export default function benchReferences() {
  for (const { corpus: name, ...target } of JOBS) {
    const input = { root: corpus(name), requests: Array(REQUESTS).fill(["symbol_navigate", target]) };
    const [ours, theirs] = ["query", "language-server"].map((worker) => runWorker(worker, input));
    const note = `${ours.files} files, and ${theirs.files} for the peer`;
    row({ measure: `references in ${name}, first`, ours: ours.firstMs, theirs: theirs.firstMs, peer, note });
    row({ measure: `references in ${name}, warm`, ours: ours.warmMs, theirs: theirs.warmMs, peer, goal: 1 });
  }
}
