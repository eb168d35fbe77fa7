import { createRequire } from "node:module";
import { parse, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";
import { MortiseError } from "../../../workspace/errors.js";
import type { Span, TextFile } from "../../../workspace/text-file.js";
import { joinDedentedLines } from "./python-brackets.js";

export type SyntaxNode = SgNode;

const GRAMMARS = ["python", "go", "rust", "java", "csharp", "swift", "markdown"] as const;
export type Grammar = (typeof GRAMMARS)[number];

type Registration = Parameters<typeof registerDynamicLanguage>[0][string];

const require = createRequire(import.meta.url);
const trees = new WeakMap<TextFile, { grammar: Grammar; root: WeakRef<SyntaxNode> }>();
let installed: ReadonlySet<string> | undefined;

/** The syntax tree of a file. Its offsets are UTF-16 units, like all others. */
export function parseDocument(grammar: Grammar, document: TextFile): SyntaxNode {
  const cached = trees.get(document);
  const root = (cached?.grammar === grammar ? cached.root.deref() : undefined) ?? parseText(grammar, document.text);
  trees.set(document, { grammar, root: new WeakRef(root) });
  return root;
}

export function parseText(grammar: Grammar, text: string): SyntaxNode {
  installed ??= registerGrammars();
  if (!installed.has(grammar)) throw missingGrammarError(grammar);
  // The grammars know only LF and CRLF. A lone CR becomes LF, which keeps every offset.
  const source = text.replace(/\r(?!\n)/g, "\n");
  const root = parse(grammar, source).root();
  const joined = grammar === "python" ? joinDedentedLines(source) : source;
  const rule = { any: [{ kind: "ERROR" }, { pattern: "$$NODE", regex: "^$" }] };
  return joined !== source && root.find({ rule }) ? parse(grammar, joined).root() : root;
}

/** Installing again cannot help where the package is there, and has no build that this machine can load. */
export function missingGrammarError(grammar: string): MortiseError {
  const name = `@ast-grep/lang-${grammar}`;
  try {
    require.resolve(name);
  } catch {
    const install = `npm install ${name}`;
    const message = `The ${grammar} grammar is not installed. Add it beside Mortise: ${install}`;
    return new MortiseError("E_NOT_SUPPORTED", message, { grammar, install });
  }
  const message = `The ${grammar} grammar is installed, but has no build for ${process.platform} on ${process.arch}. Compile it with the tree-sitter CLI, by running "tree-sitter build -o parser.so" in the folder of ${name}.`;
  return new MortiseError("E_NOT_SUPPORTED", message, { grammar });
}

export function spanOf(node: SyntaxNode): Span {
  const { start, end } = node.range();
  return { start: start.index, end: end.index };
}

export function kindOf(node: SyntaxNode | null | undefined): string {
  return node ? String(node.kind()) : "";
}

export function childrenOfKind(node: SyntaxNode | null | undefined, ...kinds: string[]): SyntaxNode[] {
  return node?.children().filter((child) => kinds.includes(kindOf(child))) ?? [];
}

/** The nodes of these kinds at any depth, in source order. It searches natively, which is far quicker than a walk. */
export function descendantsOfKind(node: SyntaxNode, ...kinds: string[]): SyntaxNode[] {
  return node.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
}

/** ast-grep takes only the first registration of a process, so all grammars go in together. */
function registerGrammars(): Set<string> {
  const registrations = Object.fromEntries(GRAMMARS.flatMap((grammar) => loadGrammar(grammar)));
  registerDynamicLanguage(registrations);
  return new Set(Object.keys(registrations));
}

function loadGrammar(grammar: Grammar): [string, Registration][] {
  // Some grammar packages log as they find their library, and stdout may be carrying JSON.
  const { log, debug } = console;
  Object.assign(console, { log: () => undefined, debug: () => undefined });
  try {
    return [[grammar, { ...(require(`@ast-grep/lang-${grammar}`) as Registration) }]];
  } catch {
    return [];
  } finally {
    Object.assign(console, { log, debug });
  }
}
