import { splitLines } from "../review/hunks.js";
import { isRecord } from "../workspace/jsonc.js";

/** Fields up to this size are never cut, so ids, totals and messages always arrive. */
const SMALL_FIELD = 200;
/** An object with more keys than this is a table, such as checksums by path, and is cut like a list. */
const MAX_FIELDS = 40;

/** A list, or a text counted in lines, that lost its end. */
export interface Cut {
  field: string[];
  shown: number;
  total: number;
}

export function sizeOf(value: unknown): number {
  return JSON.stringify(value)?.length ?? 0;
}

/**
 * Cuts JSON data to about `budget` characters. Lists lose whole records and texts whole lines, from the end; only
 * a first record that is too large by itself is cut inside. Each cut is added to `cuts`.
 */
export function shrink(value: unknown, budget: number, cuts: Cut[], field: string[] = []): unknown {
  if (sizeOf(value) <= Math.max(budget, SMALL_FIELD)) return value;
  if (isRecord(value) && Object.keys(value).length <= MAX_FIELDS) return shrinkFields(value, budget, cuts, field);

  const records: unknown[] = recordsOf(value);
  let room = budget;
  const fitting = records.findIndex((record) => {
    room -= typeof value === "string" ? sizeOf(record) - 2 : sizeOf(record) + 1;
    return room < 2;
  });
  const kept = records.slice(0, Math.max(1, fitting));
  cuts.push({ field, shown: kept.length, total: records.length });
  if (typeof value === "string") return fitting > 0 ? kept.join("") : clip(String(kept[0]), budget);
  if (fitting === 0 && Array.isArray(value)) return [shrink(kept[0], budget - 2, cuts, [...field, "0"])];
  if (Array.isArray(value)) return kept;
  return fitting > 0 ? Object.fromEntries(kept as [string, unknown][]) : {};
}

function recordsOf(value: unknown): unknown[] {
  if (typeof value === "string") return splitLines(value);
  return Array.isArray(value) ? value : Object.entries(value as object);
}

/** Smallest first, each field gets an equal share of what is left. */
function shrinkFields(record: Record<string, unknown>, budget: number, cuts: Cut[], field: string[]): object {
  const shrunk = { ...record };
  const fields = Object.keys(record).map((key) => ({ key, size: sizeOf(record[key]) }));
  let room = budget - fields.reduce((sum, { key }) => sum + key.length + 4, 1);
  for (const [index, { key }] of fields.sort((a, b) => a.size - b.size).entries()) {
    shrunk[key] = shrink(record[key], Math.floor(room / (fields.length - index)), cuts, [...field, key]);
    room -= sizeOf(shrunk[key]);
  }
  return shrunk;
}

function clip(line: string, budget: number): string {
  const room = Math.max(budget, SMALL_FIELD) - 5;
  let kept = line.slice(0, room);
  while (sizeOf(kept) > room) kept = kept.slice(0, Math.floor(kept.length * 0.8));
  return `${kept.replace(/[\ud800-\udbff]$/, "")}…${line.endsWith("\n") ? "\n" : ""}`;
}
