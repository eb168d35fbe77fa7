import { Mortise } from "../../dist/index.js";
import { input, measure } from "./measure.mjs";

const mortise = new Mortise({ root: input.root });
await measure(input.requests, async (tool, args) => {
  const { verification, summary } = await mortise.call(tool, args);
  if (verification.status !== "passed" && !input.isAnyStatus)
    throw new Error(`The plan did not pass: ${JSON.stringify(verification)}`);
  return summary.affected_files;
});
await mortise.close();
