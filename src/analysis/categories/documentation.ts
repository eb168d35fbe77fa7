import { type DeclarationFacts, holds } from "../../model/code-facts.js";
import { nounFor, type SymbolKind } from "../../model/declaration.js";
import { isTestPath } from "../../model/test-conventions.js";
import { count } from "../../workspace/wording.js";
import { advice, type Observation, percent } from "../findings/finding.js";
import type { Checks, Study } from "../findings/study.js";
import { type DocText, readDoc } from "../measures/doc-text.js";
import type { MeasuredFunction } from "../measures/functions.js";

const DOCUMENTED: readonly SymbolKind[] = ["Class", "Struct", "Interface", "Enum", "Function", "Method"];
const FILLER = ["a", "an", "the", "of", "to", "is", "this", "function", "method", "class"];
const MARKER = /\b(TODO|FIXME|HACK|XXX|BUG)\b(?:\(([^)\r\n]*)\))?[:\s-]*?(?=\S|$)([^\r\n]*)/gm;
const NEEDS_EXAMPLE = { cognitive: 5, parameters: 3 };

interface Entry extends DeclarationFacts {
  text: DocText | undefined;
  /** Where it is a function with a body. */
  measured: MeasuredFunction | undefined;
}

export const documentationChecks: Checks<"documentation"> = {
  async coverage(study) {
    const wanted = (await entriesOf(study)).filter(({ isPublic, inheritsDoc }) => isPublic && !inheritsDoc);
    const missing = wanted.filter(({ text }) => !text?.text);
    const documented = wanted.length - missing.length;
    const coverage = percent(documented, wanted.length);
    Object.assign(study.totals, {
      public_symbols: wanted.length,
      documented_symbols: documented,
      coverage_percent: coverage,
    });
    return missing.map((entry) => ({
      ...about(
        entry,
        "undocumented",
        `The public ${nounFor(entry.symbol)} ${entry.symbol.qualifiedName} has no documentation.`,
      ),
      severity: entry.symbol.container === undefined ? "medium" : "low",
      metrics: { coverage_percent: coverage },
      suggest: advice(
        "add_documentation",
        "Say what it is for.",
        `Coverage ${coverage}% to ${percent(documented + 1, wanted.length)}%`,
      ),
    }));
  },

  async quality(study) {
    return (await entriesOf(study)).flatMap((entry) => {
      const { text, symbol, measured } = entry;
      if (!text || text.defers) return [];
      const observed = measured ? parameterFaults(entry, text, measured) : [];
      const known = new Set([...FILLER, ...wordsOf(symbol.qualifiedName)].map(stemOf));
      if (text.parameters.length === 0 && wordsOf(text.text).every((word) => known.has(stemOf(word))))
        observed.push(
          about(entry, "uninformative_doc", `The documentation of ${symbol.qualifiedName} says no more than its name.`),
        );
      return observed;
    });
  },

  async style(study) {
    return (await entriesOf(study)).flatMap((entry) => {
      const { text, symbol } = entry;
      if (!text?.summary || text.defers) return [];
      const faults = [
        /^\p{Ll}+\s/u.test(text.summary) && !text.summary.startsWith(symbol.name) && "starts in lower case",
        /[\p{L}\p{N}]$/u.test(text.summary) && !/https?:\S+$/.test(text.summary) && "has no closing punctuation",
      ].filter((fault) => fault !== false);
      if (faults.length === 0) return [];
      return [
        {
          ...about(entry, "doc_style", `The summary of ${symbol.qualifiedName} ${faults.join(" and ")}.`),
          metrics: { faults },
        },
      ];
    });
  },

  async examples(study) {
    const entries = (await entriesOf(study)).filter(
      ({ isPublic, inheritsDoc, measured }) => isPublic && !inheritsDoc && measured,
    );
    study.totals.functions_with_examples = entries.filter(({ text }) => text?.hasExample).length;
    return entries.flatMap((entry): Observation[] => {
      const { text, symbol, measured: { cognitive = 0, parameters = [] } = {} } = entry;
      const isHard = cognitive > NEEDS_EXAMPLE.cognitive || parameters.length >= NEEDS_EXAMPLE.parameters;
      if (!isHard || text?.hasExample || text?.defers) return [];
      const metrics = { cognitive_complexity: cognitive, parameter_count: parameters.length };
      return [
        {
          ...about(entry, "missing_example", `${symbol.qualifiedName} is public and not simple, and has no example.`),
          metrics,
        },
      ];
    });
  },

  async todos(study) {
    return (await study.measured()).flatMap(({ path, facts, functions }) =>
      facts.comments.flatMap((comment) =>
        [...study.textOf(path, comment).matchAll(MARKER)].map(
          ({ 0: whole, 1: marker = "", 2: owner, 3: rest = "", index }): Observation => {
            const start = comment.start + index;
            const note = rest.replace(/^[:\s-]+|\s*(\*\/|"""|''')?\s*$/g, "");
            const holder = functions.findLast((each) => holds(each, start));
            return {
              kind: "todo",
              severity: marker === "TODO" ? "low" : "medium",
              path,
              span: { start, end: start + whole.length },
              symbol: holder?.qualifiedName,
              symbolKind: holder?.kind,
              key: note,
              metrics: { marker, ...(owner && { owner }) },
              message: note ? `${marker}: ${note.slice(0, 200)}` : marker,
            };
          },
        ),
      ),
    );
  },
};

/** The types and functions in the scope, but for tests. */
async function entriesOf(study: Study): Promise<Entry[]> {
  const { path: root, span: within } = study.subject;
  const declarations = await study.declarations();
  const entries = (await study.measured())
    .filter(({ path }) => !isTestPath(path) || isTestPath(`${root}/`) || path === root)
    .flatMap(({ path, functions }) => {
      const byName = new Map(functions.map((each) => [each.nameSpan?.start, each]));
      return (declarations.get(path) ?? [])
        .filter(({ symbol }) => DOCUMENTED.includes(symbol.kind) && (!within || holds(within, symbol.span.start)))
        .map((facts) => ({
          ...facts,
          text: facts.doc && readDoc(study.textOf(path, facts.doc)),
          measured: byName.get(facts.symbol.nameSpan.start),
        }));
    });
  study.countSymbols(entries.length);
  return entries;
}

function about({ symbol }: Entry, kind: string, message: string): Observation {
  const { path, nameSpan, qualifiedName } = symbol;
  return {
    kind,
    severity: "low",
    path,
    span: nameSpan,
    symbol: qualifiedName,
    symbolKind: symbol.kind,
    metrics: {},
    message,
  };
}

function parameterFaults(
  entry: Entry,
  { parameters: documented }: DocText,
  { parameters, qualifiedName }: MeasuredFunction,
): Observation[] {
  // A pattern has no name to compare, and an overload has parameters of its own.
  if (documented.length === 0 || parameters.includes("") || entry.isOverloaded) return [];
  const stale = documented.filter((name) => !parameters.includes(name) && name !== "this");
  const missing = parameters.filter((name) => !documented.includes(name) && !name.startsWith("_"));
  const observed: Observation[] = [];
  if (stale.length > 0) {
    const message = `The documentation of ${qualifiedName} describes ${stale.join(", ")}, which it does not take.`;
    observed.push({ ...about(entry, "stale_doc", message), severity: "medium", metrics: { parameters: stale } });
  }
  if (missing.length > 0) {
    const message = `The documentation of ${qualifiedName} leaves out ${count(missing.length, "parameter")}: ${missing.join(", ")}.`;
    observed.push({ ...about(entry, "incomplete_doc", message), metrics: { parameters: missing } });
  }
  return observed;
}

function wordsOf(text: string): string[] {
  return (
    text
      .replace(/<[^>]*>/g, " ")
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

function stemOf(word: string): string {
  return word.replace(/e?s$|e$/, "");
}
