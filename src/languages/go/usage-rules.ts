import { parentOf } from "../../workspace/paths.js";
import { commentsAbove } from "../shared/syntactic/trivia.js";
import type { UsageRules } from "../shared/syntactic/usage/rules.js";
import { goDescription } from "./description.js";
import { goImports } from "./import-rules.js";
import { isExported, packageNameIn } from "./packages.js";

/** The library asks any value for these. */
const PROTOCOL = /^(String|GoString|Error|Format|Unwrap|(Unm|M)arshal\w+)$/;

export const goUsage: UsageRules = {
  description: goDescription,
  imports: goImports,
  effects: { of: ["call_expression", "receive_statement"], deferredBy: ["func_literal"] },

  // An exported method may satisfy a library's interface, wherever it is declared.
  isPublic: ({ symbol: { name, path, container }, node }) =>
    isExported(name) &&
    (container !== undefined || (packageNameIn(node.root)?.text !== "main" && !/(^|\/)internal\//.test(path))),

  isVisibleIn: ({ symbol }, path) => isExported(symbol.name) || parentOf(path) === parentOf(symbol.path),

  implicitUseOf({ symbol: { name, path, kind, container }, node }) {
    if (container === undefined && /^(main|init)$/.test(name))
      return { as: name === "init" ? "hook" : "entry", reason: "the runtime calls it" };
    if (path.endsWith("_test.go") && /^(Test|Benchmark|Example|Fuzz)/.test(name))
      return { as: "entry", reason: "go test calls it" };
    if (kind === "Method" && PROTOCOL.test(name))
      return { as: "hook", reason: "the library calls it through an interface" };
    if (commentsAbove(node.root, node.start).some(({ text }) => /^\/\/(export |go:linkname)/.test(text)))
      return { as: "entry", reason: "the linker exports it" };
    const isLast = node.parent?.parts.at(-1) === node;
    if (node.is("const_spec") && !isLast && /\biota\b/.test(node.parent?.text ?? ""))
      return { as: "hook", reason: "the constants after it are counted from it" };
    return kind === "Field"
      ? { as: "doubt", reason: "a literal without keys, a comparison or reflection may use it" }
      : undefined;
  },

  companionsOf: ({ symbol, node }) =>
    symbol.container === undefined
      ? node.root.parts.filter(
          (each) => each.field("receiver")?.descendants("type_identifier")[0]?.text === symbol.name,
        )
      : [],
};
