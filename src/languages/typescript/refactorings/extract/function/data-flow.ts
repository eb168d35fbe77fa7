import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { type Exit, loopsAround } from "../../../scopes/control-flow.js";
import { functionOf, isInside, isStatementList } from "../../../scopes/nesting.js";
import {
  declaredIn,
  homeOf,
  isExported,
  isGlobalVariable,
  isReassigned,
  isSetByFramework,
  type Use,
  usesIn,
  type Variable,
} from "../../../scopes/variables.js";
import {
  type Effects,
  effectsOf,
  functionsCalledBy,
  isUnchangedBy,
  joinEffects,
} from "../../../semantics/effects/effects.js";
import { Liveness } from "../../../semantics/flow/liveness.js";
import { isWatchedTarget } from "../framework-values.js";
import { type Obstacle, obstacle } from "../obstacles.js";
import type { SelectedCode } from "../selection.js";
import { isInKeptClosure, mayNotExistAt, writesOf } from "./lifetimes.js";

/** A variable that is used on both sides of the selection's edge. */
export interface Crossing {
  variable: Variable;
  /** Those inside the selection. */
  uses: Use[];
  /** The selection declares it, for the code that follows. */
  isDeclared: boolean;
  isWritten: boolean;
  /** Why a parameter and a result cannot stand in for it, so that the new function must see the variable itself. */
  sharing: string | undefined;
  /** The ways out of the selection after which its new value is read. */
  liveAt: Set<Exit | "next">;
  /** Whether the selection may read, or hand back, the value that it had before. */
  needsValue: boolean;
}

export interface DataFlow {
  crossings: Crossing[];
  obstacles: Obstacle[];
}

export function dataFlowOf(code: SelectedCode, exits: readonly Exit[], checker: Checker): DataFlow {
  return new FlowAnalysis(code, exits, checker).run();
}

class FlowAnalysis {
  readonly #code: SelectedCode;
  readonly #exits: readonly Exit[];
  readonly #checker: Checker;
  readonly #first: ts.Node;
  readonly #last: ts.Node;
  readonly #function: ts.Node;
  readonly #obstacles: Obstacle[] = [];
  #effects: Effects | undefined;

