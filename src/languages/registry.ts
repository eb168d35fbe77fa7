import type { Workspace } from "../workspace/workspace.js";
import { csharp } from "./csharp/language.js";
import { go } from "./go/language.js";
import { java } from "./java/language.js";
import type { Language } from "./language.js";
import { markdown } from "./markdown/language.js";
import { python } from "./python/language.js";
import { rust } from "./rust/language.js";
import { swift } from "./swift/language.js";
import { typescript } from "./typescript/language.js";

const BUILT_IN: readonly Language[] = [typescript, python, go, rust, java, csharp, swift, markdown];

/** Every language that this workspace can use. */
export function languagesOf(_workspace: Workspace): readonly Language[] {
  return BUILT_IN;
}
