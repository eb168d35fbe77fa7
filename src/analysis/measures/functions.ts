import {
  type Branch,
  type BranchKind,
  type Call,
  type CodeFacts,
  type FunctionFacts,
  holds,
  type TypeFacts,
} from "../../model/code-facts.js";
import { groupBy } from "../../workspace/group-by.js";
import type { Span, TextFile } from "../../workspace/text-file.js";
import { type LineCounts, LineTable } from "./lines.js";
import { innermostAround } from "./nesting.js";

export const ANONYMOUS = "<anonymous>";

const DECISIONS: readonly BranchKind[] = ["if", "else-if", "ternary", "loop", "case", "catch", "and", "or"];
/** These cost one more for each level that they are nested in. */
const STRUCTURES: readonly BranchKind[] = ["if", "ternary", "loop", "switch", "catch"];
const FLAT_BREAKS: readonly BranchKind[] = ["else-if", "else", "jump"];

export interface ScoredBranch extends Branch {
  /** How many nested parts of the same function are around it. */
  depth: number;
  cognitive: number;
}

/** A closure is scored apart from the function around it, so no branch counts twice. */
export interface MeasuredFunction extends FunctionFacts, LineCounts {
  path: string;
  /** With the types and named functions around it, such as `Cart.total`. */
  qualifiedName: string;
  /** The type that it is a member of. */
  typeName: string | undefined;
  isNested: boolean;
  branches: ScoredBranch[];
  cyclomatic: number;
  cognitive: number;
  nestingDepth: number;
}

export interface MeasuredFile extends LineCounts {
  path: string;
  facts: CodeFacts;
  lines: LineTable;
  /** In source order. */
  functions: MeasuredFunction[];
}

export function measureFile(path: string, document: TextFile, facts: CodeFacts): MeasuredFile {
  const lines = new LineTable(document, facts.comments);
  const functionAt = innermostAround(facts.functions);
  const holderAt = innermostAround<FunctionFacts | TypeFacts>([...facts.types, ...facts.functions]);
  const branches = groupBy(facts.branches, ({ offset }) => functionAt(offset));
  const calls = groupBy(facts.calls, ({ offset }) => functionAt(offset));

  const functions = facts.functions.map((own): MeasuredFunction => {
    const names = [own.owner, own.name ?? ANONYMOUS];
    const holder = holderAt(own.start, own);
    for (let at = holder; at; at = holderAt(at.start, at)) names.unshift("owner" in at ? at.owner : undefined, at.name);
    const scored = scoreBranches(branches.get(own) ?? []);
    const isRecursive = calls.get(own)?.some((call) => callsItself(own, call)) ?? false;
    return {
      ...own,
      ...lines.count(own),
      path,
      qualifiedName: names.filter(Boolean).join("."),
      typeName: own.owner ?? (holder && !("body" in holder) && own.kind !== "Function" ? holder.name : undefined),
      isNested: functionAt(own.start, own) !== undefined,
      branches: scored,
      cyclomatic: 1 + scored.filter(({ kind }) => DECISIONS.includes(kind)).length,
      cognitive: sum(scored, ({ cognitive }) => cognitive) + Number(isRecursive),
      nestingDepth: scored.reduce((most, { depth, nested }) => Math.max(most, nested?.length ? depth + 1 : 0), 0),
    };
  });
  return { path, facts, lines, functions, ...lines.count({ start: 0, end: document.text.length }) };
}

export function sum<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

export function average(functions: readonly MeasuredFunction[], measure: "cyclomatic" | "cognitive" | "sloc"): number {
  const total = sum(functions, (each) => each[measure]);
  return ratio(total, functions.length);
}

/** To two decimals. Nothing divided by nothing is 0. */
export function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((part / whole) * 100) / 100;
}

function scoreBranches(branches: readonly Branch[]): ScoredBranch[] {
  const lastOperators = new Map<string, BranchKind>();
  let open: Span[] = [];
  return [...branches]
    .sort((a, b) => a.offset - b.offset)
    .map((branch) => {
      const { kind, offset, nested = [], condition } = branch;
      open = open.filter(({ end }) => offset < end);
      const depth = open.filter((part) => holds(part, offset)).length;
      open.push(...nested);
      let cognitive = STRUCTURES.includes(kind) ? 1 + depth : Number(FLAT_BREAKS.includes(kind));
      // A run of one operator is read at a glance, and costs one.
      if (condition !== undefined && lastOperators.get(condition) !== kind) {
        lastOperators.set(condition, kind);
        cognitive = 1;
      }
      return { kind, offset, nested, condition, depth, cognitive };
    });
}

function callsItself({ name, kind, selves, parameters }: FunctionFacts, call: Call): boolean {
  if (call.name !== name || !selves.includes(call.receiver)) return false;
  // Where a method can be called by its bare name, it can be overloaded too.
  return kind === "Function" || !selves.includes("") || call.argumentCount === parameters.length;
}
