import { Mortise } from "../../dist/index.js";
import { input, measure } from "./measure.mjs";

const mortise = new Mortise({ root: input.root });
await measure(input.requests, async (tool, args) => {
  const { summary, references } = await mortise.call(tool, args);
  return summary?.totalFiles ?? new Set(references.map(({ file }) => file)).size;
});
await mortise.close();
