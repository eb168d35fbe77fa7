import type { ServerProfile } from "../shared/server/profile.js";
import { treeOf } from "../shared/tree/tree.js";
import { cargoCheck } from "./cargo-check.js";
import { renameInDocTests } from "./doc-tests.js";
import { rustAnalyzer } from "./server.js";

export const rustProfile: ServerProfile = {
  spec: rustAnalyzer,
  grammar: "rust",
  extractActions: {
    function: /^Extract into function$/,
    variable: /^Extract into variable$/,
    constant: /^Extract into constant$/,
  },
  inlineActions: {
    variable: { one: /^Inline variable$/, all: /^Inline variable$/ },
    constant: { one: /^Inline const as literal$/ },
    function: { one: /^Inline `/, all: /^Inline into all callers$/ },
  },
  reservedWords:
    "_ Self abstract as async await become box break const continue crate do dyn else enum extern false final fn for if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type typeof unsafe unsized use virtual where while yield",
  finishRename: renameInDocTests,
  checksBorrows: true,
  diagnose: cargoCheck,
  // cargo checks every crate anyway.
  dependentsOf: async () => [],
  isBlindSpot: (document, offset) =>
    treeOf("rust", document)
      .at(offset)
      .lineage()
      .some((node) => node.kind === "macro_definition") && document.text[offset - 1] !== "$",
};
