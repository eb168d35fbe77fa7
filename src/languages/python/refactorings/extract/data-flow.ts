import type { Citation } from "../../../../plan/draft.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { CONSUMERS } from "../../semantics/effects/built-ins.js";
import { boundnessAt, Flow, type Point, reachFrom, readsOfValueAt } from "../../semantics/flow/flow.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import { frameOf, type Occurrence, type Scope, type Variable } from "../../syntax/names.js";
import { calledNameOf, exportEntriesOf, ownDescendants } from "../../syntax/nodes.js";
import type { Selection } from "./selection.js";

/** How values get into and out of selected code. */
export interface DataFlow {
  inputs: Variable[];
  outputs: Variable[];
  /** The module's variables that it assigns to. */
  globals: Variable[];
  /** The local variables that cannot be passed and returned, but must be shared, and why. */
  shared: Map<Variable, Citation>;
}

/** Selected code within the flow of its function. */
export class Region {
  readonly file: SourceFile;
  readonly selection: Selection;
  readonly frame: Scope;
  readonly flow: Flow;
  readonly entries: Point[];
  /** Where it ends by running out, and not by a jump. Empty if it never does. */
  readonly exits: Point[];
  /** The `return`, `break` and `continue` statements that leave it. */
  readonly jumps: TreeNode[];
  readonly #inside: Set<Point>;

