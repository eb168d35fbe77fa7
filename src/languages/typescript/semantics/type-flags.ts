import { TypeFlags } from "typescript/sync";

export const UNTYPED = TypeFlags.Any | TypeFlags.Unknown;
/** Those, and `object`. */
export const SAYS_NOTHING = UNTYPED | TypeFlags.NonPrimitive;
/** The types that may have members. */
export const STRUCTURED = TypeFlags.Object | TypeFlags.Union | TypeFlags.Intersection | TypeFlags.TypeParameter;
