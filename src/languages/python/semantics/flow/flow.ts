import type { TreeNode } from "../../../shared/tree/tree.js";
import { COMPREHENSIONS, type Names, type Scope, type Variable } from "../../syntax/names.js";

/** A moment in a run: just before a node starts, or just after it has done its work. */
export interface Point {
  node: TreeNode;
  /** A `join` is only where paths meet. */
  when: "before" | "after" | "join";
  reads?: Variable | undefined;
  binds?: Variable | undefined;
  unbinds?: Variable | undefined;
  next: Point[];
  previous: Point[];
  /** Where the run goes on if an exception is raised here, inside a `try`. It is among `next`. */
  onError: Point | undefined;
}

type Jump = "break" | "continue" | "return";
type Targets = Partial<Record<Jump | "error", Point | undefined>>;

const SWALLOWS_ERRORS = /suppress|[rR]aises/;

/** The order in which one function, or a module's top level, may evaluate its nodes. */
export class Flow {
  readonly start: Point;
  /** Reached by returning, and not by an exception. */
  readonly end: Point;
  readonly points: Point[] = [];
  readonly #names: Names;
  #frontier: Point[] = [];
  #targets: Targets = {};

  constructor(names: Names, { node }: Scope) {
    this.#names = names;
    this.end = this.#point(node);
    this.start = this.#step(node);
    this.#targets.return = this.end;
    for (const parameter of node.is("module") ? [] : names.within(node.field("parameters") ?? { start: 0, end: 0 })) {
      if (parameter.access === "write") this.#step(parameter.node).binds = parameter.variable;
    }
    this.#visit(node.field("body") ?? node);
    this.#goTo(this.end);
  }

  /** Several in a `finally` block, which is laid out once for each way into it. */
  before(node: TreeNode): Point[] {
    return this.points.filter((point) => point.node === node && point.when === "before");
  }

  after(node: TreeNode): Point[] {
    return this.points.filter((point) => point.node === node && point.when === "after");
  }

