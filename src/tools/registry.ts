import { MortiseError } from "../workspace/errors.js";
import { nearestNames } from "../workspace/wording.js";
import type { Tool, ToolContext } from "./definition/define.js";
import { ALIASES, type Alias } from "./session/aliases.js";

// Tools load on first use, so that a process which calls one does not pay for the rest.

/** Tools with a module of their own, by name. */
const TOOLS = {
  rename_plan: async () => (await import("./refactorings/rename-plan.js")).renamePlan,
  replace_method_plan: async () => (await import("./refactorings/replace-method-plan.js")).replaceMethodPlan,
  move_plan: async () => (await import("./refactorings/move-plan.js")).movePlan,
  delete_plan: async () => (await import("./refactorings/delete-plan.js")).deletePlan,
  extract_plan: async () => (await import("./refactorings/extract-plan.js")).extractPlan,
  inline_plan: async () => (await import("./refactorings/inline-plan.js")).inlinePlan,
  reorder_plan: async () => (await import("./refactorings/reorder-plan.js")).reorderPlan,
  signature_plan: async () => (await import("./refactorings/signature-plan.js")).signaturePlan,
  transform_plan: async () => (await import("./refactorings/transform-plan.js")).transformPlan,
  rewrite_plan: async () => (await import("./refactorings/rewrite-plan.js")).rewritePlan,
  recipe_plan: async () => (await import("./plans/recipe-plan.js")).recipePlan,
  text_edit_plan: async () => (await import("./refactorings/text-edit-plan.js")).textEditPlan,
  plan_show: async () => (await import("./plans/plan-show.js")).planShow,
  workspace_apply_edit: async () => (await import("./plans/workspace-apply-edit.js")).workspaceApplyEdit,
  workspace_undo: async () => (await import("./plans/workspace-undo.js")).workspaceUndo,
  symbol_rename: async () => (await import("./refactorings/symbol-rename.js")).symbolRename,
  code_replace_method: async () => (await import("./refactorings/code-replace-method.js")).codeReplaceMethod,
} satisfies Record<string, () => Promise<Tool>>;

/** Areas that export several tools. A name that is not above is looked for in each of these in turn. */
const AREAS = [
  async () => (await import("./navigation/index.js")).navigationTools,
  async () => (await import("./analysis/index.js")).analysisTools,
  async () => (await import("./files/index.js")).fileTools,
  async () => (await import("./debug/index.js")).debugTools,
  async () => (await import("./web/index.js")).webTools,
  async () => (await import("./tenants/index.js")).tenantTools,
  async () => (await import("./packages/index.js")).packageTools,
] satisfies (() => Promise<readonly Tool[]>)[];

export type RegisteredTool =
  Awaited<ReturnType<(typeof TOOLS)[keyof typeof TOOLS]>> | Awaited<ReturnType<(typeof AREAS)[number]>>[number];

/** What a name stands for. */
export interface Callable {
  tool: Tool;
  alias?: Alias;
}

const toolLoaders = new Map<string, () => Promise<Tool>>(Object.entries(TOOLS));
const areaLoaders: readonly (() => Promise<readonly Tool[]>)[] = AREAS;

export async function allTools(): Promise<Tool[]> {
  return (await Promise.all([...toolLoaders.values(), ...areaLoaders].map((load) => load()))).flat();
}

/** Finds a tool by its name or an alias. A `.` or `-` reads as `_`. */
export async function findTool(given: string): Promise<Callable> {
  const name = given.replace(/[.-]/g, "_");
  const alias = Object.hasOwn(ALIASES, name) ? ALIASES[name] : undefined;
  const tool = await loadTool(alias?.tool ?? name);
  if (tool) return { tool, ...(alias && { alias }) };

  const names = (await allTools()).map((each) => each.name);
  const aliases = Object.entries(ALIASES).flatMap(([each, target]) => (names.includes(target.tool) ? [each] : []));
  const nearest = nearestNames(name.slice(0, 100), [...names, ...aliases], 3);
  throw new MortiseError("E_NOT_FOUND", `There is no tool ${given}. The nearest names are ${nearest.join(", ")}.`, {
    tool: given,
    nearest,
  });
}

export async function runTool(
  { tool, alias }: Callable,
  args: Record<string, unknown>,
  context: ToolContext,
): Promise<object> {
  const result = await tool.run(args, context);
  return alias?.extend?.(result) ?? result;
}

async function loadTool(name: string): Promise<Tool | undefined> {
  const own = toolLoaders.get(name);
  if (own) return own();
  for (const load of areaLoaders) {
    const tool = (await load()).find((each) => each.name === name);
    if (tool) return tool;
  }
  return undefined;
}
