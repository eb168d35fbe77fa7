import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import { endsLine } from "../../../shared/text/removal.js";
import { indentOf } from "../../rewrite/indentation.js";
import { styleOf } from "../../rewrite/style.js";
import { isDocComment, leadingCommentsOf, writtenEndOf } from "../../syntax/comments.js";
import { overloadsBefore } from "../../syntax/declarations.js";
import { childrenOf, hasModifier, nameChildOf, spanOf, unwrap } from "../../syntax/nodes.js";
import { type FunctionSite, heldValueOf, wrappedBy } from "./function-site.js";
import { decoratorsEndOf, type Setting, Snippet } from "./snippet.js";

const { ExportKeyword, DefaultKeyword, StaticKeyword, PrivateKeyword, ProtectedKeyword } = ts.SyntaxKind;

interface Substitution {
  old: ts.Node;
  snippet: Snippet;
  /** What in the snippet stands for `old`. */
  main: ts.Node;
}

/** The replacement is a declaration of the same sort or, where a variable or property holds the function, a value. */
export function replaceDeclaration(context: DraftContext, site: FunctionSite, replacement: string): void {
  const { path, value, holder, outer } = site;
  const unit = styleOf(outer.getSourceFile()).indentUnit;
  const parseAs = (setting: Setting): Snippet =>
    new Snippet(context, path, replacement, setting).fitted(indentOf(outer), unit);
  const snippet = parseAs(settingOf(site));
  // `export default function () {}` has no name either, and its replacement may leave out the keywords.
  const isHeld = holder !== value || ts.isFunctionExpression(value) || (ts.isFunctionDeclaration(value) && !value.name);
  const part = (isHeld && asNewValue(site, parseAs("statements"))) || asDeclarator(site, snippet);
  if (part) (ts.isVariableStatement(part.old) ? writeWhole : writePart)(context, site, part);
  else if (snippet.parses) writeWhole(context, site, { old: outer, snippet, main: requireMainNode(site, snippet) });
  // The verifier says what is wrong with it, and where.
  else context.draft.changes.replace({ path, ...spanOf(outer) }, snippet.text);
}

/** `(a) => b`, `function (a) {}` or `name = (a) => b`. */
function asNewValue({ name, value, holder, outer }: FunctionSite, snippet: Snippet): Substitution | undefined {
  const [only, ...others] = snippet.nodes;
  if (!only || others.length > 0) return undefined;
  const main = ts.isExpressionStatement(only) ? only.expression : only;
  if (holder === value && ts.isFunctionDeclaration(value))
    return ts.isFunctionDeclaration(main) && !nameIn(main) && !snippet.parses
      ? { old: value, snippet, main }
      : undefined;
  const held = heldValueOf(holder) ?? value;
  if (wrappedBy(main)) return { old: held, snippet, main };
  // A declaration in place of `const f = memo(…)` would drop the wrapper.
  const canBeDeclared =
    held === value &&
    (ts.isVariableStatement(outer) || ts.isExportAssignment(outer)) &&
    ts.isFunctionDeclaration(main) &&
    nameIn(main);
  if (isFunctionValue(main) && !canBeDeclared) return { old: value, snippet, main };
  const isDeclarator = ts.isVariableDeclaration(holder) && ts.isBinaryExpression(main) && main.left.getText() === name;
  return isDeclarator ? { old: holder, snippet, main } : undefined;
}

/** For `a` in `const a = () => 1, b = 2`, whose statement has to stay. */
function asDeclarator(site: FunctionSite, snippet: Snippet): Substitution | undefined {
  const { path, name, holder, outer } = site;
  if (settingOf(site) !== "statements" || ts.isStatement(outer) || !snippet.parses) return undefined;
  const [only, ...others] = snippet.nodes;
  const declarators = only && ts.isVariableStatement(only) ? only.declarationList.declarations : undefined;
  const main = declarators?.find((each) => nameIn(each) === name);
  if (main && others.length === 0 && declarators?.length === 1) return { old: holder, snippet, main };
  // A replacement that declares all of them again stands for the statement.
  const statement = holder.parent.parent;
  const namesOf = (list: readonly ts.Node[]): string => list.map(nameIn).join();
  if (only && declarators && others.length === 0 && ts.isVariableStatement(statement)) {
    if (namesOf(declarators) === namesOf(statement.declarationList.declarations))
      return { old: statement, snippet, main: only };
  }
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    `${name} shares its statement with other code. Give only its new value, or one variable declaration of ${name}.`,
    { path },
  );
}

