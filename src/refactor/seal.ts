import { fileKindOf } from "../languages/shared/text/file-kinds.js";
import { checksumsOf } from "../plan/checksums.js";
import { documentChangesOf, pathsOf } from "../plan/document-changes.js";
import { describePlan, fileChangesOf, summarize } from "../plan/file-changes.js";
import type { Gap } from "../plan/gap.js";
import { type GuardRequest, takeGuard } from "../plan/guards.js";
import { withPlanId } from "../plan/identity.js";
import {
  type CheckStatus,
  type NewError,
  PLAN_FORMAT,
  type Plan,
  type PlanGap,
  type PlanWarning,
  type Verification,
} from "../plan/schema.js";
import { CONFIG_FILE } from "../workspace/paths.js";
import { count } from "../workspace/wording.js";
import type { Chain } from "./chain.js";
import { placeGap } from "./doubts.js";
import type { ErrorReport } from "./verify.js";

const MAX_WARNINGS = 500;
const MAX_ERRORS = 200;
const MAX_GAPS = 500;
const ACTIONS_DESCRIBED = 3;

/** Freezes a chain into a Plan. `report` is undefined where the caller asked for no verification. */
export function seal(chain: Chain, report: ErrorReport | undefined): Plan {
  const { snapshot, edits, steps, actions } = chain;
  const touched = snapshot.changes().map(({ path }) => path);
  const changes = fileChangesOf(snapshot);
  const isComposite = steps.length > 1;
  const languages = isComposite ? { language: chain.metadata.language } : {};
  const declared_in = chain.declaredIn.length > 0 ? chain.declaredIn : undefined;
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
      JSON.stringify({ ...(isComposite ? { kind: "composite", ...languages } : chain.metadata), actions, declared_in }),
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

/** Riskiest first, since most views show only the first few: prose comes last. */
function rankOf({ code, gap }: PlanWarning): number {
  if (code !== "leftover_mention") return 0;
  return gap ? 1 : 2;
}

function boundWarnings(warnings: readonly PlanWarning[]): PlanWarning[] {
  const distinct = [
    ...new Map(warnings.map((warning) => [`${warning.path}:${warning.line}:${warning.message}`, warning])).values(),
  ].sort((a, b) => rankOf(a) - rankOf(b));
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
  const gaps = report ? gapsOf(chain, report) : [];
  const statusOf = (check: PlanGap["check"], hasCompared = false): CheckStatus => {
    if (errors.some((error) => error.check === check)) return "failed";
    // What no parser saw, no type checker saw.
    if (gaps.some((gap) => gap.check === check || (check === "types" && gap.check === "syntax"))) return "partial";
    return report && hasCompared ? "passed" : "skipped";
  };
  const earned = gaps.length > 0 ? "partial" : "passed";
  return {
    status: errors.length > 0 ? "failed" : report ? earned : "skipped",
    checks: {
      syntax: statusOf("syntax", report?.hasCheckedTypes || (report?.filesChecked ?? 0) > 0),
      types: statusOf("types", report?.hasCheckedTypes),
      bindings: statusOf("bindings", chain.comparedBindings),
    },
    new_errors: errors.slice(0, MAX_ERRORS),
    ...(errors.length > MAX_ERRORS && { total_new_errors: errors.length }),
    files_checked: report?.filesChecked ?? 0,
    ...(report && report.filesProven > 0 && { files_proven: report.filesProven }),
    ...(chain.authoredEdits.length > 0 && { authored_edits: chain.authoredEdits }),
    ...(chain.mentionEdits.length > 0 && { mention_edits: chain.mentionEdits }),
    gaps,
    ...(gaps.length > 0 && { unchecked: gaps.map(({ path, line, message }) => `${path}:${line} ${message}`) }),
  };
}

function gapsOf({ snapshot, gaps, edits, authoredEdits, mentionEdits }: Chain, report: ErrorReport): PlanGap[] {
  const authored = new Set(
    documentChangesOf(
      edits.filter((_, index) => authoredEdits.includes(index) && !mentionEdits.includes(index)),
    ).flatMap(pathsOf),
  );
  // A path that Mortise itself respells leaves a script as sound as it was.
  const isOnlyRespelled = ({ path }: Gap): boolean =>
    fileKindOf(path) === "script" && snapshot.originOf(path) === path && !authored.has(path);
  const all = [
    ...gaps,
    ...report.unparsed.filter((gap) => !isOnlyRespelled(gap)).map((gap) => placeGap(snapshot, gap, "syntax")),
    ...report.gaps.map((gap) => placeGap(snapshot, gap, "types")),
  ];
  const distinct = [
    ...new Map(all.map((gap) => [`${gap.path}:${gap.line}:${gap.character}:${gap.message}`, gap])).values(),
  ];
  const firstLeft = distinct[MAX_GAPS];
  if (!firstLeft) return distinct;
  // It has no text, so a chain that mends all the listed gaps stays partial.
  const message = `${count(distinct.length - MAX_GAPS, "more gap")} did not fit in the plan.`;
  const remedy = "Mend the listed gaps first, in a plan of their own.";
  const rest: Gap = { code: "analysis_bound", message, remedy, path: firstLeft.path };
  return [...distinct.slice(0, MAX_GAPS), placeGap(snapshot, rest, "bindings")];
}
