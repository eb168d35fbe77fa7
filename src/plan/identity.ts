import { MortiseError } from "../workspace/errors.js";
import { sha256 } from "../workspace/file-content.js";
import { isRecord } from "../workspace/jsonc.js";
import { describeIssues } from "../workspace/schema-issues.js";
import { compareText } from "../workspace/wording.js";
import { PLAN_FORMAT, type Plan, planSchema } from "./schema.js";

const ID_LENGTH = 32;

export type PlanContent = Omit<Plan, "plan_id">;

/** JSON with sorted keys and no white space: what a plan's id is the hash of. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    isRecord(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => compareText(a, b))) : inner,
  );
}

export function withPlanId({ format, ...rest }: PlanContent): Plan {
  return { format, plan_id: sha256(canonicalJson({ format, ...rest })).slice(0, ID_LENGTH), ...rest };
}

/** Checks untrusted data: its format, its shape, and that its content still matches its id. */
export function parsePlan(data: unknown): Plan {
  if (!isRecord(data) || typeof data.format !== "number") {
    throw new MortiseError("E_INVALID_PLAN", "This is not a Mortise plan. Give a plan id, or a file saved with --out.");
  }
  if (data.format !== PLAN_FORMAT) {
    throw new MortiseError(
      "E_INVALID_PLAN",
      `The plan has format ${data.format}, and this version reads format ${PLAN_FORMAT}. Upgrade Mortise, or plan again.`,
      { format: data.format },
    );
  }
  const parsed = planSchema.safeParse(data);
  if (!parsed.success) {
    throw new MortiseError("E_INVALID_PLAN", `The plan is malformed: ${describeIssues(parsed.error)}. Plan again.`);
  }
  const { plan_id, ...content } = data as Plan;
  const plan = withPlanId(content);
  if (plan.plan_id !== plan_id) {
    throw new MortiseError(
      "E_INVALID_PLAN",
      `The content of plan ${plan_id} does not match its id: it was altered after it was made. Plan again.`,
      { plan_id },
    );
  }
  return plan;
}
