import { z } from "zod";
import type { Context } from "../../languages/api/language.js";
import { documentChangesOf, pathsOf } from "../../plan/document-changes.js";
import type { FileChange } from "../../plan/file-changes.js";
import type { DocumentChange, NewError, Plan, PlanGap, PlanWarning } from "../../plan/schema.js";
import { listPlans, loadPlan } from "../../plan/store.js";
import { differenceOf, type PlanDifference } from "../../review/difference.js";
import { diffsOf, type FileDiff } from "../../review/file-diffs.js";
import { standingOf } from "../../review/review.js";
import { unifiedLines } from "../../review/unified.js";
import { MortiseError } from "../../workspace/errors.js";
import { isWithin } from "../../workspace/paths.js";
import { type Paged, type Paging, pageOf } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";
import { replan } from "./steps.js";

const CHANGED_FILES_SHOWN = 50;
const GAPS_SHOWN = 5;

export interface PlanListing extends Paged {
  plans: { plan_id: string; saved_at: string; description: string; status: string; affected_files: number }[];
}

type View =
  | ({ diff: string } & Paged)
  | ({
      files: (FileChange & { added: number; removed: number })[];
      warnings: PlanWarning[];
      new_errors: NewError[];
      gaps: PlanGap[];
    } & Paged)
  | ({ document_changes: DocumentChange[] } & Paged)
  | { plan: Plan };

export type PlanView = Pick<Plan, "plan_id" | "plan_type" | "description" | "summary"> &
  View & {
    verification: Omit<Plan["verification"], "new_errors">;
    /** Whether the plan still fits the tree. */
    fresh: boolean;
    already_applied: boolean;
    /** The first of the files that make it stale. */
    changed_files: string[];
    replanned_from?: string;
    difference?: PlanDifference;
  };

const input = z.strictObject({
  plan_id: z.string().min(1).optional(),
  path: z.string().optional(),
  format: z.enum(["diff", "summary", "json"]).default("diff"),
  limit: z.number().int().min(1).optional(),
  offset: z.number().int().min(0).default(0),
  replan: z.boolean().default(false).describe("Plan its steps again on today's tree."),
});

export const planShow = defineTool({
  name: "plan_show",
  title: "Show a plan",
  description:
    "Shows a plan's diff (paged by line), its files, errors, gaps and warnings (summary) or its JSON, and whether it is still fresh. Without plan_id, lists the stored plans.",
  toolset: "core",
  effect: "plan",
  input,
  mcp: { paged: ["plans", "diff", "files", "warnings", "new_errors", "gaps", "document_changes"] },
  async run(args, context): Promise<PlanView | PlanListing> {
    const paging = { limit: args.limit ?? Number.POSITIVE_INFINITY, offset: args.offset };
    if (args.plan_id === undefined) {
      if (args.replan) throw new MortiseError("E_INVALID_ARGUMENT", "replan needs a plan. Give its plan_id.");
      return storedPlans(context, paging);
    }
    const stored = loadPlan(context.workspace, args.plan_id);
    const plan = args.replan ? await replan(context, stored) : stored;
    const { state, breaches } = standingOf(context.snapshot, plan);
    const { new_errors: _, ...whole } = plan.verification;
    // The rest are paged with the summary, and would crowd out the diff here.
    const [gaps, unchecked] = [whole.gaps?.slice(0, GAPS_SHOWN), whole.unchecked?.slice(0, GAPS_SHOWN)];
    const verification = { ...whole, ...(gaps && { gaps }), ...(unchecked && { unchecked }) };
    return {
      plan_id: plan.plan_id,
      plan_type: plan.plan_type,
      description: plan.description,
      fresh: state === "fresh",
      already_applied: state === "applied",
      changed_files: breaches.slice(0, CHANGED_FILES_SHOWN).map(({ path }) => path),
      ...(args.replan && { replanned_from: stored.plan_id, difference: differenceOf(stored, plan) }),
      summary: plan.summary,
      verification,
      ...viewOf(context, plan, args, paging),
    };
  },
});

function viewOf({ snapshot }: Context, plan: Plan, args: z.output<typeof input>, paging: Paging): View {
  const scope = args.path === undefined ? "" : snapshot.resolve(args.path, { followLink: false });
  const inScope = (path: string | undefined): boolean => isWithin(path ?? "", scope);
  if (args.format === "json") {
    if (scope === "" && args.limit === undefined && args.offset === 0) return { plan };
    const changes = documentChangesOf(plan.edits);
    const { items, ...paged } = pageOf(
      changes.filter((change) => pathsOf(change).some(inScope)),
      paging,
    );
    return { document_changes: items, ...paged };
  }

  const files = diffsOf(snapshot, plan).filter(({ path, oldPath }) => inScope(path) || inScope(oldPath));
  const warnings = plan.warnings.filter(({ path }) => inScope(path));
  const errors = plan.verification.new_errors.filter(({ path }) => inScope(path));
  const gaps = (plan.verification.gaps ?? []).filter(({ path }) => inScope(path));
  if (scope !== "" && files.length + warnings.length + errors.length + gaps.length === 0) {
    const message = `Plan ${plan.plan_id} does not touch ${scope}. List its files with format "summary".`;
    throw new MortiseError("E_NOT_FOUND", message, { path: scope });
  }
  if (args.format === "summary") return summaryView(files, warnings, errors, gaps, paging);
  const { items, ...paged } = pageOf([...unifiedLines(files)], paging);
  return { diff: items.map((line) => `${line}\n`).join(""), ...paged };
}

/** The lists are paged side by side. */
function summaryView(
  files: FileDiff[],
  warnings: PlanWarning[],
  errors: NewError[],
  gaps: PlanGap[],
  paging: Paging,
): View {
  const total = Math.max(files.length, warnings.length, errors.length, gaps.length);
  return {
    files: pageOf(files, paging).items.map(({ change, added, removed }) => ({ ...change, added, removed })),
    warnings: pageOf(warnings, paging).items,
    new_errors: pageOf(errors, paging).items,
    gaps: pageOf(gaps, paging).items,
    total,
    has_more: paging.offset + paging.limit < total,
  };
}

function storedPlans({ workspace }: Context, paging: Paging): PlanListing {
  const { items, ...paged } = pageOf(listPlans(workspace), paging);
  const plans = items.map(({ plan_id, saved_at }) => {
    const entry = { plan_id, saved_at: saved_at.toISOString() };
    try {
      const { description, verification, summary } = loadPlan(workspace, plan_id);
      return { ...entry, description, status: verification.status, affected_files: summary.affected_files };
    } catch (error) {
      if (!(error instanceof MortiseError)) throw error;
      return { ...entry, description: error.message, status: "unreadable", affected_files: 0 };
    }
  });
  return { plans, ...paged };
}
