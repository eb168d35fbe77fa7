import { expect, test } from "vitest";
import { allTools, findTool } from "../../src/tools/registry.js";
import { ALIASES } from "../../src/tools/session/aliases.js";
import { openSession } from "../support/cases.js";
import { TS_PROJECT } from "../support/workspace.js";

// Released names keep working, so a name may be added here and never removed.
const TOOLS = {
  core: `rename_plan replace_method_plan move_plan delete_plan extract_plan inline_plan reorder_plan signature_plan transform_plan
    rewrite_plan recipe_plan text_edit_plan plan_show workspace_apply_edit workspace_undo
    codebase_overview search_symbol_search symbol_navigate
    symbol_calls get_diagnostics analyze`,
  direct: "symbol_rename code_replace_method",
  editor:
    "get_completions get_signature_help prepare_call_hierarchy notify_file_opened notify_file_saved notify_file_closed",
  reports: "analyze_complexity suggest_refactoring find_complexity_hotspots",
  files: `create_file read_file write_file delete_file rename_file rename_directory list_files batch_execute
    apply_workspace_edit apply_edits`,
  packages: "update_dependency update_dependencies extract_module_to_package",
  debug: "breakpoint_set breakpoint_clear debug_run",
  system: "health_check system_status",
  web: "web_fetch",
  tenants: "register_workspace list_workspaces execute_command",
};

const ALIASES_BY_TOOL = {
  symbol_navigate: `find_references find_implementations find_definition find_type_definition get_hover
    symbol_references_find symbol_implementation_get`,
  symbol_calls: "hierarchy_calls get_call_hierarchy_incoming_calls get_call_hierarchy_outgoing_calls",
  search_symbol_search: "search_workspace_symbols get_document_symbols",
  analyze:
    "analyze_quality analyze_dead_code analyze_dependencies analyze_structure analyze_documentation analyze_tests",
  symbol_rename: "rename_symbol_with_imports",
  apply_edits: "execute_edits",
  batch_execute: "execute_batch",
};

const pairsOf = (table) =>
  Object.entries(table)
    .flatMap(([key, names]) => names.split(/\s+/).map((name) => `${name}: ${key}`))
    .sort();

test("the registry holds exactly these tools, in these toolsets", async () => {
  expect((await allTools()).map(({ name, toolset }) => `${name}: ${toolset}`).sort()).toEqual(pairsOf(TOOLS));
});

test("each alias leads to its tool", async () => {
  const found = await Promise.all(
    Object.keys(ALIASES).map(async (name) => `${name}: ${(await findTool(name)).tool.name}`),
  );
  expect(found.sort()).toEqual(pairsOf(ALIASES_BY_TOOL));
});

test("each alias of a query answers with its tool's result", async () => {
  const source =
    "interface Bell { ring(): void }\nclass Brass implements Bell { ring() {} }\nconst toll = (bell: Bell) => bell.ring();\ntoll(new Brass());\n";
  const { call } = openSession({ ...TS_PROJECT, "a.ts": source });
  const ring = { path: "a.ts", symbol: "Bell.ring" };
  expect(await call("symbol_references_find", ring)).toEqual({
    ...(await call("symbol_navigate", ring)),
    meta: expect.anything(),
  });
  expect((await call("symbol_implementation_get", ring)).implementations).toMatchObject([{ line: 2 }]);
  expect((await call("hierarchy_calls", ring)).calls).toMatchObject([{ caller: { name: "toll" } }]);
  expect(await call("notify_file_saved", { path: "a.ts" })).toHaveProperty("notified_servers");
  const kinds = {
    quality: "complexity",
    dead_code: "symbols",
    dependencies: "graph",
    structure: "symbols",
    documentation: "coverage",
    tests: "coverage",
  };
  for (const [category, kind] of Object.entries(kinds)) {
    expect((await call(`analyze_${category}`, { kind })).metadata).toMatchObject({ category, kind });
  }
});
