// A position means something else once lines are added above it. A step therefore also records what was there, so
// that planning it again on a later tree finds the same code, or refuses, and never takes a neighbour.
import type { Target } from "../model/target.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { FileSpan } from "../workspace/text-file.js";
import type { SelectionArguments } from "./resolve-selection.js";
import type { TargetArguments } from "./resolve-target.js";

/** Arguments that a step records besides those given. On the same tree they change nothing. */
export interface Anchor {
  nodeId?: string;
  symbol?: string;
  text?: string;
}

export function anchorTarget(given: TargetArguments, { name, site, symbol }: Target): Anchor {
  if (given.line === undefined || given.nodeId !== undefined) return {};
  // A node ID cannot tell the member in `return { name }` from its variable.
  if (symbol?.noun === "shorthand member") return {};
  if (symbol?.path === site.path && symbol.nameSpan.start === site.start) return { nodeId: symbol.nodeId };
  // A use has no name of its own, so it can only be cross-checked.
  return given.symbol === undefined ? { symbol: name } : {};
}

export function anchorSelection(snapshot: Snapshot, given: SelectionArguments, { path, start, end }: FileSpan): Anchor {
  return given.text || start === end ? {} : { text: snapshot.text(path).slice(start, end) };
}
