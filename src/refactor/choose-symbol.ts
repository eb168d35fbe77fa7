import { kebabKind, nounFor } from "../model/declaration.js";
import type { FileSymbol } from "../model/file-symbols.js";
import { MortiseError } from "../workspace/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { count, listSome, nearestNames } from "../workspace/wording.js";

const CANDIDATES_SHOWN = 50;

export interface Choice {
  /** What the caller wrote, for messages. */
  label: string;
  kind?: string | undefined;
  /** True keeps apart declarations that are one symbol, such as a getter and its setter. */
  distinct?: boolean | undefined;
}

/** The one symbol among `candidates`, which is not empty, or `E_AMBIGUOUS_SYMBOL` with a way to select each. */
export function chooseSymbol(snapshot: Snapshot, candidates: readonly FileSymbol[], choice: Choice): FileSymbol {
  const wanted = kebabKind(choice.kind ?? "");
  const ofKind = candidates.filter((symbol) => kebabKind(symbol.kind) === wanted || symbol.noun === wanted);
  const remaining = ofKind.length > 0 ? ofKind : candidates;
  const [first] = remaining;
  if (first && remaining.every((other) => other === first || (!choice.distinct && areMerged(first, other))))
    return first;

  const described = remaining.slice(0, CANDIDATES_SHOWN).map((symbol) => ({
    nodeId: symbol.nodeId,
    kind: symbol.kind,
    path: symbol.path,
    line: snapshot.document(symbol.path).lineAt(symbol.nameSpan.start),
    detail: symbol.detail ?? nounFor(symbol),
  }));
  const options = listSome(
    described.map(({ nodeId, line }) => `${nodeId} (line ${line})`),
    8,
  );
  throw new MortiseError(
    "E_AMBIGUOUS_SYMBOL",
    `${choice.label} matches ${count(remaining.length, "declaration")}: ${options}. Select one by its nodeId, or by path and line.`,
    { candidates: described, total: remaining.length },
  );
}

export function symbolNotFound(name: string, where: string, known: readonly FileSymbol[]): MortiseError {
  const spelled = (symbol: FileSymbol): string => (name.includes(".") ? symbol.qualifiedName : symbol.name);
  const nearest = nearestNames(name, known.map(spelled));
  const remedy = nearest.length > 0 ? `The nearest names are ${nearest.join(", ")}.` : "Check the name and the path.";
  return new MortiseError("E_SYMBOL_NOT_FOUND", `No symbol ${name} is declared in ${where}. ${remedy}`, {
    symbol: name,
    nearest,
  });
}

function areMerged(a: FileSymbol, b: FileSymbol): boolean {
  return (
    a.mergeKey !== undefined && a.mergeKey === b.mergeKey && a.path === b.path && a.qualifiedName === b.qualifiedName
  );
}