  constructor(code: SelectedCode, exits: readonly Exit[], checker: Checker) {
    this.#code = code;
    this.#exits = exits;
    this.#checker = checker;
    [this.#first] = code.nodes;
    this.#last = code.nodes.at(-1) ?? this.#first;
    this.#function = functionOf(this.#first);
  }

  run(): DataFlow {
    const { nodes } = this.#code;
    const variables = new Set([...usesIn(nodes).flatMap(({ variable }) => variable ?? []), ...declaredIn(nodes)]);
    const crossings = [...variables]
      .sort((a, b) => (a.declarations[0]?.pos ?? 0) - (b.declarations[0]?.pos ?? 0))
      .flatMap((variable) =>
        variable.declarations.every((name) => this.#holds(name))
          ? (this.#declared(variable) ?? [])
          : this.#outer(variable),
      );
    return { crossings, obstacles: this.#obstacles };
  }

  #holds(node: ts.Node): boolean {
    return isInside(node, this.#code.nodes);
  }

  #outer(variable: Variable): Crossing {
    const uses = variable.uses.filter(({ node }) => this.#holds(node));
    const redeclarations = variable.declarations.filter((name) => this.#holds(name));
    const isWritten = redeclarations.length > 0 || uses.some(({ writes }) => writes);
    const sharing = this.#whyShared(variable, uses, isWritten);
    if (redeclarations.length > 0 && (sharing || variable.kind !== "var"))
      this.#refuse(
        "The selection declares a name that is also declared outside it.",
        redeclarations,
        "declares it again",
      );
    const liveAt = isWritten && !sharing ? this.#liveWaysOut(variable) : new Set<Exit | "next">();
    const needsValue = !isWritten || (this.#readsOldValue(variable, liveAt) && this.#mayHaveValue(variable));
    return { variable, uses, isDeclared: false, isWritten, sharing, liveAt, needsValue };
  }

  #whyShared(variable: Variable, uses: readonly Use[], isWritten: boolean): string | undefined {
    if (mayNotExistAt(variable, this.#first)) return "may not exist yet when the selection starts";
    if (uses.some(({ node }) => isWatchedTarget(node))) return "must be assigned under its own name";
    if (!isReassigned(variable)) return undefined;
    const isKept = uses.some((use) => this.#isKept(use));
    if (isKept && (isWritten || this.#mayBeWrittenLater(variable))) return "is kept by a closure, and changes";
    if (!isWritten) {
      const value = { ...joinEffects(), reads: new Set([variable]) };
      this.#effects ??= effectsOf(this.#code.nodes, this.#checker);
      return isUnchangedBy(value, this.#effects) ? undefined : "can be assigned by other code while the selection runs";
    }
    if (this.#code.isExpression) return "is assigned in the middle of an expression";
    if (homeOf(variable) !== this.#function || this.#isSeenByOthers(variable)) return "is shared with another function";
    return this.#isSeenHalfway(variable, uses) ? "may be read by a catch or finally" : undefined;
  }

  #mayBeWrittenLater(variable: Variable): boolean {
    const { scope, kind } = variable;
    if (homeOf(variable) !== this.#function || isSetByFramework(variable)) return true;
    const loops = loopsAround(this.#first).filter((loop) => isInside(loop, scope));
    // Each round of `for (let …)` has its own copy, and the step belongs to the next round.
    const isStep = (node: ts.Node): boolean =>
      kind === "let" &&
      ts.isForStatement(scope) &&
      scope.incrementor !== undefined &&
      isInside(node, scope.incrementor);
    return writesOf(variable).some(
      (node) =>
        functionOf(node) !== this.#function || (!isStep(node) && (node.end > this.#first.pos || isInside(node, loops))),
    );
  }

  #isKept(use: Use): boolean {
    return isInKeptClosure(use, this.#function, this.#checker);
  }

  #isSeenByOthers(variable: Variable): boolean {
    const isGlobal = isGlobalVariable(variable);
    const isElsewhere = (use: Use): boolean => !this.#holds(use.node) && this.#isKept(use);
    return isGlobal || isExported(variable) || variable.uses.some(isElsewhere);
  }

  /** A result arrives only if the function returns, and is gathered before a `finally` inside it runs. */
  #isSeenHalfway(variable: Variable, uses: readonly Use[]): boolean {
    const writes = uses.filter((use) => use.writes).map(({ node }) => node);
    const isInFinally = (node: ts.Node): boolean =>
      ts.findAncestor(node, (each) =>
        this.#holds(each)
          ? ts.isTryStatement(each.parent) &&
            each.parent.finallyBlock === each &&
            this.#exits.some((exit) => isInside(exit, each.parent))
          : "quit",
      ) !== undefined;
    if (writes.some(isInFinally)) return true;
    const isLastAct = ({ parent }: ts.Node): boolean =>
      ts.isExpressionStatement(this.#last) && parent === this.#last.expression;
    const isSafe = writes.length > 0 && writes.every(isLastAct);
    return !isSafe && this.#livenessOf(variable).isLiveOnThrow(this.#first);
  }

  #livenessOf(variable: Variable): Liveness {
    const owner = this.#function;
    const body = "body" in owner ? (owner.body as ts.Node | undefined) : owner;
    const statements = body && isStatementList(body) ? [...body.statements] : [];
    return new Liveness(variable, statements, { next: false, exit: false, thrown: false });
  }

  #liveWaysOut(variable: Variable): Set<Exit | "next"> {
    const liveness = this.#livenessOf(variable);
    const jumps = this.#exits.filter((exit) => !ts.isReturnStatement(exit) && liveness.isLiveBefore(exit));
    return new Set([...jumps, ...(liveness.isLiveAfter(this.#last) ? (["next"] as const) : [])]);
  }

  #readsOldValue(variable: Variable, liveAt: ReadonlySet<Exit | "next">): boolean {
    // The ways out may be merged, so what one of them hands back counts for all.
    const exit = [...liveAt].some((way) => way !== "next" || this.#exits.some((each) => !hasValue(each)));
    return new Liveness(variable, this.#code.nodes, { next: liveAt.size > 0, exit, thrown: false }).atStart;
  }

  /** False after `let a;` with no assignment on the way. */
  #mayHaveValue(variable: Variable): boolean {
    const isBare = ({ parent }: ts.Node): boolean =>
      ts.isVariableDeclaration(parent) && !parent.initializer && ts.isVariableStatement(parent.parent.parent);
    const loops = loopsAround(this.#first).filter((loop) => isInside(loop, variable.scope));
    const isEarlier = (node: ts.Node): boolean => node.end <= this.#first.pos || isInside(node, loops);
    return !variable.declarations.every(isBare) || writesOf(variable).some(isEarlier);
  }

  #declared(variable: Variable): Crossing | undefined {
    const { kind, scope, declarations } = variable;
    if (this.#holds(scope)) return undefined;
    const uses = variable.uses.filter(({ node }) => this.#holds(node));
    const outside = variable.uses.filter(({ node }) => !this.#holds(node));
    const isGlobal = isGlobalVariable(variable);
    const isNeeded = outside.length > 0 || isGlobal;
    const liveAt = kind === "var" ? this.#liveWaysOut(variable) : new Set<Exit | "next">();
    if (kind === "var" && this.#outlivesOneRun(variable, uses, liveAt))
      this.#refuse(
        "The selection declares a var that outlives one run of it.",
        declarations,
        "should be declared outside",
      );
    if (!isNeeded) return undefined;

    const asType = outside.filter(({ inType, node }) => inType && !ts.isTypeQueryNode(node.parent));
    const isValue = kind === "const" || kind === "let" || kind === "var" || kind === "function" || kind === "class";
    const users = isValue ? nodesOfUses(asType) : [...nodesOfUses(outside), ...(isGlobal ? declarations : [])];
    this.#refuse("The selection declares a type that is used outside it.", users, "needs it");
    this.#refuse(
      "The selection declares a name that is needed before it ends.",
      this.#earlyUses(variable, outside),
      "needs it",
    );
    const keptInside = uses.filter((use) => this.#isKept(use));
    const isWrittenOutside = outside.some(({ writes }) => writes);
    if (keptInside.some(({ writes }) => writes || isWrittenOutside))
      this.#refuse(
        "A closure in the selection shares a changing variable with the code after it.",
        nodesOfUses(keptInside),
        "would keep its own copy",
      );
    return {
      variable,
      uses,
      isDeclared: true,
      isWritten: true,
      sharing: undefined,
      liveAt: new Set(["next"]),
      needsValue: false,
    };
  }

  #outlivesOneRun(variable: Variable, uses: readonly Use[], liveAt: ReadonlySet<Exit | "next">): boolean {
    const isRepeated = loopsAround(this.#first).length > 0;
    const isKept = uses.some((use) => this.#isKept(use));
    const isSetEarlier = writesOf(variable).some((node) => node.end <= this.#first.pos);
    if ((isRepeated && isKept) || ((isRepeated || isSetEarlier) && this.#readsOldValue(variable, liveAt))) return true;
    return [...liveAt].some((way) => way !== "next") || this.#livenessOf(variable).isLiveOnThrow(this.#first);
  }

  /** Uses that rely on hoisting, or that are in functions which the selection may call once the name has its value. */
  #earlyUses(variable: Variable, outside: readonly Use[]): ts.Node[] {
    const isHoisted = variable.kind === "function";
    const isAbove = ({ node }: Use): boolean => node.end <= this.#first.pos;
    const isInHoisted = ({ node }: Use): boolean =>
      ts.findAncestor(node, (each) => (each === variable.scope ? "quit" : ts.isFunctionDeclaration(each))) !==
      undefined;
    const callable = outside.filter((use) => !use.inType && (isAbove(use) || isInHoisted(use)));
    if (isHoisted) return nodesOfUses(callable);
    const closures = callable.filter(({ node }) => functionOf(node) !== this.#function);
    if (closures.length === 0) return [];
    const start = variable.declarations[0]?.end ?? 0;
    const rest = this.#code.nodes.flatMap((node): readonly ts.Node[] =>
      ts.isVariableStatement(node)
        ? node.declarationList.declarations.filter(({ pos }) => pos >= start)
        : node.end > start
          ? [node]
          : [],
    );
    const called = functionsCalledBy(rest, this.#checker);
    return nodesOfUses(closures.filter(({ node }) => !called || isInside(node, called)));
  }

  #refuse(problem: string, nodes: readonly ts.Node[], reason: string): void {
    if (nodes.length === 0) return;
    this.#obstacles.push(
      obstacle(problem, "Leave that declaration out of the selection, or take its uses in.", nodes, reason),
    );
  }
}

export function hasValue(exit: Exit): exit is ts.ReturnStatement & { expression: ts.Expression } {
  return ts.isReturnStatement(exit) && exit.expression !== undefined;
}

function nodesOfUses(uses: readonly Use[]): ts.Node[] {
  return uses.map(({ node }) => node);
}
