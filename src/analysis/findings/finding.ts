import type { SymbolKind } from "../../model/declaration.js";
import type { Range, Span } from "../../workspace/text-file.js";
import type { MeasuredFunction } from "../measures/functions.js";
import type { FindingSeverity } from "./catalog.js";

export type Metrics = Record<string, number | string | boolean | readonly string[]>;

export interface RefactorCall {
  command: string;
  arguments: Record<string, unknown>;
}

export interface Suggestion {
  action: string;
  description: string;
  estimated_impact: string;
  /** `safe` needs no judgement. With `requires_review` a person has a name to choose or an outside user to think of. */
  safety: "safe" | "requires_review";
  /** From 0 to 1: how far the evidence goes. */
  confidence: number;
  reversible: boolean;
  refactor_call?: RefactorCall;
}

export interface Finding {
  /** It does not depend on lines, so it outlasts edits elsewhere in the file. */
  id: string;
  kind: string;
  severity: FindingSeverity;
  /** It describes the code and names no fault, so it fails no gate. */
  informational?: true;
  location: { file_path: string; range: Range; symbol?: string; symbol_kind?: SymbolKind };
  metrics: Metrics;
  message: string;
  suggestions: Suggestion[];
}

/** A finding as a check makes it. */
export interface Observation {
  kind: string;
  severity: FindingSeverity | "info";
  path: string;
  /** Without one it is about the whole file. */
  span?: Span | undefined;
  symbol?: string | undefined;
  symbolKind?: SymbolKind | undefined;
  /** What tells it from others of its kind at the same symbol. */
  key?: string;
  /** By how much it is over its threshold, as a factor. The worse come first. */
  excess?: number;
  metrics: Metrics;
  message: string;
  /** Called only for the findings that are returned, since it may try a refactoring out. */
  suggest?: () => Promise<Suggestion[]>;
}

export const CONFIDENCE = {
  /** It was planned and verified, or follows from the scope rules of one file. */
  proven: 1,
  /** It holds if the entry points are complete. */
  likely: 0.9,
  /** A rule of thumb. */
  heuristic: 0.5,
} as const;

/** A suggestion that no tool carries out. */
export function advice(action: string, description: string, impact: string): () => Promise<Suggestion[]> {
  return async () => [
    {
      action,
      description,
      estimated_impact: impact,
      safety: "requires_review",
      confidence: CONFIDENCE.heuristic,
      reversible: true,
    },
  ];
}

export function placeOfFunction(
  measured: MeasuredFunction,
): Pick<Observation, "path" | "span" | "symbol" | "symbolKind"> {
  const { path, start, end, qualifiedName, kind } = measured;
  return { path, span: { start, end }, symbol: qualifiedName, symbolKind: kind };
}

/** Twice the threshold is high. */
export function severityOf(excess: number): FindingSeverity {
  return excess > 2 ? "high" : "medium";
}

export function excessOf(value: number, threshold: number): number {
  return value / Math.max(threshold, 0.5);
}

export function percent(part: number, whole: number): number {
  return whole === 0 ? 100 : Math.round((part / whole) * 1000) / 10;
}
