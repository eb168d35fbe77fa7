import { declarationOf, type Target } from "../../../../model/target.js";
import { refusal } from "../../../../plan/refusal.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { runsWhileLoading } from "../../semantics/effects/import-run.js";
import { isReadInPlace } from "../../semantics/uses/conventions.js";
import { isMissedByRunner } from "../../semantics/uses/test-runner.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import type { Occurrence, Variable } from "../../syntax/names.js";
import {
  DEFINITIONS,
  docstringOf,
  exportEntriesOf,
  IMPORTS,
  isTypeCheckingGuard,
  topLevelOf,
} from "../../syntax/nodes.js";
import { isPatchedAtHome, strandedPatchesOf } from "./patches.js";

export interface Move {
  code: MovedCode;
  destination: string;
  /** The old module goes on exporting all that moves, and its importers stay as they are. */
  keepsNames: boolean;
}

/** The statements that leave a module, and how they are tied to it. */
export class MovedCode {
  readonly source: SourceFile;
  /** In source order. */
  readonly statements: TreeNode[];
  /** All that they bind. */
  readonly variables: Variable[];
  /** The other variables of the module, and the built-ins, that they use. */
  readonly needs: Variable[];

  constructor(source: SourceFile, statements: readonly TreeNode[]) {
    const { module } = source.names;
    this.source = source;
    this.statements = [...new Set(statements)].sort((a, b) => a.start - b.start);
    const used = this.statements
      .flatMap((each) => source.names.within(each))
      .filter(({ variable }) => variable.scope === module);
    this.variables = [
      ...new Set(
        used.filter(({ access, scope }) => access !== "read" && scope === module).map(({ variable }) => variable),
      ),
    ];
    this.needs = [...new Set(used.map(({ variable }) => variable))].filter(
      (variable) => !this.variables.includes(variable),
    );
  }

  holds(span: Span): boolean {
    return this.statements.some((statement) => contains(statement, span));
  }

  /** The statement in whose place all can run: the first by which all that they need has been defined. */
  get turn(): TreeNode {
    const needed = this.needs.filter((need) => this.usesInside(need).some((use) => runsWhileLoading(this.source, use)));
    const ready = Math.max(...needed.flatMap(({ writes }) => writes[0]?.start ?? []));
    return this.statements.find(({ start }) => start > ready) ?? this.statements.at(-1) ?? this.source.root;
  }

  isUsedAtHome(variable: Variable): boolean {
    return this.usesOutside(variable).length + exportEntriesOf(this.source.root, variable.name).length > 0;
  }

  /** Whether the old module must go on offering it, to its importers, a framework or a test. */
  isOffered(variable: Variable, destination: string): boolean {
    const { source } = this;
    return (
      exportEntriesOf(source.root, variable.name).length > 0 ||
      isReadInPlace(source, variable) ||
      isMissedByRunner(source, variable, destination) ||
      isPatchedAtHome(this, variable)
    );
  }

  usesInside({ occurrences }: Variable): Occurrence[] {
    return occurrences.filter((each) => this.holds(each));
  }

  usesOutside({ occurrences }: Variable): Occurrence[] {
    return occurrences.filter((each) => !this.holds(each));
  }
}

export function readMovedCode({ snapshot }: DraftContext, source: SourceFile, targets: readonly Target[]): MovedCode {
  const statements = targets.map(declarationOf).flatMap(({ nameSpan, qualifiedName, parent }) => {
    const variable = source.names.at(nameSpan)?.variable;
    if (!variable || parent || variable.scope !== source.names.module) {
      const remedy = parent
        ? `Move ${parent.qualifiedName}, or extract a function first.`
        : "Extract a function first.";
      throw new MortiseError("E_INVALID_ARGUMENT", `${qualifiedName} is not at the top level of its module. ${remedy}`);
    }
    const bindings = variable.occurrences.filter(
      ({ access, scope }) => access !== "read" && scope === source.names.module,
    );
    const isPlain = ({ node }: Occurrence): boolean =>
      topLevelOf(node).is("expression_statement", "type_alias_statement", ...DEFINITIONS);
    const areOverloads = bindings.every(({ node }) => topLevelOf(node).is(...DEFINITIONS));
    if (bindings.every(isPlain) && (areOverloads || bindings.filter(({ access }) => access === "write").length === 1))
      return bindings.map(({ node }) => topLevelOf(node));
    throw refusal(snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem: `${qualifiedName} is bound under a condition, or more than once.`,
      remedy: "Give it one plain definition first.",
      places: bindings.map((each) => source.cite(each, "it is bound here")),
    });
  });
  return new MovedCode(source, statements);
}

/** An import copies a binding, so a variable that is rebound must stay in one module with all that use it. */
export function objectToSplitState(context: DraftContext, move: Move): void {
  const { code } = move;
  const { source } = code;
  // `urlpatterns += […]`: the steps move together, and nothing that stays can run between them.
  const isBuiltUp = (variable: Variable): boolean => {
    const last = variable.occurrences.findLast(({ access }) => access !== "read")?.start ?? 0;
    return code.variables.includes(variable) && code.usesOutside(variable).every(({ start }) => start > last);
  };
  // A variable that stays has its last value before the code that needs it, and no import can see an earlier one.
  const isSettled = (variable: Variable): boolean => {
    const [first = 0, ...later] = variable.writes.map(({ start }) => start);
    const last = later.at(-1) ?? first;
    const between = source.root.parts.filter(({ start, end }) => end > first && start < last);
    return (
      !code.variables.includes(variable) &&
      code.usesInside(variable).every(({ start }) => start > last) &&
      between.every((each) => each.is("expression_statement") || each.isComment)
    );
  };
  const rebindings = (variable: Variable, { writes } = variable): Occurrence[] =>
    writes.filter(
      ({ scope, node }) =>
        scope !== source.names.module ||
        (writes.length > 1 &&
          !isBuiltUp(variable) &&
          !isSettled(variable) &&
          !topLevelOf(node).is(...DEFINITIONS, ...IMPORTS, "if_statement", "try_statement")),
    );
  for (const variable of [...code.variables, ...code.needs]) {
    const isSplit = code.needs.includes(variable) || code.usesOutside(variable).length > 0;
    const outside = isSplit && variable.writes.length > 0 ? outsideUsesOf(source, variable.name) : [];
    const places = [
      ...(isSplit ? rebindings(variable) : []).map((each) => source.cite(each, `${variable.name} is assigned here`)),
      ...strandedPatchesOf(move, variable).map(({ file, span }) =>
        file.cite(span, `${variable.name} is patched or looked up here, in the old module`),
      ),
      ...outside.flatMap((use) =>
        use.by === "attribute" && use.file.root.covering(use.span).fills("assignment", "left")
          ? use.file.cite(use.span, `${variable.name} is assigned here`)
          : [],
      ),
    ];
    if (places.length > 0)
      objectAsUnsafe(
        context,
        `${variable.name} is reassigned, and the other module would keep its old value.`,
        "Move it together with all the code that uses it.",
        ...places,
      );
  }
}

/** All of a module but its docstring, its imports and `__all__`. */
export function codeStatementsOf({ root }: SourceFile): TreeNode[] {
  const holdsOnlyImports = (statement: TreeNode): boolean =>
    statement.is(...IMPORTS) ||
    (isTypeCheckingGuard(statement) &&
      statement.parts.length === 2 &&
      statement.parts[1]?.parts.every((each) => each.is(...IMPORTS)) === true);
  return root.parts.filter(
    (each) => each !== docstringOf(root) && !holdsOnlyImports(each) && !/^__all__\b/.test(each.text),
  );
}
