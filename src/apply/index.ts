export { applyPlan, tryPlan } from "./apply.js";
export { listHistory } from "./history.js";
export { recover, recoverIfInterrupted } from "./recovery.js";
export type * from "./types.js";
export { undoPlan } from "./undo.js";
