import { median } from "../harness.mjs";
import { peakBytes } from "../support/memory.mjs";

export const input = JSON.parse(process.argv[2]);

/** Runs each request, and prints the median time of all but the first. `run` gives the number of files touched. */
export async function measure(requests, run) {
  const times = [];
  let files;
  for (const request of requests) {
    const start = performance.now();
    files = await run(...request);
    times.push(performance.now() - start);
  }
  console.log(JSON.stringify({ firstMs: times[0], warmMs: median(times.slice(1)), files, peakBytes: peakBytes() }));
}
