import { extensionOf } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";

const HEAD_LENGTH = 2000;

const SAVED_PLAN = /^\s*\{\s*"format":\s*\d+,\s*"plan_id":\s*"[0-9a-f]{32}"/;
const RECIPE = /(^|[\s{,])"?tool"?:\s*["']?[a-z_.-]+[_.-]plan\b/;

const SIGNS = new Map([
  [".json", [SAVED_PLAN, RECIPE]],
  [".plan", [SAVED_PLAN]],
  [".jsonc", [RECIPE]],
  [".yaml", [RECIPE]],
  [".yml", [RECIPE]],
  [".html", [/<meta name="generator" content="Mortise">/]],
  [".md", [/^### .*\r?\n\r?\nPlan `[0-9a-f]{32}`/]],
]);

/**
 * Whether a file is a saved plan, a recipe or a review of a plan. Those quote the old name by their nature, and a
 * plan that took them into account would change each time that it was saved.
 */
export function isOwnDocument(snapshot: Snapshot, path: string): boolean {
  const signs = SIGNS.get(extensionOf(path)) ?? [];
  return signs.some((sign) => sign.test(snapshot.tryDocument(path)?.text.slice(0, HEAD_LENGTH) ?? ""));
}