/** Only `main` and the comments above it are taken from the snippet. */
function writePart({ draft }: DraftContext, { path, outer }: FunctionSite, { old, snippet, main }: Substitution): void {
  const comments = snippet.slice(0, snippet.nodes[0]?.getStart());
  const list = outer.parent;
  const commented = ts.isVariableDeclarationList(list) && list.declarations[0] === outer ? list.parent : outer;
  const above = {
    path,
    start: leadingCommentsOf(commented)[0]?.start ?? commented.getStart(),
    end: commented.getStart(),
  };
  if (comments !== "") draft.changes.replace(above, mergeComments(commented, comments));
  const exported = childrenOf(main).findLast(({ kind }) => kind === ExportKeyword || kind === DefaultKeyword);
  const code = snippet.slice(exported?.end ?? main.getStart(), main.end).trimStart();
  draft.changes.replace({ path, ...spanOf(old) }, exportKeywordsOf(old) + code);
}

function writeWhole({ draft }: DraftContext, site: FunctionSite, { old, snippet, main }: Substitution): void {
  const { text } = old.getSourceFile();
  // Signatures that the replacement brings take the place of the old ones.
  const signatures = overloadsBefore(main);
  if (site.overloads.length > 0 && signatures.length === 0 && !(site.value as { body?: ts.Node }).body) {
    throw new MortiseError(
      "E_AMBIGUOUS_SYMBOL",
      `${site.name} has ${site.overloads.length + 1} signatures and no implementation. Give all of them, or change one with text_edit_plan.`,
      { path: site.path },
    );
  }
  const oldFirst = (signatures.length > 0 && site.overloads[0]) || old;
  const newFirst = signatures[0] ?? main;
  const commentsStart = leadingCommentsOf(newFirst)[0]?.start ?? newFirst.getStart();
  const comments = mergeComments(oldFirst, snippet.slice(commentsStart, newFirst.getStart()));

  let code = snippet.slice(0, commentsStart) + comments;
  let copied = newFirst.getStart();
  for (const node of [...signatures, main]) {
    code += snippet.slice(copied, node.getStart());
    if (node === main && !childrenOf(main).some(ts.isDecorator))
      code += text.slice(old.getStart(), decoratorsEndOf(old));
    if (exportKeywordsOf(node) === "") code += exportKeywordsOf(old);
    copied = node.getStart();
  }
  const last = snippet.nodes.at(-1) ?? main;
  const end = writtenEndOf(old);
  // The comma after a property is the object's, and stays.
  const tail = snippet.slice(last.end).replace(/^\s*,/, "");
  code += snippet.slice(copied, last.end) + terminatorFor(last, old) + tail;
  if (tail.includes("//") && !endsLine(text, end)) code += `\n${indentOf(old)}`;

  const replaced: Span = { start: leadingCommentsOf(oldFirst)[0]?.start ?? oldFirst.getStart(), end };
  const oldComments = text.slice(replaced.start, oldFirst.getStart());
  const kept = code.startsWith(oldComments) ? oldComments.length : 0;
  draft.changes.replace({ path: site.path, start: replaced.start + kept, end }, code.slice(kept));
  warnOfLostTraits(draft, site, main);
}

