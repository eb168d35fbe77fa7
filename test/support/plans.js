import { makePlan } from "../../src/refactor/pipeline.js";

/** An unverified plan of hand-made changes. Each of `steps` fills in one draft: `(changes, draft) => {}`. */
export function planOf(context, ...steps) {
  const requests = steps.map((fill) => ({
    force: false,
    async draft({ draft }) {
      fill(draft.changes, draft);
      return { type: "EditPlan", step: { tool: "text_edit_plan", args: {} } };
    },
  }));
  return makePlan(context, requests, { verify: false });
}

/** Replaces each `old` in a file. */
export function replaceAll(changes, path, old, text) {
  const source = changes.snapshot.text(path);
  for (let start = source.indexOf(old); start >= 0; start = source.indexOf(old, start + old.length)) {
    changes.replace({ path, start, end: start + old.length }, text);
  }
}
