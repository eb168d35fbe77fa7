import { checksumsOf } from "../plan/checksums.js";
import { describePlan, fileChangesOf, summarize } from "../plan/file-changes.js";
import { type GuardRequest, takeGuard } from "../plan/guards.js";
import { withPlanId } from "../plan/identity.js";
import {
  type CheckStatus,
  type NewError,
  PLAN_FORMAT,
  type Plan,
  type PlanWarning,
  type Verification,
} from "../plan/schema.js";
import { CONFIG_FILE } from "../workspace/paths.js";
import { count } from "../workspace/wording.js";
import type { Chain } from "./chain.js";
import type { ErrorReport } from "./verify.js";

const MAX_WARNINGS = 500;
const MAX_ERRORS = 200;
const ACTIONS_DESCRIBED = 3;

/** Freezes a chain into a Plan. `report` is undefined where the caller asked for no verification. */
export function seal(chain: Chain, report: ErrorReport | undefined): Plan {
  const { snapshot, edits, steps, actions } = chain;
  const touched = snapshot.changes().map(({ path }) => path);
  const changes = fileChangesOf(snapshot);
  const isComposite = steps.length > 1;
  const languages = isComposite ? { language: chain.metadata.language } : {};
  return withPlanId({
    format: PLAN_FORMAT,
    plan_type: isComposite ? "CompositePlan" : chain.type,
    description: describePlan(joinActions(actions), changes),
    edits,
    file_checksums: checksumsOf(snapshot.base, touched),
    result_checksums: checksumsOf(snapshot, touched),
    guards: distinctGuards(chain.guards).map((request) => takeGuard(snapshot.base, request)),
    steps,
    summary: summarize(changes, edits),
    warnings: boundWarnings([...configWarning(touched), ...chain.warnings]),
    verification: verificationOf(chain, report),
    metadata: JSON.parse(
      JSON.stringify({ ...(isComposite ? { kind: "composite", ...languages } : chain.metadata), actions }),
    ),
  });
}

function joinActions(actions: readonly string[]): string {
  const shown = actions
    .slice(0, ACTIONS_DESCRIBED)
    .map((action, index) => (index === 0 ? action : action.charAt(0).toLowerCase() + action.slice(1)));
  const rest = actions.length - shown.length;
  const joined = [...shown, ...(rest > 0 ? [count(rest, "more step")] : [])].join(", then ");
  return actions.length > 1 ? `${joined},` : joined;
}

function distinctGuards(guards: readonly GuardRequest[]): GuardRequest[] {
  const keyOf = (guard: GuardRequest): string =>
    JSON.stringify(guard.kind === "mentions" ? [guard.kind, guard.word, guard.extensions] : [guard.kind, guard.path]);
  return [...new Map(guards.map((guard) => [keyOf(guard), guard])).values()];
}

function configWarning(touched: readonly string[]): PlanWarning[] {
  if (!touched.includes(CONFIG_FILE)) return [];
  const message = "The plan changes Mortise's own config, which can name commands to run. Review that change.";
  return [{ code: "config_edited", message, path: CONFIG_FILE }];
}

function boundWarnings(warnings: readonly PlanWarning[]): PlanWarning[] {
  const distinct = [
    ...new Map(warnings.map((warning) => [`${warning.path}:${warning.line}:${warning.message}`, warning])).values(),
  ];
  const left = distinct.length - MAX_WARNINGS;
  if (left <= 0) return distinct;
  return [
    ...distinct.slice(0, MAX_WARNINGS),
    { code: "more_warnings", message: `${count(left, "more warning")} did not fit in the plan.` },
  ];
}

function verificationOf(chain: Chain, report: ErrorReport | undefined): Verification {
  const found = (report?.problems ?? []).map(({ check, code, message, path, start }): NewError => {
    return { check, code, message, path, ...chain.snapshot.tryDocument(path)?.position(start) };
  });
  const errors = [...chain.forced, ...found];
  const unchecked = report ? [...new Set([...chain.unchecked, ...report.unchecked])] : [];
  const statusOf = (hasFailed: boolean, gaps: readonly string[]): CheckStatus => {
    if (hasFailed) return "failed";
    if (!report) return "skipped";
    return gaps.length > 0 ? "partial" : "passed";
  };
  const failed = (name: NewError["check"]): boolean => errors.some(({ check }) => check === name);
  return {
    status: statusOf(errors.length > 0, unchecked),
    checks: {
      syntax: statusOf(failed("syntax"), report?.unparsed ?? []),
      types: statusOf(failed("types"), report?.unchecked ?? []),
      bindings: statusOf(failed("bindings"), chain.unchecked),
    },
    new_errors: errors.slice(0, MAX_ERRORS),
    ...(errors.length > MAX_ERRORS && { total_new_errors: errors.length }),
    files_checked: report?.filesChecked ?? 0,
    ...(unchecked.length > 0 && { unchecked }),
  };
}
