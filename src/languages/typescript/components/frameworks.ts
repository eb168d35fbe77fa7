import type { Framework } from "./framework.js";

export const FRAMEWORKS: readonly Framework[] = [];
