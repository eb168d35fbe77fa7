import { baseName } from "../../../workspace/paths.js";
import type { ServerProfile } from "../../shared/server/profile.js";
import { stemOf } from "../modules/modules.js";
import { basedpyright } from "./server.js";

export const pythonProfile: ServerProfile = {
  spec: basedpyright,
  grammar: "python",
  reservedWords:
    "False None True and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield",
  protocolNames: /^__\w+__$/,
  nameClash: /^reportRedeclaration|Duplicate parameter/,
  findsOwnGaps: true,
  isMissingPackage(snapshot, summary) {
    const name = /^reportMissing(Imports|ModuleSource): [^"]*"(\w+)/.exec(summary)?.[2];
    const isOurs = (path: string): boolean => `/${path}`.includes(`/${name}/`) || stemOf(baseName(path)) === name;
    return name !== undefined && ![...snapshot.base.files(), ...snapshot.files()].some(isOurs);
  },
};

/** Whether an import statement can spell this dotted name. */
export function isImportable(dotted: string): boolean {
  const reserved = pythonProfile.reservedWords?.split(" ") ?? [];
  const parts = dotted.split(".").filter(Boolean);
  return parts.every((part) => /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(part) && !reserved.includes(part));
}
