import type { ServerProfile } from "../shared/server/profile.js";
import { clangd } from "./server.js";

export const cppProfile: ServerProfile = {
  spec: clangd,
  extractActions: { function: /^Extract to function$/, variable: /^Extract subexpression to variable$/ },
  // clangd refuses the keywords of the file's own language.
  protocolNames: /^main$/,
  nameClash: /redefinition|redeclared|duplicate_member/,
};
