import * as ts from "typescript/ast";
import { MortiseError } from "../../../workspace/errors.js";

/** What a name is for, since a property may be called `class` and a variable may not. */
export type NameRole = "variable" | "type" | "member";

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** In strict code and modules. */
const RESERVED = words(
  "arguments await break case catch class const continue debugger default delete do else enum eval export extends false finally for function if implements import in instanceof interface let new null package private protected public return static super switch this throw true try typeof undefined var void while with yield",
);
const BUILT_IN_TYPES = words("any bigint boolean never number object string symbol unknown");
const SPECIAL_MEMBERS = words("constructor #constructor __proto__ prototype");

export function assertValidName(name: string, role: NameRole): void {
  const reason = whyInvalid(name, role);
  if (reason)
    throw new MortiseError("E_INVALID_NAME", `${JSON.stringify(name)} ${reason}. Choose another name.`, { name });
}

export function isValidName(name: string, role: NameRole): boolean {
  return whyInvalid(name, role) === undefined;
}

function whyInvalid(name: string, role: NameRole): string | undefined {
  const bare = role === "member" ? name.replace(/^#/, "") : name;
  if (!/^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(bare) || !ts.isIdentifierText(bare)) {
    return "is not an identifier: use letters, digits, _ and $, and do not start with a digit";
  }
  if (role === "member") return SPECIAL_MEMBERS.has(name) ? "has a built-in meaning as a member" : undefined;
  if (RESERVED.has(name)) return "is a reserved word";
  return role === "type" && BUILT_IN_TYPES.has(name) ? "is the name of a built-in type" : undefined;
}
