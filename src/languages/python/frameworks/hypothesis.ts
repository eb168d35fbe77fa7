import type { Framework } from "./framework.js";

export const hypothesis: Framework = {
  name: "Hypothesis",
  docs: ["https://hypothesis.readthedocs.io/en/latest/reference/api.html"],
  packages: "hypothesis",
  decorators: [
    { names: "given example", effect: "wraps", fillsParameters: true },
    { names: "settings seed", effect: "wraps" },
  ],
};
