// Tells a string that something could look a name up by from prose, such as a test's title or a message.

import * as ts from "typescript/ast";
import { type Checker, TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { GapCode } from "../../../../plan/gap.js";
import { PLAIN_UTF8 } from "../../../../workspace/codec.js";
import { baseName } from "../../../../workspace/paths.js";
import { TextFile } from "../../../../workspace/text-file.js";
import type { Exposure } from "../../../api/gaps.js";
import { markupRoleAt } from "../../../shared/text/markup.js";
import { isPrintedName } from "../../../shared/text/snapshots.js";
import { textAround } from "../../../shared/text/word-search.js";
import { readsSetting } from "../../frameworks/data-libraries.js";
import { withWrappers } from "../../scopes/access.js";
import { isGlobalVariable, lookUp, variableOf } from "../../scopes/variables.js";
import { isQuoted, nameChildOf, unwrap, walk } from "../../syntax/nodes.js";
import { doubleMadeFrom } from "../bindings/doubles.js";
import { meetsUntyped } from "./erasures.js";
import { holderTest } from "./holder-test.js";
import { isArgument } from "./lookups.js";
import { isTestTitle } from "./name-reads.js";
import { decoratorsOf, takesPath } from "./outside-callers.js";
import type { Uses } from "./search.js";
import { moduleUsesOf } from "./whole-modules.js";

const RUNS_CODE = /(?:^|[.,\s(])(?:eval|Function|runIn\w*Context|Script|compileFunction|set(?:Timeout|Interval))\)?$/;
const EXPRESSION = /^[^</]*(?:=|&&|\|\|| \? )[^</]*$/;
const NAMES_COLUMN = /^(dataIndex|dataKey|accessor|accessorKey|field|prop|[a-z]+Field)$/;
const PATH = /^[\w$]+(?:[.:#][\w$]+|\[\w*\])*$/;

export class StringReader {
  readonly #uses: Uses;
  readonly #exposure: Exposure;
  readonly #declarations: readonly ts.Node[];
  readonly #holds: ReturnType<typeof holderTest>;

  constructor(uses: Uses, exposure: Exposure) {
    this.#uses = uses;
    this.#exposure = exposure;
    this.#declarations = uses.declarations;
    this.#holds = holderTest(uses);
  }

  /** For the name at `offset` in a string, or in a part of a template. Undefined for prose. */
  gapAt(text: ts.Node, offset: number): GapCode | undefined {
    const string = isQuoted(text) ? text : (ts.findAncestor(text, ts.isTemplateExpression) ?? text);
    if (isQuoted(string) && isTestTitle(string) && isTestPath(this.#uses.view.spanOf(string)?.path ?? ""))
      return undefined;
    if (this.#isRun(string, offset)) return "name_in_string";
    if (this.#isInSnapshot(string, offset)) return "name_in_string";
    const isOwn = this.#decoratorOfOwner(string) !== undefined;
    if (this.#exposure !== "local" && this.#isInMarkup(string, offset, isOwn)) return "name_in_template";
    if (!isQuoted(string)) return undefined;
    const isKey = this.#exposure === "member" ? this.#namesMember(string, offset) : this.#namesValue(string);
    return isKey ? "name_in_string" : undefined;
  }

  /** Whether a key of a literal is handed to a call along with something that has the member, or may have it. */
  isComparedKey(key: ts.Node): boolean {
    let literal = key.parent.parent;
    while (
      ts.isPropertyAssignment(literal.parent) ||
      ts.isArrayLiteralExpression(literal.parent) ||
      isArgument(literal.parent)
    )
      literal = ts.isPropertyAssignment(literal.parent) ? literal.parent.parent : literal.parent;
    const checker = this.#checkerOf(key);
    return this.#fellowsOf(literal).some((fellow) => {
      const type = checker?.getTypeAtLocation(unwrap(fellow));
      return (
        !checker ||
        !type ||
        (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) !== 0 ||
        this.#holds(checker, type, true)
      );
    });
  }

  #isRun(string: ts.Node, offset: number): boolean {
    let code = withWrappers(string);
    while (ts.isBinaryExpression(code.parent)) code = withWrappers(code.parent);
    const held = ts.isVariableDeclaration(code.parent) ? variableOf(code.parent.name)?.uses : undefined;
    return [code, ...(held ?? []).map(({ node }) => node)].some((node) => {
      const callee = isArgument(node) ? (node.parent as ts.CallExpression).expression.getText() : "";
      if (!RUNS_CODE.test(callee)) return false;
      if (this.#exposure === "member" || string.getSourceFile().text[offset - 1] === ".")
        return this.#exposure !== "local";
      // Only a direct `eval` sees the variables around it.
      const seen = callee === "eval" ? lookUp(this.#uses.name, node) : undefined;
      return seen ? seen.declarations.some((name) => this.#isOurs(name)) : this.#isGlobal();
    });
  }

  #isInSnapshot(string: ts.Node, offset: number): boolean {
    if (!isArgument(string) || !/InlineSnapshot$/.test((string.parent as ts.CallExpression).expression.getText()))
      return false;
    const word = this.#uses.name;
    return isPrintedName(this.#exposure, { word, ...textAround(string.getSourceFile().text, offset, word.length) });
  }

  #isInMarkup(string: ts.Node, offset: number, isOwn: boolean): boolean {
    const text = string.getText().slice(1, -1);
    if (!/<[A-Za-z][^>]*>|\{\{|@\w+\s*\(/.test(text)) return false;
    // In a template literal, `${…}` is code that the compiler has seen.
    const markup = new TextFile({
      text: text.replace(/\$\{/g, "  ").replace(/\\(["'])/g, " $1"),
      encoding: PLAIN_UTF8,
    });
    const role = markupRoleAt("string.html", markup, offset - string.getStart() - 1);
    const around = string.getSourceFile().text.slice(offset - 1, offset + this.#uses.name.length + 1);
    // A part of a longer name, as the `header` of `<my-header>`.
    if ((role === "tag" || role === "attribute") && /^-|-$/.test(around)) return false;
    if (role === "expression" || role === "tag") return role === "expression" || this.#exposure === "export";
    const isDecorated = this.#declarations.some((node) => decoratorsOf(node).length > 0);
    return (
      (role === "attribute" && isDecorated) || (role === "value" && isOwn) || (role === "script" && this.#isGlobal())
    );
  }

  #namesMember(string: ts.StringLiteral | ts.NoSubstitutionTemplateLiteral, offset: number): boolean {
    const { name } = this.#uses;
    const decorator = this.#decoratorOfOwner(string);
    // `host: { "(click)": "ring()" }`
    if (decorator && string.getSourceFile().text[offset + name.length] === "(") return true;
    if (!PATH.test(string.text.replace(/^[!-]/, ""))) return decorator !== undefined && EXPRESSION.test(string.text);
    if (decorator) return !this.#labels(decorator, string);
    // `@OneToMany("Post", "author")` names a member of another class.
    const { parent } = string;
    if (ts.isCallExpression(parent) && ts.isDecorator(parent.parent) && parent.arguments[0] !== string) return true;
    const checker = this.#checkerOf(string);
    if (!checker) return false;
    // It names a member of some double, and nothing says of which.
    if (ts.isArrayLiteralExpression(parent) && doubleMadeFrom(parent)) return true;
    if (this.#isColumn(string) || (this.#isSetting(checker, string) && meetsUntyped(this.#uses))) return true;
    return this.#fellowsOf(string).some((fellow) => {
      const type = checker.getTypeAtLocation(unwrap(fellow));
      const element = type.getNonNullableType().getNumberIndexType();
      const isPath = string.text !== name;
      return [type, element].some((each) => each && this.#holds(checker, each, isPath));
    });
  }

  /** As in `config.get("mail.host")`, where nothing ties the store to what was loaded into it. */
  #isSetting(checker: Checker, string: ts.Node): boolean {
    const call = string.parent;
    if (!ts.isCallExpression(call) || call.arguments[0] !== string || !ts.isPropertyAccessExpression(call.expression))
      return false;
    const { expression: receiver, name } = call.expression;
    const home = checker.getResolvedSignature(call).declaration?.path ?? "";
    const library = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(home)?.[1] ?? "";
    return [receiver.getText(), library].some((owner) => readsSetting(owner, name.text));
  }

  /** As in `{ title: "City", dataIndex: "city" }`, in a file that has the rows or their type. */
  #isColumn(string: ts.Node): boolean {
    const { parent } = withWrappers(string);
    if (!ts.isPropertyAssignment(parent) || !NAMES_COLUMN.test(parent.name.getText())) return false;
    const { view, shapes } = this.#uses;
    const file = string.getSourceFile();
    if (isTestPath(view.spanOf(string)?.path ?? "") || !shapes.files.includes(view.spanOf(string)?.path ?? ""))
      return false;
    const names: ts.Node[] = [];
    walk(file, (node) => {
      if (ts.isTypeReferenceNode(node)) names.push(node);
      else if (ts.isVariableDeclaration(node) || ts.isBindingElement(node) || ts.isImportSpecifier(node))
        names.push(node.name ?? node);
    });
    const checker = this.#checkerOf(string);
    return (
      !!checker &&
      checker
        .getTypeAtLocation(names)
        .some((type) =>
          [type, type.getNonNullableType().getNumberIndexType()].some(
            (each) => each && this.#holds(checker, each, false),
          ),
        )
    );
  }

  /** `@Get("list")` on `list` itself, and `selector: "door"` on the class, give a name and look none up. */
  #labels(decorator: ts.Decorator, string: ts.Node): boolean {
    const isOfClass = ts.isClassLikeDeclaration(decorator.parent);
    const call = ts.isPropertyAssignment(string.parent) ? string.parent.parent.parent : string.parent;
    if (call !== decorator.expression) return false;
    // `@Watch("count")` on another member looks this one up, unless it is a route that happens to be called the same.
    return isOfClass || this.#declarations.includes(decorator.parent) || takesPath(this.#uses, decorator);
  }

  #namesValue(string: ts.StringLiteral | ts.NoSubstitutionTemplateLiteral): boolean {
    const { name, view, exports } = this.#uses;
    if (string.text !== name) {
      // `"handlers/mail.send"` and `"./mail.js#send"`
      const [, file] = /([\w$-]+)(?:\.[cm]?[jt]sx?[.#:]|[.#])[\w$]+$/.exec(string.text) ?? [];
      const isOfModule = exports.some(({ path }) => baseName(path).replace(/\..*/, "") === file);
      return isOfModule && string.text.endsWith(name) && !/\s/.test(string.text);
    }
    const fellows = this.#fellowsOf(string).map(unwrap);
    const modules = exports.flatMap(({ path }) => moduleUsesOf(view, path).whole).map(unwrap);
    if (fellows.some((fellow) => modules.includes(fellow))) return true;
    if (this.#isGlobal() && fellows.some((fellow) => /^(?:window|globalThis|global|self)$/.test(fellow.getText())))
      return true;
    return this.#isNameOfFunction(string);
  }

  /** A function or class carries its name at run time. */
  #isNameOfFunction(string: ts.Node): boolean {
    const named = this.#declarations.filter(
      (node) => ts.isClassLikeDeclaration(node) || ts.isFunctionDeclaration(node),
    );
    if (named.length === 0) return false;
    const { parent } = string;
    const isDecorated = named.some((node) => decoratorsOf(node).length > 0);
    const decorator = ts.findAncestor(string, ts.isDecorator);
    if (isDecorated && decorator && !this.#declarations.includes(decorator.parent)) return true;
    // An error that sets its own `name` keeps it.
    if (named.some((node) => /\bname\s*(?::\s*\w+\s*)?=\s*["'`]/.test(node.getText()))) return false;
    const compared = ts.isCaseClause(parent) ? parent.parent.parent : parent;
    if (ts.isSwitchStatement(compared)) return /\.name$/.test(compared.expression.getText());
    if (isArgument(string)) return /\.name\)\.[\w.]+$/.test((parent as ts.CallExpression).expression.getText());
    const isEquality = ts.isBinaryExpression(compared) && ts.isEqualityOperator(compared.operatorToken.kind);
    return isEquality && [compared.left, compared.right].some((side) => /\.name$/.test(side.getText()));
  }

  /** The other values that a call or a JSX element is given along with a string, as the `x` of `spyOn(x, "a")`. */
  #fellowsOf(string: ts.Node): ts.Node[] {
    let given = withWrappers(string);
    while (ts.isArrayLiteralExpression(given.parent)) given = withWrappers(given.parent);
    const attribute = ts.isJsxExpression(given.parent) ? given.parent.parent : given.parent;
    if (ts.isJsxAttribute(attribute)) {
      if (!/key|field|prop|name|by$/i.test(attribute.name.getText())) return [];
      return (attribute.parent as ts.JsxAttributes).properties.flatMap((each) =>
        ts.isJsxAttribute(each) && each.initializer && ts.isJsxExpression(each.initializer)
          ? (each.initializer.expression ?? [])
          : [],
      );
    }
    if (!isArgument(given)) return [];
    const { expression, arguments: all = [] } = given.parent as ts.NewExpression;
    if (isQuoted(string) && /^console\.|^assert\b/.test(expression.getText())) return [];
    // `expect(x).toHaveProperty("a")` and `wrap(x).sortBy("a")`
    const earlier = ts.isPropertyAccessExpression(expression) ? expression.expression : undefined;
    const wrapped = earlier && ts.isCallExpression(earlier) ? earlier.arguments : [];
    return [...wrapped, ...all].filter((each) => each !== given && !isQuoted(each) && !ts.isFunctionLike(each));
  }

  /** The decorator around a string, if it is on the class that has the member or on one of its members. */
  #decoratorOfOwner(string: ts.Node): ts.Decorator | undefined {
    const decorator = this.#exposure === "member" ? ts.findAncestor(string, ts.isDecorator) : undefined;
    const owner = decorator && ts.findAncestor(decorator, ts.isClassLikeDeclaration);
    const checker = owner && this.#checkerOf(owner);
    if (!owner || !checker) return undefined;
    if (this.#declarations.some((node) => ts.findAncestor(node, ts.isClassLikeDeclaration) === owner)) return decorator;
    return this.#holds(checker, checker.getTypeAtLocation(owner), false) ? decorator : undefined;
  }

  /** Undefined in a project that cannot see the symbol, whose files are only parsed. */
  #checkerOf(node: ts.Node): Checker | undefined {
    const { view, references } = this.#uses;
    const owner = view.layout.ownerOf(view.spanOf(node)?.path ?? "");
    return references.candidates.find(({ project }) => project.spec === owner)?.project.checker;
  }

  #isOurs(name: ts.Node): boolean {
    return this.#declarations.some((node) => node === name.parent || nameChildOf(node) === name);
  }

  #isGlobal(): boolean {
    return isGlobal(this.#declarations);
  }
}

/** Whether a script declares it, so that it is a property of the global object. */
export function isGlobal(declarations: readonly ts.Node[]): boolean {
  return declarations.some((node) => {
    const name = nameChildOf(node);
    const variable = name && ts.isIdentifier(name) ? variableOf(name) : undefined;
    return variable !== undefined && isGlobalVariable(variable);
  });
}
