import type { Context } from "../languages/api/language.js";
import type { SymbolKind } from "../model/declaration.js";
import type { Target } from "../model/target.js";
import { MortiseError } from "../workspace/errors.js";
import { resolveTarget, type TargetArguments } from "./resolve-target.js";

/** Accessors are properties. */
const MAY_BE_CODE: readonly SymbolKind[] = ["Function", "Method", "Constructor", "Property"];

/** Resolves a target that must be one function: a getter is not its setter, and a type of that name is no rival. */
export async function resolveFunction(context: Context, args: TargetArguments): Promise<Target> {
  try {
    return await resolveTarget(context, args, { distinct: true });
  } catch (error) {
    if (!(error instanceof MortiseError) || error.name !== "E_AMBIGUOUS_SYMBOL") throw error;
    const candidates = error.details.candidates as { nodeId: string; kind: SymbolKind }[];
    const [only, ...others] = candidates.filter(({ kind }) => MAY_BE_CODE.includes(kind));
    if (!only || others.length > 0 || candidates.length !== error.details.total) throw error;
    return resolveTarget(context, { nodeId: only.nodeId }, { distinct: true });
  }
}
