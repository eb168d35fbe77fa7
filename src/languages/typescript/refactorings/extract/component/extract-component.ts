//                                                       interface RowProps {
//                                                         item: Item;
//                                                       }
//
//   items.map((item) => (                               function Row({ item }: RowProps) {
//     <li key={item.id}>{item.name}</li>        →         return <li>{item.name}</li>;
//   ))                                                  }
//
//                                                       items.map((item) => <Row key={item.id} item={item} />)

import * as ts from "typescript/ast";
import { MortiseError } from "../../../../../workspace/errors.js";
import type { DraftContext } from "../../../../api/language.js";
import type { ExtractRequest } from "../../../../api/refactorings.js";
import { indentAt, type Pieces } from "../../../../shared/text/indentation.js";
import { viewOf } from "../../../compiler/compiler.js";
import { topLevelStatementOf } from "../../../modules/import-bindings.js";
import { guardProjectsOf } from "../../../projects/guards.js";
import { joinText } from "../../../rewrite/rewriter.js";
import { code } from "../../../rewrite/values.js";
import { commentedSpanOf } from "../../../syntax/comments.js";
import { overloadsBefore } from "../../../syntax/declarations.js";
import { isJavaScript } from "../../../syntax/file-types.js";
import { assertValidName } from "../../../syntax/names.js";
import { warnOfKeptCopy } from "../copies.js";
import type { ExtractRewriter } from "../extract-rewriter.js";
import { nameConflicts } from "../obstacles.js";
import { draftSpellings } from "../spellings.js";
import { declarationText, typeParametersOf } from "../type.js";
import { composeType, type WrittenType } from "../type-writer.js";
import { checkSurroundings, obstaclesToRendering } from "./hazards.js";
import { type Markup, selectMarkup } from "./markup.js";
import { type Prop, propsOf, typesOfProps } from "./props.js";
import { type Repeat, repeatsOf } from "./repeats.js";

const MAX_LINE = 80;

export async function extractComponent(context: DraftContext, request: Omit<ExtractRequest, "kind">): Promise<void> {
  const { selection, name, allOccurrences } = request;
  assertValidName(name, "variable");
  if (!/^\p{Lu}/u.test(name))
    throw new MortiseError("E_INVALID_NAME", `JSX would read ${name} as an HTML tag. Start it with a capital letter.`, {
      name,
    });
  const file = viewOf(context).open(selection.path);
  const { sourceFile, path, project } = file;
  const library = /@jsxImportSource\s+(\S+)/.exec(sourceFile.text)?.[1] ?? project.spec.config?.options.jsxImportSource;
  if (/solid|vue|qwik/.test(String(library)))
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `The props of ${library} do not work as React's do. Extract a function instead.`,
      { path },
    );
  const markup = selectMarkup(context.snapshot, file, selection);
  const [first] = markup.nodes;
  const props = propsOf(markup);
  const repeats = allOccurrences ? repeatsOf(context, file, markup, props, name) : [];
  const [earliest = first] = [first, ...repeats.map((each) => each.markup.nodes[0])].sort((a, b) => a.pos - b.pos);
  const statement = topLevelStatementOf(earliest);
  const anchor = overloadsBefore(statement)[0] ?? statement;
  checkSurroundings(context, file, markup);
  guardProjectsOf(context, [path]);

  const typeName = freeTypeName(`${name}Props`, sourceFile);
  const typings = isJavaScript(path) || props.length === 0 ? [undefined] : typesOfProps(context, file, props);
  const write = (rewriter: ExtractRewriter, types: WrittenType[] | undefined, replaced: readonly Repeat[]): void => {
    const { semicolon } = rewriter.style;
    const element = elementText(rewriter, markup, name, props);
    const fields = props.map(({ key, local }) => (key === local ? key : `${key}: ${local}`));
    const all = types && composeType(types, () => "");
    const generics = typeParametersOf(
      [],
      all?.names.flatMap(({ declarations }) => declarations[0]?.parent ?? []),
    );
    const [declared = "", given = ""] = [generics.map(declarationText), generics.map((each) => each.name.text)].map(
      (texts) => (texts.length > 0 ? `<${texts.join(", ")}>` : ""),
    );
    const members = types?.map((type, at) => `${props[at]?.key}: ${rewriter.use(type)}${semicolon}`);
    const annotation = members ? `: ${typeName}${given}` : "";
    const flat = `function ${name}${declared}(${fields.length > 0 ? `{ ${fields.join(", ")} }${annotation}` : ""}) `;
    const head =
      flat.length < MAX_LINE
        ? flat
        : code`function ${name}${declared}(${rewriter.block(
            fields.map((field) => `${field},`),
            first,
          )}${annotation}) `;
    const component = code`${head}${rewriter.block([bodyText(rewriter, markup, props)], first)}`;
    const declaration = members ? code`interface ${typeName}${declared} ${rewriter.block(members, first)}\n\n` : [];
    rewriter.insert(commentedSpanOf(anchor).start, "", [declaration, component, "\n\n"]);
    standIn(rewriter, markup, element);
    for (const copy of repeats) {
      if (replaced.includes(copy)) standIn(rewriter, copy.markup, elementText(rewriter, copy.markup, name, copy.props));
      else warnOfKeptCopy(rewriter.context, file, copy.markup.nodes[0], name);
    }
  };
  // A copy whose values have other types may not compile.
  const fitting = repeats.filter(({ fits }) => fits);
  const groups = (fitting.length > 0 ? [fitting, []] : [[]]).map((replaced) => ({
    spellings: typings.map((types) => (rewriter: ExtractRewriter) => write(rewriter, types, replaced)),
  }));
  const obstacles = [...nameConflicts(file, name, sourceFile, first), ...obstaclesToRendering(file, markup, props)];
  await draftSpellings(context, file, first, groups, obstacles);
  // The props are declared anew.
  for (const { local } of props) context.draft.boundNames.delete(local);
  context.draft.bindVariable(name);
}

