import type { Workspace } from "../workspace/workspace.js";
import type { Language } from "./language.js";
import { typescript } from "./typescript/language.js";

const BUILT_IN: readonly Language[] = [typescript];

/** Every language that this workspace can use. */
export function languagesOf(_workspace: Workspace): readonly Language[] {
  return BUILT_IN;
}
