import type { DraftContext } from "./language.js";

/** A later part of one step. It has a draft of its own, on the result of the part before. */
export type Stage = (context: DraftContext) => Promise<void>;
