import type { DraftContext } from "../languages/api/language.js";
import type { Stage } from "../languages/api/package-system.js";
import { MortiseError } from "../workspace/errors.js";
import { systemsIn } from "./systems.js";

/** Drafts merging one package into another, as a module. Returns the stages that follow. */
export async function draftConsolidation(context: DraftContext, oldPath: string, newPath: string): Promise<Stage[]> {
  const { snapshot, draft } = context;
  const from = snapshot.resolveExisting(oldPath);
  const system = systemsIn(snapshot, from).find(({ consolidate }) => consolidate);
  if (!system?.consolidate) {
    const message = `${oldPath} holds no Cargo.toml, and only a Rust crate can be consolidated. Leave consolidate out to move it.`;
    throw new MortiseError("E_NOT_SUPPORTED", message, { path: from });
  }
  Object.assign(draft.metadata, { kind: "consolidate", language: system.language });
  return (await system.consolidate())(context, { from, to: snapshot.resolve(newPath) });
}
