import { MortiseError } from "../../../workspace/errors.js";
import type { ServerProfile } from "./profile.js";

const IDENTIFIER = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

/** Several servers accept any text as a name. */
export function assertValidName({ identifier = IDENTIFIER, reservedWords = "" }: ServerProfile, name: string): void {
  const refuse = (reason: string): MortiseError =>
    new MortiseError("E_INVALID_NAME", `${JSON.stringify(name)} ${reason}. Choose another name.`, { name });
  if (!identifier.test(name)) {
    throw refuse("is not an identifier: use letters, digits and _, and do not start with a digit");
  }
  if (reservedWords.split(" ").includes(name)) throw refuse("is a reserved word");
}
