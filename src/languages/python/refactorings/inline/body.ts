import { contains, type TreeNode } from "../../../tree-sitter/tree.js";
import { type Effect, effectsOf, loopEffectsIn } from "../../behaviour/effects.js";
import type { SourceFile } from "../../project.js";
import { frameOf, type Occurrence, type Scope, type Variable } from "../../syntax/names.js";
import { docstringOf, ownDescendants } from "../../syntax/nodes.js";
import { type Parameter, parametersOf } from "../../syntax/signature.js";

/** A function, as the parts that take the place of its calls. */
export class Body {
  readonly file: SourceFile;
  readonly definition: TreeNode;
  readonly block: TreeNode;
  readonly scope: Scope;
  readonly parameters: readonly Parameter[];
  /** Without the docstring, and without a `return` at the end. */
  readonly statements: readonly TreeNode[];
  /** The value of that `return`. */
  readonly result: TreeNode | undefined;
  readonly earlyReturns: readonly TreeNode[];

  constructor(file: SourceFile, definition: TreeNode) {
    const block = definition.field("body") ?? definition;
    const code = block.parts.filter((each) => each !== docstringOf(block) && !each.is("pass_statement"));
    const closing = code.at(-1)?.is("return_statement") ? code.pop() : undefined;
    this.file = file;
    this.definition = definition;
    this.block = block;
    this.scope = file.names.scopeAt(block);
    this.parameters = parametersOf(definition);
    this.statements = code;
    this.result = closing?.parts[0];
    this.earlyReturns = code.flatMap((each) => ownDescendants(each, "return_statement"));
  }

  get name(): string {
    return this.definition.field("name")?.text ?? "";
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
