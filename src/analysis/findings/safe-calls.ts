import type { Finding, RefactorCall } from "./finding.js";

/** The calls of the safe suggestions, each once, in an order in which they can be planned as one. */
export function safeCallsOf(findings: readonly Finding[]): RefactorCall[] {
  const safe = findings.flatMap(({ location, suggestions }) =>
    suggestions.flatMap(({ safety, refactor_call: call }) =>
      safety === "safe" && call ? [{ call, path: location.file_path }] : [],
    ),
  );
  const isCleanUp = ({ call }: (typeof safe)[number]): boolean => call.arguments.kind === "dead_code";
  const cleaned = new Set(safe.filter(isCleanUp).map(({ path }) => path));
  // Cleaning a file covers the rest of its calls, which would then find nothing to delete.
  const calls = safe.filter((each) => isCleanUp(each) || !cleaned.has(each.path)).map(({ call }) => call);
  return [...new Map(calls.map((call) => [JSON.stringify(call), call])).values()];
}
