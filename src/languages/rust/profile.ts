import type { ServerProfile } from "../lsp-backed/profile.js";
import { nodesAround } from "../lsp-backed/text-kinds.js";
import { kindOf, parseDocument } from "../tree-sitter/parse.js";
import { cargoCheck } from "./cargo-check.js";
import { rustAnalyzer } from "./server.js";

export const rustProfile: ServerProfile = {
  spec: rustAnalyzer,
  grammar: "rust",
  reservedWords:
    "_ Self abstract as async await become box break const continue crate do dyn else enum extern false final fn for if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type typeof unsafe unsized use virtual where while yield",
  diagnose: cargoCheck,
  // cargo checks every crate anyway.
  dependentsOf: async () => [],
  isBlindSpot: (document, offset) =>
    nodesAround(parseDocument("rust", document), offset).some((node) => kindOf(node) === "macro_definition") &&
    document.text[offset - 1] !== "$",
};