function freeTypeName(wanted: string, { text }: ts.SourceFile): string {
  let name = wanted;
  for (let number = 2; text.includes(name); number++) name = `${wanted}${number}`;
  return name;
}

function elementText(rewriter: ExtractRewriter, { key, nodes }: Markup, name: string, props: readonly Prop[]): Pieces {
  const attributes = [
    ...(key ? [rewriter.textOf(key)] : []),
    ...props.map(({ key, local, call }) => code`${key}={${call ? rewriter.textOf(call) : local}}`),
  ];
  const flat = code`<${joinText([name, ...attributes], " ")} />`;
  const width = flat.reduce((sum, piece) => sum + (typeof piece === "string" ? piece : piece.text).length, 0);
  if (indentAt(rewriter.file.sourceFile.text, nodes[0].getStart()).length + width <= MAX_LINE || attributes.length < 2)
    return flat;
  return code`${rewriter.indented(code`<${name}\n${joinText(attributes, "\n")}`, nodes[0])}\n/>`;
}

function bodyText(rewriter: ExtractRewriter, { form, nodes, key }: Markup, props: readonly Prop[]): Pieces {
  const [first] = nodes;
  const file = first.getSourceFile();
  const inner = rewriter.fork();
  for (const { call, local } of props) if (call) inner.replace(call, local);
  if (key) inner.replace({ file, start: key.pos, end: key.end }, "");
  const text = inner.textOf({ file, start: first.getStart(), end: (nodes.at(-1) ?? first).end });
  if (form === "statements") return text;
  const isTall = text.some((piece) => (typeof piece === "string" ? piece : piece.text).includes("\n"));
  const fragment = isTall ? code`${rewriter.indented(code`<>\n${text}`, first)}\n</>` : code`<>${text}</>`;
  const value = form === "children" ? fragment : text;
  const { semicolon } = rewriter.style;
  return isTall
    ? code`${rewriter.indented(code`return (\n${value}`, first)}\n)${semicolon}`
    : code`return ${value}${semicolon}`;
}

function standIn(rewriter: ExtractRewriter, { form, nodes }: Markup, element: Pieces): void {
  const [first] = nodes;
  const stretch = { file: first.getSourceFile(), start: first.getStart(), end: (nodes.at(-1) ?? first).end };
  const isFlat = !element.some((piece) => typeof piece === "string" && piece.includes("\n"));
  if (form === "statements") rewriter.replace(stretch, code`return ${element}${rewriter.style.semicolon}`);
  else if (
    form === "element" &&
    isFlat &&
    ts.isParenthesizedExpression(first.parent) &&
    !/\/[/*]/.test(stretch.file.text.slice(first.pos, stretch.start))
  )
    rewriter.replace(
      first.parent,
      /\w/.test(stretch.file.text.charAt(first.parent.getStart() - 1)) ? [" ", ...element] : element,
    );
  else rewriter.replace(stretch, element);
}
