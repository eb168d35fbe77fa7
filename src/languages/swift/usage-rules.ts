import { attributeDoubt, type UsageRules } from "../shared/syntactic/usage/rules.js";
import { swiftDescription } from "./description.js";
import { swiftImports } from "./import-rules.js";

export const swiftUsage: UsageRules = {
  description: swiftDescription,
  imports: swiftImports,
  effects: {
    of: ["call_expression", "try_expression", "await_expression"],
    deferredBy: ["lambda_literal", "computed_property"],
  },
  isPublic: ({ modifiers, node }) =>
    modifiers.some((each) => /^(public|open|package)$/.test(each)) ||
    /^public\s+extension/.test(node.parent?.parent?.text ?? ""),
  isVisibleIn: ({ modifiers, symbol }, path) =>
    !modifiers.some((each) => /^(file)?private$/.test(each)) || path === symbol.path,

  implicitUseOf(site) {
    const { symbol, attributes, modifiers, node } = site;
    if (
      attributes.includes("main") ||
      symbol.path.endsWith("Package.swift") ||
      (symbol.kind === "Method" && /^(main$|test)/.test(symbol.name))
    )
      return { as: "entry", reason: "the runtime or a tool calls it" };
    if (modifiers.includes("override") || /^(deinit|subscript|callAsFunction|\W+)$/.test(symbol.name))
      return { as: "hook", reason: "it is called without its name" };
    if (symbol.container !== undefined && !symbol.isLocal) {
      const isStored = symbol.kind === "Property" && !node.child("computed_property");
      const isPrivate = modifiers.some((each) => /^(file)?private$/.test(each));
      if (isStored || (!isPrivate && /\b(class|struct|enum|actor|extension)\s+[\w.<>]+\s*:/.test(node.source)))
        return { as: "doubt", reason: "a protocol or a generated initializer may use it" };
    }
    return attributeDoubt(site, /^(inline|inlinable|discardableResult|available|MainActor)$/);
  },
};
