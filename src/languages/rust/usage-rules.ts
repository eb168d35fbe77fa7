import { isWithin, parentOf } from "../../workspace/paths.js";
import { attributeDoubt, type UsageRules } from "../shared/syntactic/usage/rules.js";
import { cratesOf } from "./crates.js";
import { rustDescription } from "./description.js";
import { rustImports } from "./import-rules.js";
import { ModuleTree } from "./modules.js";

export const rustUsage: UsageRules = {
  description: rustDescription,
  imports: rustImports,
  effects: {
    of: ["call_expression", "macro_invocation", "try_expression", "await_expression", "struct_expression"],
    deferredBy: ["closure_expression", "const_item", "static_item"],
  },

  /** Nothing outside can reach into a package that has no library. */
  isPublic: ({ snapshot, symbol, modifiers, attributes }) =>
    (modifiers.includes("pub") || attributes.includes("macro_export")) &&
    cratesOf(snapshot).some(({ name, manifest }) => name !== undefined && isWithin(symbol.path, parentOf(manifest))),

  implicitUseOf(site) {
    const { symbol, node, attributes } = site;
    if (symbol.name === "main" && symbol.container === undefined)
      return { as: "entry", reason: "the program starts there" };
    if (
      attributes.some((name) =>
        /^(test|bench|no_mangle|export_name|used|proc_macro\w*|global_allocator|panic_handler)$/.test(name),
      )
    )
      return { as: "entry", reason: "the test runner or the linker uses it" };
    if (node.parent?.parent?.field("trait")) return { as: "hook", reason: "it implements a trait" };
    // Such a local may be a guard, which acts when it is dropped.
    if (symbol.name.startsWith("_") || attributes.includes("allow"))
      return { as: "doubt", reason: "it is marked as unused on purpose" };
    if (symbol.kind === "Field") return { as: "doubt", reason: "a derive or the layout of its type may use it" };
    return attributeDoubt(site, /^(derive|inline|cold|must_use|doc|deprecated|repr|non_exhaustive|cfg)$/);
  },

  companionsOf: ({ symbol, node }) =>
    ["Struct", "Enum"].includes(symbol.kind)
      ? (node.parent?.parts ?? []).filter(
          (each) => each.is("impl_item") && each.field("type")?.descendants("type_identifier")[0]?.text === symbol.name,
        )
      : [],

  registrationsOf: (snapshot, files) =>
    [...new ModuleTree(snapshot).modules.values()].flatMap(({ file, parent, declaration }) =>
      parent && declaration && file !== parent.file && files.includes(file)
        ? { path: parent.file, node: declaration }
        : [],
    ),
};