  #point(node: TreeNode, when: Point["when"] = "join"): Point {
    const point: Point = { node, when, next: [], previous: [], onError: undefined };
    this.points.push(point);
    return point;
  }

  #step(node: TreeNode, when: Point["when"] = "join"): Point {
    const point = this.#point(node, when);
    this.#goTo(point);
    this.#frontier = [point];
    point.onError = this.#targets.error;
    if (point.onError) link(point, point.onError);
    return point;
  }

  #goTo(target: Point | undefined): void {
    if (target) for (const point of this.#frontier) link(point, target);
    this.#frontier = [];
  }

  #maybe(visit: () => void): void {
    const skipped = this.#frontier;
    visit();
    this.#frontier = [...this.#frontier, ...skipped];
  }

  #with(targets: Targets, visit: () => void): void {
    const outer = this.#targets;
    this.#targets = { ...outer, ...targets };
    visit();
    this.#targets = outer;
  }

  #visit(...nodes: readonly (TreeNode | undefined)[]): void {
    for (const node of nodes) {
      if (!node) continue;
      this.#step(node, "before");
      this.#visitParts(node);
      const point = this.#step(node, "after");
      const { access, variable } = (node.is("identifier") && this.#names.at(node)) || {};
      if (access === "write") point.binds = variable;
      else if (access !== "declare") point.reads = variable;
      if (access === "delete") point.unbinds = variable;
      if (node.is("augmented_assignment")) point.binds = this.#names.at(node.parts[0])?.variable;
    }
  }

  #visitParts(node: TreeNode): void {
    const { parts } = node;
    const [first, second, third] = parts;
    if (node.is(...COMPREHENSIONS)) this.#visitClauses(parts.slice(1), first);
    else if (node.is("assignment")) this.#visit(...(node.child("=") ? [node.field("right"), first] : []));
    else if (node.is("named_expression")) this.#visit(second, first);
    else if (node.is("function_definition", "lambda")) {
      this.#visit(...(node.field("parameters")?.parts ?? []).map((each) => each.field("value")), node.field("name"));
    } else if (node.is("class_definition")) this.#visit(...parts.slice(1), first);
    else if (node.is("boolean_operator", "comparison_operator", "assert_statement")) {
      const certain = node.is("comparison_operator") ? 2 : 1;
      this.#visit(...parts.slice(0, certain));
      for (const part of parts.slice(certain)) this.#maybe(() => this.#visit(part));
    } else if (node.is("conditional_expression"))
      this.#visitBranches([
        [second, first],
        [undefined, third],
      ]);
    else if (node.is("if_statement")) {
      const clauses = [node, ...parts.slice(2)];
      this.#visitBranches(clauses.map((clause) => [clause.field("condition"), clause.child("block")]));
    } else if (node.is("match_statement")) this.#visitMatch(node);
    else if (node.is("for_statement", "while_statement")) this.#visitLoop(node);
    else if (node.is("try_statement")) this.#visitTry(node);
    else if (node.is("with_statement") && SWALLOWS_ERRORS.test(first?.text ?? "")) {
      const swallowed = this.#point(node);
      this.#visit(first);
      this.#with({ error: swallowed }, () => this.#visit(second));
      this.#frontier.push(swallowed);
    } else {
      this.#visit(...parts);
      if (node.is("raise_statement")) this.#frontier = [];
      const jump = /^(break|continue|return)_statement$/.exec(node.kind)?.[1] as Jump | undefined;
      if (jump) this.#goTo(this.#targets[jump]);
    }
  }

  /** Each is a condition and what it guards. The last may have no condition. */
  #visitBranches(branches: readonly (TreeNode | undefined)[][]): void {
    const ends: Point[] = [];
    for (const [condition, body] of branches) {
      this.#visit(condition);
      const otherwise = condition ? this.#frontier : [];
      this.#visit(body);
      ends.push(...this.#frontier);
      this.#frontier = otherwise;
    }
    this.#frontier = [...this.#frontier, ...ends];
  }

  #visitMatch(node: TreeNode): void {
    this.#visit(...node.fields("subject"));
    const ends: Point[] = [];
    for (const clause of node.field("body")?.parts ?? []) {
      const unmatched = this.#frontier;
      this.#visit(...clause.parts.slice(0, -1));
      const isCertain =
        clause.parts.length === 2 && /^(?!(None|True|False)$)[a-zA-Z_]\w*$/.test(clause.parts[0]?.text ?? "");
      const otherwise = isCertain ? [] : [...unmatched, ...this.#frontier];
      this.#visit(clause.parts.at(-1));
      ends.push(...this.#frontier);
      this.#frontier = otherwise;
    }
    this.#frontier = [...this.#frontier, ...ends];
  }

  #visitClauses([clause, ...rest]: readonly TreeNode[], element: TreeNode | undefined): void {
    if (!clause) this.#visit(element);
    else if (clause.is("if_clause")) {
      this.#visit(clause);
      this.#maybe(() => this.#visitClauses(rest, element));
    } else {
      this.#visit(...clause.parts.slice(1));
      const head = this.#step(clause, "after");
      this.#visit(clause.parts[0]);
      this.#visitClauses(rest, element);
      this.#goTo(head);
      this.#frontier = [head];
    }
  }

  #visitLoop(node: TreeNode): void {
    this.#visit(node.field("right"));
    const head = this.#step(node);
    const condition = node.field("condition");
    this.#visit(condition);
    const exhausted = /^(True|1)$/.test(condition?.text ?? "") ? [] : this.#frontier;
    const broken = this.#point(node);
    this.#with({ break: broken, continue: head }, () => this.#visit(node.field("left"), node.field("body")));
    this.#goTo(head);
    this.#frontier = exhausted;
    this.#visit(node.child("else_clause"));
    this.#frontier = [...this.#frontier, broken];
  }

  #visitTry(node: TreeNode): void {
    const cleanUp = node.child("finally_clause");
    const ways = cleanUp ? (["error", "return", "break", "continue"] as const) : [];
    const detours: Targets = Object.fromEntries(ways.map((way) => [way, this.#point(node)]));
    this.#with(detours, () => {
      const raised = this.#point(node);
      this.#with({ error: raised }, () => this.#visit(node.field("body")));
      this.#visit(node.child("else_clause"));
      const ends = [...this.#frontier];
      for (const handler of node.parts.filter(({ kind }) => kind.startsWith("except"))) {
        this.#frontier = [raised];
        this.#visit(handler);
        const caught = handler.child("as_pattern")?.field("alias");
        if (caught) this.#step(handler).unbinds = this.#names.at(caught)?.variable;
        ends.push(...this.#frontier);
      }
      if (this.#targets.error) link(raised, this.#targets.error);
      this.#frontier = ends;
    });
    const completed = this.#frontier;
    for (const way of ways) {
      const detour = detours[way];
      if (!detour?.previous.length) continue;
      this.#frontier = [detour];
      this.#visit(cleanUp);
      this.#goTo(this.#targets[way]);
    }
    this.#frontier = completed;
    this.#visit(cleanUp);
  }
}

export interface Search {
  /** Such a point is reached, but not passed. */
  until?(point: Point): boolean;
  backwards?: boolean;
  /** Leaves out the paths that an exception takes. */
  normalOnly?: boolean;
}

/** The points that can follow, or precede, the given ones. Those are among them only if a loop leads back. */
export function reachFrom(starts: readonly Point[], { until, backwards, normalOnly }: Search = {}): Set<Point> {
  const neighboursOf = (point: Point): Point[] =>
    backwards ? point.previous : point.next.filter((each) => !normalOnly || each !== point.onError);
  const reached = new Set(starts.flatMap(neighboursOf));
  for (const point of reached) if (!until?.(point)) for (const each of neighboursOf(point)) reached.add(each);
  return reached;
}

/** The reads that may see the value which a variable has at these points. */
export function readsOfValueAt(
  starts: readonly Point[],
  variable: Variable,
  stop?: (point: Point) => boolean,
): Point[] {
  const until = (point: Point): boolean => point.binds === variable || point.unbinds === variable || !!stop?.(point);
  return [...reachFrom(starts, { until })].filter((point) => point.reads === variable);
}

/** Whether a local variable has a value at these points. */
export function boundnessAt(flow: Flow, starts: readonly Point[], variable: Variable): "always" | "maybe" | "never" {
  const until = (point: Point): boolean => point.binds === variable || point.unbinds === variable;
  const sources = [...reachFrom(starts, { until, backwards: true })];
  if (!sources.some((point) => point === flow.start || point.unbinds === variable)) return "always";
  return sources.some((point) => point.binds === variable) ? "maybe" : "never";
}

function link(from: Point, to: Point): void {
  from.next.push(to);
  to.previous.push(from);
}
