import path from "node:path";
import * as ts from "typescript/ast";
import { languageOf, languagesPresent, sourceFilesOf } from "../../dist/languages/api/lookup.js";
import { symbolsOf } from "../../dist/languages/api/symbols.js";
import * as trees from "../../dist/languages/shared/tree/parse.js";
import { parseFile } from "../../dist/languages/typescript/compiler/parse.js";
import { isComponentFile } from "../../dist/languages/typescript/components/virtual-files.js";
import { walk } from "../../dist/languages/typescript/syntax/nodes.js";
import { loadedProjectionOf } from "../../dist/languages/typescript/virtual/projection.js";
import { matcherFor } from "../../dist/workspace/globs.js";
import { Task } from "../../dist/workspace/task.js";
import { isPlausible } from "./plausible.mjs";

const FILES_TRIED = 40;
const NUMBER_TYPES = { typescript: "number", python: "int", go: "int", rust: "i32", java: "int", csharp: "int" };
const CALLABLE = ["Function", "Method"];

const isScript = (file) => file.language === "typescript" && !isComponentFile(file.path);
const isScriptOrPython = (file) => isScript(file) || file.language === "python";
const isTopLevel = ({ parent, isLocal }) => !parent && !isLocal;
const isExported = ({ span }, file) => isScript(file) && file.document.text.startsWith("export ", span.start);
const isCallable = ({ kind }) => CALLABLE.includes(kind);
const isVariable = ({ kind, noun }) => ["Variable", "Constant"].includes(kind) && noun !== "parameter";
/** Those of callbacks and function types are among a function's children too, deeper in its brackets or after them. */
function parametersOf({ children, nameSpan }, { document: { text } }) {
  const isOwn = (start) => {
    let depth = 0;
    for (const [bracket] of text.slice(nameSpan.end, start).matchAll(/[()[\]{}]/g)) {
      depth += "([{".includes(bracket) ? 1 : -1;
      if (depth === 0 && bracket === ")") return false;
    }
    return depth === 1;
  };
  return children
    .filter((child) => child.noun === "parameter" && isOwn(child.nameSpan.start))
    .map(({ name }) => name)
    .filter((name) => !["self", "cls", "this"].includes(name));
}

function unusedParametersOf(symbol, file) {
  const words = file.document.text.slice(symbol.nameSpan.end, symbol.span.end).split(/[^\w$]+/);
  return parametersOf(symbol, file).filter((name) => words.indexOf(name) === words.lastIndexOf(name));
}

const atSymbol =
  (tool, accepts, extra = () => ({})) =>
  async (file) => {
    const symbol = file.choose((await file.symbols()).filter((each) => accepts(each, file)));
    return symbol && [tool, { nodeId: symbol.nodeId, ...extra(file, symbol) }];
  };
const atNode = (tool, role, extra) => (file) => {
  const span = file.choose(file.spansOf(role));
  return span && [tool, { path: file.path, range: file.document.range(span), ...extra(file) }];
};
const atFile = (kind, pattern) => (file) =>
  isScript(file) && pattern.test(file.document.text) && ["transform_plan", { kind, path: file.path }];
const extract = (kind, role) => atNode("extract_plan", role, (file) => ({ kind, name: file.freshName("part") }));

