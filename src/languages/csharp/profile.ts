import type { ServerProfile } from "../shared/server/profile.js";
import { csharpLs } from "./server.js";

export const csharpProfile: ServerProfile = {
  spec: csharpLs,
  grammar: "csharp",
  extractActions: {
    function: /^Extract (method|local function)$/,
    variable: /Introduce local (constant )?for '/,
    constant: /Introduce constant for '/,
  },
  inlineActions: { variable: { all: /^Inline temporary variable$/ } },
  reservedWords:
    "abstract as base bool break byte case catch char checked class const continue decimal default delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock long namespace new null object operator out override params private protected public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while",
  needsManifest: true,
  protocolNames: /^(Main|ToString|GetHashCode|Equals)$/,
  // The last two say that a member hides an inherited one.
  nameClash: /^CS0(100|101|102|111|128|136|542|108|114):/,
  seriousWarning: /^CS01(08|14):/,
};
