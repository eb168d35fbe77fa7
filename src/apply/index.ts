export { applyPlan, tryPlan } from "./apply.js";
export { describeEdits } from "./carry-over.js";
export { listHistory } from "./history.js";
export { type RecoveryOptions, recover, recoverIfInterrupted, reportIfInterrupted } from "./recovery.js";
export type * from "./types.js";
export { undoPlan } from "./undo.js";
