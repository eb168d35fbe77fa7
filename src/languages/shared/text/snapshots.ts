// Jest and Vitest keep a value's printed form, in a .snap file or inline, and compare it with the next run's.

import type { Exposure } from "../../api/gaps.js";

/** A word, and the rest of its line on either side. */
interface Printed {
  word: string;
  before: string;
  after: string;
}

export function isSnapshotFile(path: string): boolean {
  return path.endsWith(".snap");
}

/** Whether a word stands where the printer puts a key, or the name of a class, function or component. */
export function isPrintedName(exposure: Exposure, { word, before, after }: Printed): boolean {
  if (/^\s*exports\[/.test(before) && !before.includes("] =")) return false;
  if (exposure === "member") return /"$/.test(before) && /^\\?":/.test(after);
  if (exposure === "parameter") return false;
  const isInstance = /(^\s*|: |`)$/.test(before) && /^ [{[]/.test(after);
  const isComponent = /<$/.test(before) && /^[A-Z]/.test(word);
  return isInstance || isComponent || /\[(Function:? )?$/.test(before);
}