  constructor(file: SourceFile, selection: Selection) {
    const { first, last, nodes } = selection;
    this.file = file;
    this.selection = selection;
    this.frame = frameOf(file.names.scopeAt(first));
    this.flow = new Flow(file.names, this.frame);
    this.entries = this.flow.before(first);
    this.#inside = new Set(this.flow.points.filter(({ node }) => node.lineage().some((each) => nodes.includes(each))));
    const reached = reachFrom(this.entries, { until: (point) => !this.#inside.has(point) });
    this.exits = this.flow.after(last).filter((point) => reached.has(point));
    this.jumps = nodes
      .flatMap((node) => ownDescendants(node, "return_statement", "break_statement", "continue_statement"))
      .filter(
        (jump) =>
          jump.is("return_statement") || !contains(selection, loopOf(jump) ?? file.root) || loopOf(jump) === undefined,
      );
  }

  /** Whether anything in it could run other code. */
  get calls(): boolean {
    return this.selection.nodes.some(
      (node) => node.descendants("call", "await", "yield", "for_statement", "with_statement").length > 0,
    );
  }

  analyse(): DataFlow {
    const result: DataFlow = { inputs: [], outputs: [], globals: [], shared: new Map() };
    const { names } = this.file;
    const isOwn = ({ scope }: Variable): boolean =>
      scope.node.lineage().some((each) => this.selection.nodes.includes(each));
    const occurrences = names.within(this.selection).filter(({ variable }) => !isOwn(variable));
    for (const variable of new Set(occurrences.map((each) => each.variable))) {
      const isWritten = variable.writes.some((write) => contains(this.selection, write));
      const obstacle =
        variable.scope === names.module && !isWritten ? undefined : this.#pass(variable, isWritten, result);
      if (!obstacle) continue;
      if (variable.scope === names.module) result.globals.push(variable);
      else result.shared.set(variable, obstacle);
    }
    const firstWriteOf = ({ writes }: Variable): number =>
      writes.find((write) => contains(this.selection, write))?.start ?? 0;
    result.outputs.sort((a, b) => firstWriteOf(a) - firstWriteOf(b));
    return result;
  }

  /** Makes a variable an input, an output or both, or says why that would not do. */
  #pass(variable: Variable, isWritten: boolean, result: DataFlow): Citation | undefined {
    const { file, flow, selection } = this;
    const { name } = variable;
    const obstacle = this.#sharingOf(variable, isWritten);
    if (obstacle) return obstacle;
    if (frameOf(variable.scope) !== this.frame) {
      result.inputs.push(variable);
      return undefined;
    }

    const isOutside = (point: Point): boolean => !this.#inside.has(point);
    const isCaptured = (each: Occurrence): boolean => this.#runsLater(each) && !contains(selection, each);
    const isExported =
      variable.scope === file.names.module &&
      outsideUsesOf(file, name).length + exportEntriesOf(file.root, name).length > 0;
    const leavings = [
      ...this.exits,
      ...this.jumps.flatMap((jump) => flow.before(jump).filter(() => !jump.is("return_statement"))),
    ];
    const isOutput =
      isWritten &&
      (readsOfValueAt(leavings, variable).length > 0 ||
        (this.exits.length > 0 && (isExported || variable.occurrences.some(isCaptured))));
    const untouched = reachFrom(this.entries, { until: (point) => point.binds === variable || isOutside(point) });
    const mayPassThrough = isOutput && leavings.some((point) => untouched.has(point) && point.binds !== variable);
    const isCapturedInside = variable.occurrences.some(
      (each) => contains(selection, each) && frameOf(each.scope) !== this.frame,
    );
    const isRead = [...untouched].some((point) => point.reads === variable && !isOutside(point));
    const boundness = variable.scope.kind === "comprehension" ? "always" : boundnessAt(flow, this.entries, variable);
    const isInput = (isRead || mayPassThrough || isCapturedInside) && boundness !== "never";

    const at = variable.occurrences.find((each) => contains(selection, each)) ?? selection;
    if (isInput && boundness === "maybe" && !this.#isSurelyRead(this.entries, variable, isOutside))
      return file.cite(at, `${name} may have no value yet`);
    if (
      mayPassThrough &&
      boundness === "never" &&
      !this.#isSurelyRead(this.exits, variable, (point) => point === flow.end)
    )
      return file.cite(at, `${name} may be left without a value`);
    if (isRead && boundness === "never" && !isWritten) return file.cite(at, `${name} has no value yet`);
    if (isInput) result.inputs.push(variable);
    if (isOutput) result.outputs.push(variable);
    return undefined;
  }

  /** What would tell a copy of the variable from the variable itself. */
  #sharingOf(variable: Variable, isWritten: boolean): Citation | undefined {
    const { file, selection } = this;
    const { name, occurrences, writes } = variable;
    const isInside = (each: Occurrence): boolean => contains(selection, each);
    const cite = (found: { start: number; end: number } | undefined, reason: string): Citation | undefined =>
      found && file.cite(found, `${name} ${reason}`);
    const earlier = reachFrom(this.entries, { backwards: true });
    const later = reachFrom([...this.entries]);
    const existsAlready = (each: Occurrence): boolean =>
      [...earlier].some(
        ({ node, when }) =>
          when === "after" && node.is("function_definition", "lambda", "generator_expression") && contains(node, each),
      );
    const closures = occurrences.filter((each) => this.#runsLater(each));
    const rebinding = [...later].find(
      (point) => point.binds === variable && (!this.#inside.has(point) || earlier.has(point)),
    );
    const isForeign = frameOf(variable.scope) !== this.frame;
    const handlers = [...this.#inside].flatMap(({ onError }) => (onError && !this.#inside.has(onError) ? onError : []));
    const inFinally = this.jumps.flatMap((jump) => (jump.is("return_statement") ? this.flow.before(jump) : []));
    const seenAfterError = isWritten
      ? readsOfValueAt([...new Set(handlers), ...inFinally], variable).find(
          (point) => !this.#inside.has(point) || handlers.length > 0,
        )
      : undefined;
    return (
      cite(isForeign ? writes.find(isInside) : undefined, "belongs to an outer function or the module") ??
      cite(
        writes.find((each) => isInside(each) && each.access === "delete" && !occurrences.every(isInside)),
        "is deleted here",
      ) ??
      cite(
        closures.find((each) => each.access !== "read" && (isInside(each) ? !occurrences.every(isInside) : this.calls)),
        "is changed by another function",
      ) ??
      cite(
        isForeign && this.calls ? writes.find((each) => each.scope !== variable.scope) : undefined,
        "is changed by another function",
      ) ??
      cite(
        isWritten && this.calls ? closures.find((each) => !isInside(each) && existsAlready(each)) : undefined,
        "is read by a function that the code may call",
      ) ??
      cite(
        rebinding || (isForeign && writes.length > 1) ? closures.find(isInside) : undefined,
        "is read later by this closure, after it has changed",
      ) ??
      cite(seenAfterError?.node, "is read after an exception or an early return")
    );
  }

  /** It is in a function, or a generator, that may run after the statement which makes it. */
  #runsLater({ scope, variable }: Occurrence): boolean {
    for (
      let each: Scope | undefined = scope;
      each && each !== variable.scope && each !== this.frame;
      each = each.parent
    ) {
      const holder = each.node.parent?.is("keyword_argument") ? each.node.parent : each.node;
      const call = holder.parent?.is("argument_list") ? holder.parent.parent : holder.parent;
      const isUsedUp =
        call?.is("call") && (CONSUMERS.has(calledNameOf(call)) || /^(sort|next)$/.test(calledNameOf(call)));
      if (each.node.is("function_definition", "lambda", "generator_expression") && !isUsedUp) return true;
    }
    return false;
  }

  /** Then a missing value raises the same error, only a little earlier. */
  #isSurelyRead(starts: readonly Point[], variable: Variable, isTooLate: (point: Point) => boolean): boolean {
    const isFatal = (point: Point): boolean =>
      isTooLate(point) || point.binds === variable || point.node.is("raise_statement") || point.onError !== undefined;
    const reached = reachFrom(starts, { until: (point) => point.reads === variable || isFatal(point) });
    return ![...reached].some((point) => point.reads !== variable && isFatal(point));
  }
}

/** The loop that a `break` or `continue` belongs to, which is not one whose `else` it is in. */
export function loopOf(jump: TreeNode): TreeNode | undefined {
  return jump.lineage().find((each) => each.fills("for_statement", "body") || each.fills("while_statement", "body"))
    ?.parent;
}
