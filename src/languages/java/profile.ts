import type { ServerProfile } from "../shared/server/profile.js";
import { jdtls } from "./server.js";

export const javaProfile: ServerProfile = {
  spec: jdtls,
  grammar: "java",
  extractActions: {
    function: /^Extract to method$/,
    variable: /^Extract to local variable$/,
    constant: /^Extract to constant$/,
  },
  inlineActions: {
    variable: { all: /^Inline local variable$/ },
    constant: { one: /^Inline Constant$/, all: /^Inline Constant$/ },
    function: { one: /^Inline Method$/, all: /^Inline Method$/ },
  },
  identifier: /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u,
  reservedWords:
    "_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false final finally float for goto if implements import instanceof int interface long native new null package private protected public return short static strictfp super switch synchronized this throw throws transient true try void volatile while",
  protocolNames: /^(main|toString|hashCode|equals|finalize|readObject|writeObject|readResolve|writeReplace)$/,
  nameClash: /Duplicate |is already defined|cannot redeclare/,
  notChecked: /is a non-project file|is not on the classpath/,
};
