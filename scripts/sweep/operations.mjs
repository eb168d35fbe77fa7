// What the sweep asks of Mortise, and at which kind of site.
import path from "node:path";
import { isComponentFile } from "../../dist/languages/typescript/components/virtual-files.js";

const NUMBER_TYPES = { typescript: "number", python: "int", go: "int", rust: "i32", java: "int", csharp: "int" };
const CALLABLE = ["Function", "Method"];

const isScript = (file) => file.language === "typescript" && !isComponentFile(file.path);
const isScriptOrPython = (file) => isScript(file) || file.language === "python";
/** The outline also puts at the top the members of `module.exports = { … }`, and the names that `require` gives. */
const isTopLevel = ({ parent, isLocal, kind, nameSpan }, { document: { text } }) =>
  !parent && !isLocal && kind !== "Property" && !/^\s*=\s*require\(/.test(text.slice(nameSpan.end, nameSpan.end + 20));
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
  return span && [tool, { path: file.path, range: file.document.range(span), ...extra(file, span) }];
};
const atFile = (kind, pattern) => (file) =>
  isScript(file) && pattern.test(file.document.text) && ["transform_plan", { kind, path: file.path }];
/** React wants a function that calls a hook to be named like one. */
const partName = (file, { start, end }) =>
  file.freshName(/\buse[A-Z]\w*[(<]/.test(file.document.text.slice(start, end)) ? "usePart" : "part");
const extract = (kind, role) => atNode("extract_plan", role, (file, span) => ({ kind, name: partName(file, span) }));

/** Outside code may call an export with no importer, a member of a derived class, or what a decorator registers. */
function mayBeCalledFromOutside(symbol, file) {
  const { name, parent, span, nameSpan, isLocal } = symbol;
  const { text } = file.document;
  if (isLocal || symbol.kind === "Constructor" || !/^(?!default$|__)[\w$]+$/.test(name)) return false;
  const isDecorated = /^\s*@/.test(text.slice(span.start, nameSpan.start));
  if (!parent)
    return isDecorated || ((file.language === "python" || isExported(symbol, file)) && !file.isMentioned(name));
  const heading = text.slice(parent.nameSpan.end, parent.children[0].span.start);
  return parent.kind === "Class" && (isDecorated || /^\(|\b(extends|implements)\b/.test(heading));
}

const isUnimported = (file) => !file.isMentioned(path.posix.parse(file.path).name);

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
    const isUntyped = /\.(vue|svelte)$/.test(own) && !/\blang=.ts/.test(file.document.text);
    const ext = isComponentFile(file.path) ? (isUntyped ? ".js" : ".ts") : own;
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
    (symbol, file) => isScriptOrPython(file) && isTopLevel(symbol, file) && symbol.kind === "Function",
    (file) => ({ into: file.freshName("Part") }),
  ),
  move_keeping_name: atSymbol(
    "move_plan",
    (symbol, file) => isScriptOrPython(file) && isTopLevel(symbol, file),
    (file) => ({ destination: file.path.replace(/[^/]*(?=\.\w+$)/, file.freshName("part")), keep_exported_name: true }),
  ),
  rename_keeping_name: atSymbol(
    "rename_plan",
    (symbol, file) => isTopLevel(symbol, file) && (file.language === "python" || isExported(symbol, file)),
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
    return span && ["extract_plan", { ...place, name: partName(file, span), all_occurrences: true }];
  },
  extract_type: (file) =>
    isScriptOrPython(file) &&
    atNode("extract_plan", "type", () => ({ kind: "type", name: file.freshName("Part"), all_occurrences: true }))(file),
  extract_component: atNode("extract_plan", "element", (file) => ({ kind: "component", name: file.freshName("Part") })),
  inline_type: atSymbol(
    "inline_plan",
    (symbol, file) =>
      file.language === "python"
        ? isTopLevel(symbol, file) && /^_?[A-Z][a-z]\w*$/.test(symbol.name) && symbol.kind !== "Class"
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
    (symbol, file) =>
      isTopLevel(symbol, file) && isExported(symbol, file) && !/^export default /m.test(file.document.text),
    () => ({ kind: "to_default_export" }),
  ),
  bypass_barrel: atFile("bypass_barrel", /^export [*{][^;]*\bfrom /m),
  to_async: atSymbol("transform_plan", isCallable, () => ({ kind: "to_async" })),
  loop_to_iterator: atNode("transform_plan", "loop", () => ({ kind: "loop_to_iterator" })),
  rewrite: (file) =>
    isScript(file) &&
    / !== /.test(file.document.text) && [
      "rewrite_plan",
      { find: "$A !== $B", replace: "!($A === $B)", path: file.path },
    ],
  // These look for trouble, so they are never filtered, and their doubt is counted apart.
  outside_rename: atSymbol("rename_plan", mayBeCalledFromOutside, (file, { name }) => ({
    new_name: file.freshName(name),
  })),
  outside_delete: atSymbol("delete_plan", mayBeCalledFromOutside, () => ({ kind: "symbol" })),
  outside_move_file: (file) => isUnimported(file) && OPERATIONS.move_file(file),
  outside_delete_file: (file) => isUnimported(file) && ["delete_plan", { kind: "file", path: file.path }],
};

export const isOutside = (operation) => operation.startsWith("outside_");
