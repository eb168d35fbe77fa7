import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import { type NewParameter, notCode } from "../../../api/signature.js";
import { parseText } from "../../compiler/parse.js";
import { isFunctionBoundary } from "../../scopes/nesting.js";
import { type Use, usesIn } from "../../scopes/variables.js";
import { hasSyntaxError } from "../../syntax/errors.js";
import { assertValidName } from "../../syntax/names.js";
import { isQuoted, walk } from "../../syntax/nodes.js";

/** The code that the caller wrote for new parameters: their types, defaults and values. */
export class Snippets {
  readonly #expressions = new Map<string, ts.Node>();
  readonly #types = new Map<string, ts.Node>();

  /** `path` only decides the dialect. */
  constructor(context: DraftContext, path: string, added: readonly NewParameter[]) {
    const parse = (file: string, text: string): ts.Node | undefined => {
      const tree = parseText(context, file, text);
      return hasSyntaxError(tree) || tree.statements.length !== 1 ? undefined : tree.statements[0];
    };
    for (const { name, type, value, default: fallback } of added) {
      assertValidName(name, "variable");
      for (const text of [value, fallback].filter((each) => each !== undefined)) {
        const statement = parse(/x$/.test(path) ? "snippet.tsx" : "snippet.ts", `async () => [${text}];`);
        const arrow = statement && ts.isExpressionStatement(statement) ? statement.expression : undefined;
        const list = arrow && ts.isArrowFunction(arrow) ? arrow.body : undefined;
        const [only] = list && ts.isArrayLiteralExpression(list) ? list.elements : [];
        if (!only || only.getText() !== text.trim() || ts.isSpreadElement(only)) throw notCode(text, "expression");
        this.#expressions.set(text, only);
      }
      if (type === undefined) continue;
      const alias = parse("snippet.ts", `type _ = ${type};`);
      if (!alias || !ts.isTypeAliasDeclaration(alias) || alias.type.getText() !== type.trim())
        throw notCode(type, "type");
      this.#types.set(type, alias.type);
    }
  }

  /** Whether a value or default may do something that the program did not do before. */
  get mayAct(): boolean {
    let acts = false;
    for (const expression of this.#expressions.values()) {
      walk(expression, (node) => {
        const isAssignment = ts.isBinaryExpression(node) && ts.isAssignmentOperator(node.operatorToken.kind);
        acts ||= isAssignment || ts.isCallOrNewExpression(node) || ts.isAwaitExpression(node);
        acts ||= ts.isTaggedTemplateExpression(node) || ts.isDeleteExpression(node);
        acts ||= ts.isIdentifier(node) && usesIn(node).some(({ writes }) => writes);
        return !isFunctionBoundary(node);
      });
    }
    return acts;
  }

  /** The names that a snippet takes from around it. */
  freeUsesIn(text: string, kind: "type" | "expression"): Use[] {
    const node = (kind === "type" ? this.#types : this.#expressions).get(text);
    return node ? usesIn(node).filter(({ variable }) => !variable) : [];
  }

  /** The given type, or else that of a literal default or value. */
  typeOf({ name, type, value, default: fallback }: NewParameter): string {
    const [found] = type
      ? [type]
      : [fallback, value].flatMap((text) => typeOfLiteral(this.#expressions.get(text ?? "")) ?? []);
    if (found) return found;
    throw new MortiseError("E_INVALID_ARGUMENT", `The type of ${name} cannot be told from its value. Give it a type.`);
  }
}

function typeOfLiteral(node: ts.Node | undefined): string | undefined {
  if (!node) return undefined;
  if (isQuoted(node) || ts.isTemplateExpression(node)) return "string";
  if (/^(?:true|false)$/.test(node.getText())) return "boolean";
  return ts.isNumericLiteral(ts.isPrefixUnaryExpression(node) && /^-/.test(node.getText()) ? node.operand : node)
    ? "number"
    : undefined;
}