/** Each makes a tool call for a site in a file, or nothing where the file has no such site. */
export const OPERATIONS = {
  rename: atSymbol(
    "rename_plan",
    ({ kind, name }) =>
      kind !== "Constructor" && /^#?[\p{L}_$][\w$]*$/u.test(name) && !/^(default|_|self|cls|__\w+__)$/.test(name),
    (file, { name }) => ({ new_name: file.freshName(name) }),
  ),
  move_file(file) {
    const { dir, name, ext } = path.posix.parse(file.path);
    const [stem, ...suffixes] = name.split(/(?=\.|_test$)/);
    // Outside TS, JS and Python a folder is a package, so a file alone stays in its own.
    const folder = ["typescript", "python"].includes(file.language)
      ? file.choose([dir, path.posix.join(dir, "moved")])
      : dir;
    if (/^(__init__|__main__|mod|lib|main)$/.test(stem) && file.language !== "typescript") return undefined;
    return [
      "move_plan",
      {
        kind: "file",
        path: file.path,
        destination: path.posix.join(folder, file.freshName(stem) + suffixes.join("") + ext),
      },
    ];
  },
  move_directory(file) {
    const folder = path.posix.dirname(file.path);
    return folder.includes("/")
      ? ["move_plan", { kind: "directory", path: folder, destination: file.freshName(folder) }]
      : undefined;
  },
  move_symbol: atSymbol("move_plan", isTopLevel, (file) => {
    const { dir, ext: own } = path.posix.parse(file.path);
    const ext = isComponentFile(file.path) ? ".ts" : own;
    const sibling = ext === own && file.choose([undefined, file.choose(file.siblings)]);
    return sibling
      ? { destination: sibling }
      : { kind: "to_module", destination: path.posix.join(dir, file.freshName("part") + ext) };
  }),
  merge_files(file) {
    const destination = file.choose(file.siblings);
    return isScriptOrPython(file) && destination && ["move_plan", { kind: "merge", path: file.path, destination }];
  },
  move_method: atSymbol(
    "move_plan",
    ({ kind, parent }, file) => isScriptOrPython(file) && kind === "Method" && parent?.kind === "Class",
    (file) => ({ destination: file.choose([file.path, file.choose(file.siblings) ?? file.path]) }),
  ),
  move_into_class: atSymbol(
    "move_plan",
    (symbol, file) => isScriptOrPython(file) && isTopLevel(symbol) && symbol.kind === "Function",
    (file) => ({ into: file.freshName("Part") }),
  ),
  move_keeping_name: atSymbol(
    "move_plan",
    (symbol, file) => isScriptOrPython(file) && isTopLevel(symbol),
    (file) => ({ destination: file.path.replace(/[^/]*(?=\.\w+$)/, file.freshName("part")), keep_exported_name: true }),
  ),
  rename_keeping_name: atSymbol(
    "rename_plan",
    (symbol, file) => isTopLevel(symbol) && (file.language === "python" || isExported(symbol, file)),
    (file, { name }) => ({ new_name: file.freshName(name), keep_exported_name: true }),
  ),
  rename_returned_member(file) {
    const span = file.choose(file.spansOf("returnedMember"));
    const name = span && file.document.text.slice(span.start, span.end);
    const place = span && { path: file.path, ...file.document.range(span).start };
    return span && ["rename_plan", { ...place, symbol_kind: "Property", new_name: file.freshName(name) }];
  },
  rename_private: atSymbol(
    "rename_plan",
    ({ kind, name, parent }, file) =>
      isScript(file) && parent?.kind === "Class" && /^(Method|Property)$/.test(kind) && /^\w+$/.test(name),
    (_, { name }) => ({ new_name: `#${name}` }),
  ),
  replace_method: atSymbol("replace_method_plan", isCallable, ({ document }, { span }) => {
    const lead = document.text.slice(document.lineSpan(document.lineAt(span.start)).start, span.start);
    const text = (/^\s*$/.test(lead) ? lead : "") + document.text.slice(span.start, span.end);
    return { replacement: text.replace(/\((?=[^()]*\)\s*(\{|:|=>|->))/, "( ") };
  }),
  delete_symbol: atSymbol(
    "delete_plan",
    ({ isLocal }) => !isLocal,
    () => ({ kind: "symbol" }),
  ),
  unused_imports: (file) => ["delete_plan", { kind: "unused_imports", path: file.path }],
  dead_code: (file) => ["delete_plan", { kind: "dead_code", path: file.path }],
  extract_function: extract("function", "statement"),
  extract_variable: extract("variable", "expression"),
  extract_constant: extract("constant", "literal"),
  extract_occurrences: atNode("extract_plan", "operation", (file) => ({
    kind: "variable",
    name: file.freshName("part"),
    all_occurrences: true,
  })),
  extract_repeats(file) {
    const spans = file.choose([file.spansOf("statement"), file.spansOf("expression")]);
    const textOf = ({ start, end }) => file.document.text.slice(start, end);
    const texts = spans.map(textOf);
    const span = file.choose(spans.filter((each, index) => texts.lastIndexOf(textOf(each)) > index));
    const place = span && { path: file.path, range: file.document.range(span) };
    return span && ["extract_plan", { ...place, name: file.freshName("part"), all_occurrences: true }];
  },
  extract_type: (file) =>
    isScriptOrPython(file) &&
    atNode("extract_plan", "type", () => ({ kind: "type", name: file.freshName("Part"), all_occurrences: true }))(file),
  extract_component: atNode("extract_plan", "element", (file) => ({ kind: "component", name: file.freshName("Part") })),
  inline_type: atSymbol(
    "inline_plan",
    (symbol, file) =>
      file.language === "python"
        ? isTopLevel(symbol) && /^_?[A-Z][a-z]\w*$/.test(symbol.name) && symbol.kind !== "Class"
        : isScript(file) && symbol.kind === "Interface",
    () => ({ kind: "type" }),
  ),
  inline_variable: atSymbol("inline_plan", isVariable, () => ({ kind: "variable" })),
  inline_function: atSymbol(
    "inline_plan",
    ({ kind }) => kind === "Function",
    () => ({ kind: "function" }),
  ),
  reorder_parameters: atSymbol(
    "reorder_plan",
    (symbol, file) => isCallable(symbol) && parametersOf(symbol, file).length > 1,
    (file, symbol) => {
      const [first, second, ...rest] = parametersOf(symbol, file);
      return { kind: "parameters", order: [second, first, ...rest] };
    },
  ),
  add_parameter: atSymbol("signature_plan", isCallable, (file, symbol) => {
    const added = { name: `_${file.freshName("extra")}`, type: NUMBER_TYPES[file.language], value: "1" };
    const optional = ["typescript", "python", "csharp"].includes(file.language) ? [{ default: "0" }] : [];
    return { add: [{ ...added, ...file.choose([{ before: parametersOf(symbol, file)[0] }, ...optional]) }] };
  }),
  // Most parameters are used, and such a removal is only refused.
  remove_parameter: atSymbol(
    "signature_plan",
    (symbol, file) => isCallable(symbol) && unusedParametersOf(symbol, file).length > 0,
    (file, symbol) => ({ remove: [file.choose(unusedParametersOf(symbol, file))] }),
  ),
  gather_parameters: atSymbol(
    "signature_plan",
    (symbol, file) =>
      ["typescript", "python"].includes(file.language) && isCallable(symbol) && parametersOf(symbol, file).length > 1,
    (file) => ({ to_object: { name: file.freshName("Options") } }),
  ),
  sort_imports: (file) => ["reorder_plan", { kind: "imports", path: file.path }],
  to_named_export: atFile("to_named_export", /^export default /m),
  to_default_export: atSymbol(
    "transform_plan",
    (symbol, file) => isTopLevel(symbol) && isExported(symbol, file) && !/^export default /m.test(file.document.text),
    () => ({ kind: "to_default_export" }),
  ),
  bypass_barrel: atFile("bypass_barrel", /^export [*{][^;]*\bfrom /m),
  to_async: atSymbol("transform_plan", isCallable, () => ({ kind: "to_async" })),
  loop_to_iterator: atNode("transform_plan", "loop", () => ({ kind: "loop_to_iterator" })),
};

const TYPESCRIPT_ROLES = {
  statement: (node) => ts.isBlock(node.parent) && ts.isStatement(node),
  expression: (node) =>
    (ts.isCallExpression(node) ||
      ts.isConditionalExpression(node) ||
      ts.isBinaryExpression(node) ||
      ts.isNewExpression(node)) &&
    !ts.isExpressionStatement(node.parent),
  literal: (node) =>
    (ts.isNumericLiteral(node) || ts.isStringLiteral(node)) &&
    (ts.isExpression(node.parent) || ts.isReturnStatement(node.parent)),
  operation: (node) =>
    (ts.isBinaryExpression(node) || ts.isPropertyAccessExpression(node)) &&
    ts.isBinaryExpression(node.parent) &&
    node.parent.right === node,
  type: (node) => ts.isUnionTypeNode(node) || ts.isTypeLiteralNode(node) || ts.isFunctionTypeNode(node),
  returnedMember: (node) =>
    node.parent.name === node &&
    ts.isIdentifier(node) &&
    ts.isObjectLiteralExpression(node.parent.parent) &&
    ts.isReturnStatement(node.parent.parent.parent),
  element: (node) => ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node),
  loop: (node) => ts.isForOfStatement(node) || ts.isForStatement(node),
};

/** For the other languages, by the names that their grammars share. */
const GRAMMAR_ROLES = {
  statement: /^(expression|if|for)_statement$|^(let|short_var)_declaration$/,
  expression: /^(call|call_expression|method_invocation|binary_(operator|expression))$/,
  operation: /^binary_operator$/,
  type: /^(generic|union)_type$/,
  literal: /^(integer|float|(int|(decimal_)?integer)_literal)$/,
};

export class SitePicker {
  #workspace;
  #isIncluded;
  #isPlausible;
  #state;
  #names = 0;

  constructor(workspace, { seed, within, filter, plausible }) {
    this.#workspace = workspace;
    const matches = filter === undefined ? () => true : matcherFor(workspace.root, filter);
    this.#isIncluded = (file) => file.startsWith(within) && matches(file);
    this.#isPlausible = plausible ? isPlausible : async () => true;
    this.#state = seed >>> 0;
  }

  /** A tool call for the operation on the tree as it is now, and whether its site is in typed code. */
  async pick(operation) {
    const context = { workspace: this.#workspace, snapshot: this.#workspace.snapshot(), task: new Task() };
    try {
      const code = languagesPresent(context).filter(({ capabilities }) => capabilities.rename);
      const byLanguage = await Promise.all(code.map((language) => sourceFilesOf(context, language)));
      const [files = []] = byLanguage.map((all) => all.filter(this.#isIncluded)).sort((a, b) => b.length - a.length);
      for (let tries = 0; tries < FILES_TRIED && files.length > 0; tries++) {
        const file = this.#choose(files);
        const request =
          context.snapshot.tryDocument(file) && (await OPERATIONS[operation](this.#describe(context, file, files)));
        if (request && (await this.#isPlausible(context, request, file)))
          return { request, typing: typingOf(file, context.snapshot.text(file)) };
      }
      return undefined;
    } finally {
      this.#workspace.endCall();
    }
  }

  #describe(context, file, files) {
    const language = languageOf(this.#workspace, file).id;
    const document = context.snapshot.document(file);
    const isSibling = (other) =>
      other !== file && path.dirname(other) === path.dirname(file) && path.extname(other) === path.extname(file);
    return {
      path: file,
      language,
      document,
      siblings: files.filter(isSibling),
      choose: (items) => this.#choose(items),
      freshName: (stem) => `${stem}${/^[A-Z_\d]{2,}$/.test(stem) ? "ZZ" : "zz"}${++this.#names}`,
      symbols: async () => (await symbolsOf(context, file)).all.filter(({ isImport }) => !isImport),
      spansOf: (role) =>
        language === "typescript" ? typescriptSpans(context, file, role) : grammarSpans(language, document, role),
    };
  }

  /** A linear congruential generator, of whose output only the high bits are used. */
  #choose(items) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((this.#state / 2 ** 32) * items.length)];
  }
}

/** A Python file counts as typed if most of its functions say what they return. */
function typingOf(file, text) {
  if (/\.[cm]?jsx?$/.test(file)) return "untyped";
  if (!file.endsWith(".py")) return "typed";
  const count = (pattern) => text.match(pattern)?.length ?? 0;
  return 2 * count(/\)\s*->/g) > count(/^\s*(async )?def /gm) ? "typed" : "untyped";
}

/** In a component, only the scripts are sites. */
function typescriptSpans(context, file, role) {
  const spans = [];
  const { length } = context.snapshot.text(file);
  const snapshot = loadedProjectionOf(context)?.virtual ?? context.snapshot;
  walk(parseFile({ ...context, snapshot }, file), (node) => {
    if (node.parent && node.end <= length && TYPESCRIPT_ROLES[role](node))
      spans.push({ start: node.getStart(), end: node.end });
  });
  return spans;
}

function grammarSpans(language, document, role) {
  const below = (node) => node.children().flatMap((child) => [child, ...below(child)]);
  const kinds = GRAMMAR_ROLES[role];
  return kinds
    ? below(trees.parseDocument(language, document))
        .filter((node) => kinds.test(trees.kindOf(node)))
        .map(trees.spanOf)
    : [];
}
