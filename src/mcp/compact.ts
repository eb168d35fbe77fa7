import type { SymbolEntry } from "../analysis/search/symbol-search.js";
import { printable, printableLines } from "../review/printable.js";
import type { DiagnosticsResult } from "../tools/navigation/get-diagnostics.js";
import type { QueryFooter } from "../tools/navigation/query-result.js";
import type { CallsResult } from "../tools/navigation/symbol-calls.js";
import type { NavigateResult } from "../tools/navigation/symbol-navigate.js";
import type { SymbolSearchResult } from "../tools/navigation/symbol-search.js";
import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { allowanceFor, type Hit, hitLines, hitLinesWithin, largestThat } from "./hit-lines.js";

/** Named whatever they cost. */
const FIRST_GAPS = 3;

/** A query's page. Each record is one that `offset` counts, and may have several hits. */
interface Page {
  noun: string;
  records: Hit[][];
  /** Its lines have labels, for which their text may have to give way. */
  isLabelled?: boolean;
}

type QueryResult = QueryFooter & { total?: number; contents?: string };

/** A query's result as plain lines under `limit` characters. Undefined for any other tool. */
export function compactText(
  snapshot: Snapshot,
  tool: string,
  given: object,
  offset: number,
  limit: number,
): string | undefined {
  const page = pageOf(tool, given);
  if (!page) return undefined;
  const result = given as QueryResult;
  const notes = notesOf(result, FIRST_GAPS);
  if (result.contents !== undefined) return clipped([printableLines(result.contents), ...notes].join("\n"), limit);

  const { noun, records, isLabelled } = page;
  const { total = records.length } = result;
  if (records.length === 0)
    return [total === 0 ? `No ${noun}.` : `No ${noun} from offset ${offset}: there are ${total}.`, ...notes].join("\n");
  const partsOf = (shown: number): [rows: string, ...notes: string[]] => {
    const hits = records.slice(0, shown).flat();
    const allowance = allowanceFor(hits, (hit) => lineLength(snapshot, hit));
    const rows = isLabelled ? hitLinesWithin(hits, allowance) : hitLines(hits);
    const next = offset + shown;
    const more = next < total ? [`${next} of ${total} ${noun}. For more, repeat with offset ${next}.`] : [];
    const fits = (gaps: number): boolean =>
      Buffer.byteLength([rows, ...more, ...notesOf(result, gaps)].join("\n")) <= allowance;
    return [rows, ...more, ...notesOf(result, Math.max(FIRST_GAPS, largestThat(result.gaps?.length ?? 0, fits)))];
  };
  const shown = largestThat(records.length, (count) => partsOf(count).join("\n").length < limit);
  if (shown > 0) return partsOf(shown).join("\n");
  const [rows, ...rest] = partsOf(1);
  const end = clipped(rest.join("\n"), limit / 2);
  return `${clipped(rows, limit - end.length - 1)}\n${end}`.trimEnd();
}

function pageOf(tool: string, result: object): Page | undefined {
  switch (tool) {
    case "symbol_navigate":
      return placesOf(result as NavigateResult);
    case "symbol_calls":
      return callsOf(result as CallsResult);
    case "search_symbol_search":
      return symbolsOf(result as SymbolSearchResult);
    case "get_diagnostics":
      return diagnosticsOf(result as DiagnosticsResult);
    default:
      return undefined;
  }
}

function placesOf({ action, references, implementations, definitions }: NavigateResult): Page {
  const places = references ?? implementations ?? definitions ?? [];
  return {
    noun: definitions ? "definitions" : action,
    records: places.map(({ file, line, preview }) => [{ file, line, text: preview }]),
  };
}

/** Each call site, labelled with its caller, or with its callee and where the workspace declares that. */
function callsOf({ direction, calls }: CallsResult): Page {
  const records = calls.map(({ caller, callee, callSites }) => {
    const other = caller ?? callee;
    // A call at the top level has the file as its caller.
    const name = caller && !caller.nodeId ? "" : [other?.container, other?.name].filter(Boolean).join(".");
    return callSites.map(({ file, line, preview }) => {
      const home = callee?.nodeId && callee.file !== file ? ` (${callee.file})` : "";
      return { file, line, label: name + home, text: preview };
    });
  });
  return { noun: direction === "incoming" ? "callers" : "callees", records, isLabelled: true };
}

/** Kind, file and name are the parts of a nodeId. In an outline, a member is indented in place of its container's name. */
function symbolsOf({ symbols }: SymbolSearchResult): Page {
  const hitsOf = ({ nodeId, location, detail = "", children = [] }: SymbolEntry, depth: number, outer = ""): Hit[] => {
    const { file, line } = location;
    const kind = nodeId.slice(0, nodeId.indexOf(":"));
    const name = nodeId.slice(kind.length + file.length + 2);
    const own = outer && name.startsWith(`${outer}.`) ? name.slice(outer.length + 1) : name;
    return [
      { file, line, label: `${" ".repeat(depth)}${kind} ${own}`, text: detail },
      ...children.flatMap((child) => hitsOf(child, depth + 1, name)),
    ];
  };
  return { noun: "symbols", records: symbols.map((symbol) => hitsOf(symbol, 0)), isLabelled: true };
}

/** A message is never shortened, but it is told once for all the lines of a file that have it. */
function diagnosticsOf({ diagnostics }: DiagnosticsResult): Page {
  const records = diagnostics.map(({ file, range, severity, code, message }) => {
    const label = [severity.toLowerCase(), code].filter((part) => part !== undefined).join(" ");
    return [{ file, line: range.start.line, label, text: message.replace(/\s*\n\s*/g, " "), isShared: true }];
  });
  return { noun: "diagnostics", records };
}

/** The first `shown` gaps take the place of the last warning, which tells of them at more length. */
function notesOf({ warnings = [], gaps = [], total_gaps = gaps.length }: QueryFooter, shown: number): string[] {
  if (gaps.length === 0) return warnings.map(printable);
  const first = gaps.slice(0, shown);
  const kinds = [...new Set(first.map(({ code }) => code))].map((kind) => {
    const places = first.filter(({ code }) => code === kind).map(({ path, line }) => `${path}:${line}`);
    return `${[...new Set(places)].join(", ")} (${kind})`;
  });
  const more = total_gaps > first.length ? `; and ${total_gaps - first.length} more` : "";
  return [...warnings.slice(0, -1), `May also use it: ${kinds.join("; ")}${more}`].map(printable);
}

/** A library's file lies outside the snapshot. */
function lineLength(snapshot: Snapshot, { file, line, text }: Hit): number {
  try {
    const span = snapshot.tryDocument(file)?.lineSpan(line);
    return span ? span.end - span.start : text.length;
  } catch (error) {
    if (error instanceof MortiseError) return text.length;
    throw error;
  }
}

function clipped(text: string, limit: number): string {
  if (text.length < limit) return text;
  const note = '\n(Cut to fit. "mortise tool" prints all of it.)';
  const kept = text.slice(0, Math.floor(limit) - note.length - 1);
  return kept.slice(0, kept.includes("\n") ? kept.lastIndexOf("\n") : -1) + note;
}
