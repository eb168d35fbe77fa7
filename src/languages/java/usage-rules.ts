import { attributeDoubt, type UsageRules } from "../shared/syntactic/usage/rules.js";
import { javaDescription } from "./description.js";
import { javaImports } from "./import-rules.js";

const SERIALIZATION =
  /^(serialVersionUID|serialPersistentFields|readObject(NoData)?|writeObject|readResolve|writeReplace)$/;

export const javaUsage: UsageRules = {
  description: javaDescription,
  imports: javaImports,
  filesHoldOnlyTypes: true,
  effects: {
    of: ["method_invocation", "object_creation_expression", "update_expression", "assignment_expression"],
    deferredBy: ["lambda_expression"],
  },
  isPublic: ({ modifiers }) => modifiers.includes("public") || modifiers.includes("protected"),
  isVisibleIn: ({ modifiers, symbol }, path) => !modifiers.includes("private") || path === symbol.path,

  implicitUseOf(site) {
    const { symbol, attributes, node } = site;
    if (symbol.name === "main" && symbol.kind === "Method") return { as: "entry", reason: "the program starts there" };
    if (attributes.some((name) => /Test|^(Before|After)/.test(name)))
      return { as: "entry", reason: "the test runner calls it" };
    if (
      attributes.includes("Override") ||
      (symbol.kind === "Method" && /^(toString|equals|hashCode)$/.test(symbol.name))
    )
      return { as: "hook", reason: "it overrides a method" };
    if (SERIALIZATION.test(symbol.name)) return { as: "hook", reason: "serialization uses it" };
    if (node.is("formal_parameter")) return { as: "hook", reason: "it is a component of its record" };
    const owner = symbol.kind === "Field" ? node.closest("class_declaration") : undefined;
    const isGenerated = owner?.child("modifiers")?.child("annotation", "marker_annotation");
    return isGenerated
      ? { as: "doubt", reason: "an annotation of its class may use it" }
      : attributeDoubt(site, /^(Deprecated|SafeVarargs|FunctionalInterface|Nullable|No[nt]Null)$/);
  },
};