/** The comments above `old`, joined with new ones: a new doc comment takes the old one's place, and none is doubled. */
function mergeComments(old: ts.Node, added: string): string {
  const { text } = old.getSourceFile();
  const bringsDoc = /^\s*\/\*\*(?!\/)/m.test(added);
  const comments = leadingCommentsOf(old);
  const addedLines = new Set(added.split(/[\r\n]+/).map((line) => line.trim()));
  const kept = comments.flatMap((comment, index) => {
    const lines = text.slice(comment.start, comment.end).split(/[\r\n]+/);
    const isReplaced = (bringsDoc && isDocComment(text, comment)) || lines.every((line) => addedLines.has(line.trim()));
    return isReplaced
      ? []
      : [{ comment, text: text.slice(comment.start, comments[index + 1]?.start ?? old.getStart()) }];
  });
  // What stood below the doc comment, such as a linter's directive, stays next to the code.
  const doc = bringsDoc ? comments.find((each) => isDocComment(text, each)) : undefined;
  const isBelow = ({ comment }: (typeof kept)[number]): boolean => doc !== undefined && comment.start > doc.start;
  const join = (some: typeof kept): string => some.map((each) => each.text).join("");
  return join(kept.filter((each) => !isBelow(each))) + added + join(kept.filter(isBelow));
}

function exportKeywordsOf(node: ts.Node): string {
  if (ts.isExportAssignment(node)) return "export default ";
  if (!hasModifier(node, ExportKeyword)) return "";
  return hasModifier(node, DefaultKeyword) ? "export default " : "export ";
}

/** A semicolon that the new statement lacks: the old one had it, or the next line would continue it. */
function terminatorFor(node: ts.Node, old: ts.Node): string {
  const { text } = old.getSourceFile();
  const end = writtenEndOf(old);
  const isWanted = text[end - 1] === ";" || /[([`*]/.test(text.charAt(ts.skipTrivia(text, end)));
  const takesOne = ts.isVariableStatement(node) || ts.isExpressionStatement(node) || ts.isPropertyDeclaration(node);
  return isWanted && (takesOne || ts.isMethodSignatureDeclaration(node)) && !/[;,]$/.test(node.getText()) ? ";" : "";
}

function warnOfLostTraits(draft: DraftContext["draft"], { path, name, outer }: FunctionSite, main: ts.Node): void {
  const place = { path, offset: outer.getStart() };
  const newName = nameIn(main);
  if (newName !== undefined && newName !== name)
    draft.warn(
      "name_changed",
      `The replacement calls ${name} ${newName}. To have its uses follow, use rename_plan.`,
      place,
    );
  for (const kind of [StaticKeyword, PrivateKeyword, ProtectedKeyword]) {
    if (hasModifier(outer, kind) && !hasModifier(main, kind))
      draft.warn("modifier_dropped", `${name} was ${ts.tokenToString(kind)}, and the replacement is not.`, place);
  }
}

function settingOf({ outer: { parent } }: FunctionSite): Setting {
  if (ts.isClassLikeDeclaration(parent)) return "members";
  if (ts.isObjectLiteralExpression(parent)) return "properties";
  return ts.isInterfaceDeclaration(parent) || ts.isTypeLiteralNode(parent) ? "signatures" : "statements";
}

/** Among helpers and overloads, the last that has the name; else the last function of any name. */
function requireMainNode({ path, name }: FunctionSite, { nodes, escapes }: Snippet): ts.Node {
  const candidates = nodes.filter((node) => ts.isFunctionLike(node) || heldValueOf(holderIn(node)) !== undefined);
  const isFunction = (node: ts.Node): boolean => ts.isFunctionLike(heldValueOf(holderIn(node)) ?? node);
  const main = candidates.findLast((node) => nameIn(node) === name) ?? candidates.findLast(isFunction);
  if (main && !escapes) return main;
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    `The replacement is not a declaration that can stand for ${name}. Give all of it, signature included, or use mode replace-body. To remove it, use delete_plan.`,
    { path },
  );
}

function holderIn(node: ts.Node): ts.Node {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations[0] ?? node;
  return ts.isExpressionStatement(node) ? node.expression : node;
}

function nameIn(node: ts.Node): string | undefined {
  const holder = holderIn(node);
  if (ts.isConstructorDeclaration(holder)) return "constructor";
  return nameChildOf(ts.isBinaryExpression(holder) ? holder.left : holder)
    ?.getText()
    .replace(/^["']|["']$/g, "");
}

function isFunctionValue(node: ts.Node): boolean {
  const inner = unwrap(node);
  return ts.isArrowFunction(inner) || ts.isFunctionExpression(inner) || ts.isFunctionDeclaration(inner);
}
