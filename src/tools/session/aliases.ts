import { isRecord } from "../../workspace/jsonc.js";

/** Another name for a tool. It is callable wherever its tool is, and never listed. */
export interface Alias {
  tool: string;
  fixed?: Record<string, unknown>;
  /** Adds the fields that callers of this name expect. */
  extend?(result: object): object;
}

const navigate = (action: string): Alias => ({ tool: "symbol_navigate", fixed: { action } });
const search = (mode: string): Alias => ({ tool: "search_symbol_search", fixed: { mode } });
const analyze = (category: string): Alias => ({ tool: "analyze", fixed: { category } });

export const ALIASES: Readonly<Record<string, Alias>> = {
  find_references: navigate("references"),
  find_implementations: navigate("implementations"),
  find_definition: navigate("definition"),
  find_type_definition: navigate("type_definition"),
  get_hover: navigate("hover"),
  symbol_references_find: navigate("references"),
  symbol_implementation_get: navigate("implementations"),
  hierarchy_calls: { tool: "symbol_calls" },
  get_call_hierarchy_incoming_calls: { tool: "symbol_calls", fixed: { direction: "incoming" }, extend: withLspFields },
  get_call_hierarchy_outgoing_calls: { tool: "symbol_calls", fixed: { direction: "outgoing" }, extend: withLspFields },
  search_workspace_symbols: search("workspace"),
  get_document_symbols: search("document"),
  analyze_quality: analyze("quality"),
  analyze_dead_code: analyze("dead_code"),
  analyze_dependencies: analyze("dependencies"),
  analyze_structure: analyze("structure"),
  analyze_documentation: analyze("documentation"),
  analyze_tests: analyze("tests"),
  rename_symbol_with_imports: { tool: "symbol_rename" },
  execute_edits: { tool: "apply_edits" },
  execute_batch: { tool: "batch_execute" },
};

/** LSP calls the two ends `from` and `to`, and the call sites `fromRanges`. */
function withLspFields(result: object): object {
  const records = (list: unknown): Record<string, unknown>[] => (Array.isArray(list) ? list.filter(isRecord) : []);
  const calls = records("calls" in result ? result.calls : []).map((call) => ({
    ...call,
    ...(call.caller ? { from: call.caller } : { to: call.callee }),
    fromRanges: records(call.callSites).map(({ range }) => range),
  }));
  return { ...result, calls };
}
