import type { ServerProfile } from "../shared/server/profile.js";
import { variantsOf } from "./constraints.js";
import { gopls } from "./server.js";

export const goProfile: ServerProfile = {
  spec: gopls,
  grammar: "go",
  extractActions: {
    function: /^Extract function$/,
    variable: /^Extract (variable|constant)$/,
    constant: /^Extract constant$/,
  },
  inlineActions: { function: { one: /^Inline call to/ } },
  reservedWords:
    "_ break case chan const continue default defer else fallthrough for func go goto if import interface map package range return select struct switch type var",
  protocolNames: /^(String|GoString|Error|Unwrap|(Marshal|Unmarshal)(JSON|Text|Binary|XML|YAML))$/,
  nameClash: /^Duplicate(Decl|Method|FieldAndMethod)/,
  notChecked: /No packages found for open file|is within module .* not included in your workspace/,
  variantsOf,
};
