import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Tool } from "../tools/definition/define.js";
import { errorBody } from "../tools/session/error-body.js";
import { isRecord } from "../workspace/jsonc.js";
import { listSome } from "../workspace/wording.js";
import { type Cut, shrink, sizeOf } from "./shrink.js";

const DEFAULT_REPLY_LIMIT = 10_000;
export const MAX_REPLY_LIMIT = 25_000;
/** Room for the note that says what was cut. */
const NOTE_ROOM = 500;

type Fields = Record<string, unknown>;
export type Reply = CallToolResult;

/** Some clients show a model only the text and others only the structure, so each is complete alone. */
export function reply(result: object, text = JSON.stringify(result)): Reply {
  return { content: [{ type: "text", text }], structuredContent: result as Fields };
}

/** Adds what the caller must hear whatever the result is. */
export function withNotices(answer: Reply, notices: readonly string[]): Reply {
  if (notices.length === 0) return answer;
  const content = [...answer.content, { type: "text" as const, text: notices.join("\n") }];
  const result = answer.structuredContent;
  if (!isRecord(result)) return { ...answer, content };
  const earlier = Array.isArray(result.notices) ? result.notices : [];
  return { ...answer, content, structuredContent: { ...result, notices: [...earlier, ...notices] } };
}

/** A caller who gives `limit` has asked for a longer page. */
export function replyLimit(asksForMore: boolean): number {
  return asksForMore ? MAX_REPLY_LIMIT : DEFAULT_REPLY_LIMIT;
}

export function errorReply(thrown: unknown): Reply {
  const body = { error: errorBody(thrown) };
  const shown = fitted(body, DEFAULT_REPLY_LIMIT, (cut, cuts) => ({ ...cut, truncated: describeCuts(cuts) }));
  return { ...reply(shown), isError: true };
}

/** A tool's result, cut where it must be. */
export function resultReply(tool: Tool, args: Fields, result: object, asksForMore: boolean): Reply {
  const textOf = (shown: Fields): string | undefined => {
    const text = tool.mcp?.text?.(shown, args);
    return text !== undefined && typeof shown.truncated === "string" ? `${text}\n\n${shown.truncated}` : text;
  };
  const shown = fitted(result, replyLimit(asksForMore), (cut, cuts) => withNote(tool, args, cut, cuts), textOf);
  return reply(shown, textOf(shown));
}

/** Shrinks until both the structure and the text are under `limit`. */
export function fitted(
  whole: object,
  limit: number,
  annotate: (cut: Fields, cuts: Cut[]) => Fields,
  textOf?: (shown: Fields) => string | undefined,
): Fields {
  const fits = (shown: Fields): boolean => sizeOf(shown) < limit && (textOf?.(shown)?.length ?? 0) < limit;
  if (fits(whole as Fields)) return whole as Fields;
  for (let budget = limit - NOTE_ROOM; budget > NOTE_ROOM; budget = Math.floor(budget * 0.8)) {
    const cuts: Cut[] = [];
    const shown = annotate(shrink(whole, budget, cuts) as Fields, cuts);
    if (fits(shown)) return shown;
  }
  const scalars = Object.entries(whole).filter(([, value]) => sizeOf(value) < NOTE_ROOM / 4);
  return { ...Object.fromEntries(scalars), truncated: "The reply is too large. Ask for less." };
}

function withNote(tool: Tool, args: Fields, cut: Fields, cuts: Cut[]): Fields {
  const isPaged = (name: string): boolean =>
    tool.mcp?.paged?.includes(name) ?? (name !== "warnings" && name !== "gaps");
  const pages = cuts.filter(({ field, shown, total }) => field.length === 1 && isPaged(field.join()) && shown < total);
  if (typeof args.offset !== "number" || pages.length === 0) {
    return { ...cut, ...pagedSummary(cut), truncated: `${describeCuts(cuts)} ${adviceFor(tool)}` };
  }
  // Lists that are paged side by side must end together, or the next page would repeat the end of the longer ones.
  const shown = Math.min(...pages.map((page) => page.shown));
  const page = { ...cut };
  for (const name of tool.mcp?.paged ?? []) if (Array.isArray(page[name])) page[name] = page[name].slice(0, shown);
  const what = describeCuts(cuts.map((each) => (pages.includes(each) ? { ...each, shown } : each)));
  const next_offset = args.offset + shown;
  const truncated = `${what} For the rest, repeat the call with offset ${next_offset}.`;
  return { ...page, ...pagedSummary(page), has_more: true, next_offset, truncated };
}

function adviceFor(tool: Tool): string {
  const writesPlan = tool.effect === "write" && !["debug", "tenants"].includes(tool.toolset);
  if (writesPlan) return "The call itself is complete; plan_show pages all that its plan changes.";
  const narrowing = ["path", "filter", "depth", "limit", "max_hits"].filter((name) => name in tool.input.shape);
  const whole = `"mortise tool ${tool.name}" prints all of it.`;
  return narrowing.length > 0 ? `Ask for a part with ${narrowing.join(", ")}; ${whole}` : whole;
}

/** A report counts its findings in its summary. */
function pagedSummary({ summary, findings }: Fields): Fields {
  if (!isRecord(summary) || !Array.isArray(findings) || summary.returned_findings === findings.length) return {};
  return { summary: { ...summary, returned_findings: findings.length, has_more: true } };
}

function describeCuts(cuts: readonly Cut[]): string {
  const each = cuts.map(({ field, shown, total }) => {
    const name = field.slice(-3).join(".").slice(-40);
    return shown < total ? `${name} holds the first ${shown} of ${total}` : `${name} is shortened`;
  });
  return `Cut to fit: ${listSome(each, 3)}.`;
}
