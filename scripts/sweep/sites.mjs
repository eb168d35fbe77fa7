import fs from "node:fs";
import path from "node:path";
import * as ts from "typescript/ast";
import { languageOf, languagesPresent, sourceFilesOf } from "../../dist/languages/api/lookup.js";
import { symbolsOf } from "../../dist/languages/api/symbols.js";
import * as trees from "../../dist/languages/shared/tree/parse.js";
import { parseFile } from "../../dist/languages/typescript/compiler/parse.js";
import { walk } from "../../dist/languages/typescript/syntax/nodes.js";
import { loadedProjectionOf } from "../../dist/languages/typescript/virtual/projection.js";
import { matcherFor } from "../../dist/workspace/globs.js";
import { findWord } from "../../dist/workspace/mentions.js";
import { Task } from "../../dist/workspace/task.js";
import { isOutside, OPERATIONS } from "./operations.mjs";
import { isPlausible } from "./plausible.mjs";

const FILES_TRIED = 40;
/** How many times as often a file is picked if the tests execute most of it. */
const EXECUTED_WEIGHT = 4;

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
  #executed;
  #state;
  #names = 0;

  constructor(workspace, { seed, within, filter, plausible, coverage }) {
    this.#workspace = workspace;
    const matches = filter === undefined ? () => true : matcherFor(workspace.root, filter);
    this.#isIncluded = (file) => file.startsWith(within) && matches(file);
    this.#isPlausible = plausible ? isPlausible : async () => true;
    this.#executed = new Set(coverage ? executedFiles(workspace.root, coverage) : []);
    this.#state = seed >>> 0;
  }

  /** A tool call for the operation on the tree as it is now, and whether its site is in typed code. */
  async pick(operation) {
    const picked = await this.find(async (file, context) => {
      const request = await OPERATIONS[operation](file);
      const isWanted = request && (isOutside(operation) || (await this.#isPlausible(context, request, file.path)));
      return isWanted && { request, typing: typingOf(file.path, file.document.text) };
    });
    return picked?.found;
  }

  /** Tries random files of the main language until `look` finds something in one. */
  async find(look) {
    const context = { workspace: this.#workspace, snapshot: this.#workspace.snapshot(), task: new Task() };
    try {
      const code = languagesPresent(context).filter(({ capabilities }) => capabilities.rename);
      const byLanguage = await Promise.all(code.map((language) => sourceFilesOf(context, language)));
      const [files = []] = byLanguage.map((all) => all.filter(this.#isIncluded)).sort((a, b) => b.length - a.length);
      const weighted = files.flatMap((file) => Array(this.#executed.has(file) ? EXECUTED_WEIGHT : 1).fill(file));
      for (let tries = 0; tries < FILES_TRIED && files.length > 0; tries++) {
        const file = this.#choose(weighted);
        const found = context.snapshot.tryDocument(file) && (await look(this.#describe(context, file, files), context));
        if (found) return { found, file };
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
      isMentioned: (word) =>
        files.some(
          (other) => other !== file && findWord(context.snapshot.tryDocument(other)?.text ?? "", word).length > 0,
        ),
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

/** The files of an lcov report in which at least half of the lines ran. */
function executedFiles(root, report) {
  const records = fs.readFileSync(report, "utf8").split("end_of_record");
  const field = (record, name) => new RegExp(`^${name}:(.*)`, "m").exec(record)?.[1];
  return records
    .filter((record) => field(record, "LH") > 0 && 2 * field(record, "LH") >= field(record, "LF"))
    .map((record) => path.relative(root, path.resolve(root, field(record, "SF"))));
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
