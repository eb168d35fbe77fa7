import type { ServerProfile } from "../lsp-backed/profile.js";
import { goDescription } from "./description.js";
import { gopls } from "./server.js";

export const goProfile: ServerProfile = {
  spec: gopls,
  grammar: "go",
  description: goDescription,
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
  async finishRename({ draft }, { target: { name, symbol, site }, newName }) {
    const place = { path: site.path, offset: site.start };
    if (symbol?.kind === "Function" && [name, newName].some((each) => each === "init" || each === "main")) {
      draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem: "Go calls init and main by their names, so the rename may change what runs.",
        remedy: "Leave those two names as they are.",
        places: [{ ...place, reason: `${name} is named here` }],
      });
    }
    if (symbol?.kind === "Field" && /^\p{Lu}/u.test(name)) {
      const message = `Encoders and templates find ${name} by reflection, and will see ${newName} unless a tag names it.`;
      draft.warn("reflected_name", message, place);
    }
  },
};
