import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { type Effect, effectsOf, loopEffectsIn } from "../../semantics/effects/effects.js";
import { frameOf, type Occurrence, type Scope, type Variable } from "../../syntax/names.js";
import { docstringOf, ownDescendants } from "../../syntax/nodes.js";
import { type Parameter, parametersOf } from "../../syntax/signature.js";

/** `if condition: return value` */
export interface Branch {
  condition: TreeNode;
  value: TreeNode;
}

/** A function, as the parts that take the place of its calls. */
export class Body {
  readonly file: SourceFile;
  readonly definition: TreeNode;
  readonly block: TreeNode;
  readonly scope: Scope;
  readonly parameters: readonly Parameter[];
  /** Without the docstring, and without the returns at the end that one expression can stand for. */
  readonly statements: readonly TreeNode[];
  readonly branches: readonly Branch[];
  /** What it returns if no branch does. */
  readonly result: TreeNode | undefined;
  readonly earlyReturns: readonly TreeNode[];

  constructor(file: SourceFile, definition: TreeNode) {
    const block = definition.field("body") ?? definition;
    const code = block.parts.filter((each) => each !== docstringOf(block) && !each.is("pass_statement"));
    const last = code.at(-1);
    const fallback = last?.is("if_statement") && branchesOf(last) ? last.child("else_clause") : undefined;
    const result = fallback ? returnedBy(fallback) : last?.is("return_statement") ? code.pop()?.parts[0] : undefined;
    const branches: Branch[] = [];
    for (const statement of code.toReversed()) {
      const found = statement === last || !statement.child("else_clause") ? branchesOf(statement) : undefined;
      if (!found) break;
      branches.unshift(...found);
      code.pop();
    }
    this.file = file;
    this.definition = definition;
    this.block = block;
    this.scope = file.names.scopeAt(block);
    this.parameters = parametersOf(definition);
    this.statements = code;
    this.branches = branches;
    this.result = result;
    this.earlyReturns = code.flatMap((each) => ownDescendants(each, "return_statement"));
  }

  get name(): string {
    return this.definition.field("name")?.text ?? "";
  }

  /** The parts of the expression that gives its value. */
  get resultParts(): TreeNode[] {
    return [
      ...this.branches.flatMap(({ condition, value }) => [condition, value]),
      ...(this.result ? [this.result] : []),
    ];
  }

  /** What it uses from outside. */
  get needs(): Variable[] {
    const used = this.file.names.within(this.block).map(({ variable }) => variable);
    return [...new Set(used)].filter(({ scope }) => !scope.node.lineage().includes(this.definition));
  }

  occurrencesOf(name: string): Occurrence[] {
    return this.scope.variables.get(name)?.occurrences.filter((each) => contains(this.block, each)) ?? [];
  }

  isInInnerFunction({ scope }: Occurrence): boolean {
    return frameOf(scope) !== this.scope;
  }

  effectsOf(nodes: readonly TreeNode[]): Effect[] {
    return nodes

      .flatMap((node) => [...loopEffectsIn(this.file, node), ...effectsOf(this.file, node)])
      .filter(({ state }) => typeof state === "string" || state.scope !== this.scope);
  }
}

/** Undefined unless each clause only returns a value, and no comment would be lost. */
function branchesOf(statement: TreeNode): Branch[] | undefined {
  if (!statement.is("if_statement") || statement.descendants("comment").length > 0) return undefined;
  const clauses = [statement, ...statement.fields("alternative")];
  if (!clauses.every(returnedBy)) return undefined;
  return clauses.flatMap((clause) => {
    const [condition, value] = [clause.field("condition"), returnedBy(clause)];
    return condition && value ? { condition, value } : [];
  });
}

function returnedBy(clause: TreeNode): TreeNode | undefined {
  const [only, ...others] = clause.child("block")?.parts ?? [];
  return only?.is("return_statement") && others.length === 0 ? only.parts[0] : undefined;
}
