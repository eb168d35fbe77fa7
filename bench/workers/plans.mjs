// Plans each request in one session, and prints the time and the outcome of each.
import { Mortise } from "../../dist/index.js";
import { input } from "./measure.mjs";

const mortise = new Mortise({ root: input.root });
const plans = [];
for (const [tool, args] of input.requests) {
  const start = performance.now();
  const { verification, summary } = await mortise.call(tool, args);
  if (verification.status === "failed") throw new Error(`The plan failed: ${JSON.stringify(verification)}`);
  plans.push({ ms: performance.now() - start, files: summary.affected_files, verification });
}
await mortise.close();
console.log(JSON.stringify({ plans }));
