import { attributeDoubt, type UsageRules } from "../shared/syntactic/usage/rules.js";
import { csharpDescription } from "./description.js";
import { csharpImports } from "./import-rules.js";

/** The compiler calls these for `foreach`, `await`, `using` and the like. */
const PATTERN_METHODS = /^(Get(Async)?Enumerator|MoveNext|Current|GetAwaiter|Deconstruct|Dispose(Async)?|this|~.*)$/;

export const csharpUsage: UsageRules = {
  description: csharpDescription,
  imports: csharpImports,
  filesHoldOnlyTypes: true,
  effects: {
    of: [
      "invocation_expression",
      "object_creation_expression",
      "implicit_object_creation_expression",
      "await_expression",
      "assignment_expression",
      "postfix_unary_expression",
    ],
    deferredBy: ["lambda_expression", "accessor_list", "arrow_expression_clause"],
  },
  isPublic: ({ modifiers }) => modifiers.includes("public") || modifiers.includes("protected"),

  implicitUseOf(site) {
    const { symbol, attributes, modifiers, node } = site;
    if (symbol.name === "Main" || attributes.some((name) => /^(Fact|Theory|Test\w*|ModuleInitializer)$/.test(name)))
      return { as: "entry", reason: "the runtime or the test runner calls it" };
    if (modifiers.includes("override") || node.child("explicit_interface_specifier"))
      return { as: "hook", reason: "it overrides or implements a member" };
    if (PATTERN_METHODS.test(symbol.name) || node.is("parameter") || node.child("using"))
      return { as: "hook", reason: "the compiler uses it without naming it" };
    if (modifiers.includes("partial")) return { as: "doubt", reason: "generated code may hold another part of it" };
    const isUnnamed = symbol.kind === "Class" && (/\(\s*this\s/.test(node.text) || symbol.name.endsWith("Attribute"));
    return isUnnamed
      ? { as: "doubt", reason: "extension methods and attributes are used without the name of their class" }
      : attributeDoubt(site, /^(Obsolete|MethodImpl|Pure|Flags)$/);
  },
};
