import {
  baseParse,
  type CompilerError,
  type ElementNode,
  NodeTypes,
  type SimpleExpressionNode,
} from "@vue/compiler-core";
import { isVoidTag } from "@vue/shared";
import * as ts from "typescript/ast";
import { findWord } from "../../../../workspace/mentions.js";
import { ancestorsOf, joinPaths } from "../../../../workspace/paths.js";
import type { Span } from "../../../../workspace/text-file.js";
import { textAround } from "../../../shared/text/word-search.js";
import { isDefinedAsElement, writeElementKeys } from "../custom-elements.js";
import type { Generator, Host } from "../framework.js";
import { kebabCase, pascalCase } from "../spellings.js";
import { isCode, VirtualCode } from "../virtual-code.js";
import { attributeOf, textOf } from "./attributes.js";
import { AutomaticNames, withAutomaticImports } from "./automatic-names.js";
import { writeContract } from "./contract.js";
import { Expressions, spanOfNode } from "./expressions.js";
import { helpersFor } from "./helpers.js";
import { withMountedProps } from "./mounted-props.js";
import { readScript, type Script } from "./script.js";
import { checkSetup } from "./setup-rules.js";
import { TemplateWriter } from "./template.js";

/** Unused names, a variable read before it is set, `for…in` over a list, a ref that is assigned, and implicit `any`. */
const MEANINGLESS = [1117, 2300, 2407, 2454, 2540, 2588, 2632, 2698, 2783, 6133, 6198, 7006, 7015, 7027, 7031, 7053];
/** A top-level `await`, which Vue compiles, and a macro's variable that only Vue reads. */
const MEANINGLESS_IN_SCRIPT = [1308, 1375, 1378];

const STYLE_BINDING = /\bv-bind\(\s*(?:'([^']*)'|"([^"]*)"|([^'"()]*?))\s*\)/dg;

export const generate: Generator = (path, text, host) =>
  path.endsWith(".vue")
    ? generateComponent(path, text, host)
    : withMountedProps(path, text, host, withAutomaticImports(path, text, host));

function parse(text: string, errors: CompilerError[]): ElementNode[] {
  const { children } = baseParse(text, {
    parseMode: "sfc",
    prefixIdentifiers: true,
    expressionPlugins: ["typescript"],
    isVoidTag,
    onError: (error) => errors.push(error),
    onWarn: () => {},
  });
  return children.filter((child) => child.type === NodeTypes.ELEMENT);
}

function generateComponent(path: string, text: string, host: Host): VirtualCode {
  const errors: CompilerError[] = [];
  const blocks = parse(text, errors);
  const langOf = (block: ElementNode): string => attributeOf(block, "lang").written?.value?.content ?? "";
  const isSetup = (block: ElementNode): boolean => attributeOf(block, "setup").written !== undefined;
  const scripts = blocks
    .filter((block) => block.tag === "script" && /^([jt]sx?)?$/.test(langOf(block)) && !block.isSelfClosing)
    .sort((a, b) => Number(isSetup(b)) - Number(isSetup(a)));
  const template = blocks.find((block) => block.tag === "template" && /^(html)?$/.test(langOf(block)));
  const hasSetup = scripts.some(isSetup);

  const code = new VirtualCode(path, text, scripts.map(insideOf));
  code.isJsx = scripts.some((block) => langOf(block).endsWith("x"));
  code.isJavaScript = scripts.length > 0 && !scripts.some((block) => langOf(block).startsWith("ts"));
  for (const number of MEANINGLESS) code.ignoredErrors.generated.add(number);
  for (const number of MEANINGLESS_IN_SCRIPT) code.ignoredErrors.script.add(number);
  for (const { message, loc } of errors)
    code.errors.push({ path, message, ...(loc ? spanOfNode({ loc }) : { start: 0, end: 0 }) });
  for (const block of blocks.filter((each) => each !== template && !scripts.includes(each)))
    code.unmapped.push({ path, ...spanOfNode(block) });

  const tree = host.parse(code.text, code.isJsx);
  const script = readScript(tree);
  code.instanceScript = hasSetup ? code.scripts[0] : undefined;
  const manifest = [...ancestorsOf(path)]
    .map((folder) => host.read(joinPaths(folder, "node_modules/vue/package.json")))
    .find(Boolean);
  const hasVue = manifest !== undefined;
  const isEarly = /"version":\s*"(2|3\.[0-2])\./.test(manifest ?? "");
  if (code.instanceScript) checkSetup(code, tree, code.instanceScript, script, isEarly);
  const automatic = new AutomaticNames(code, host);
  automatic.useFreeNames(tree, script.bindings);
  const writeTemplate = (into: VirtualCode): Expressions => {
    const expressions = new Expressions(into, script, hasSetup, automatic);
    const writer = new TemplateWriter(expressions, script, automatic, host);
    writer.writeChildren(template?.children ?? []);
    for (const style of blocks.filter(({ tag }) => tag === "style")) writeStyleBindings(expressions, insideOf(style));
    writer.writeOutlets();
    return expressions;
  };
  // A first pass tells which variables to unwrap, which has to be said before they are read.
  const { mayBeRefs } = writeTemplate(new VirtualCode(path, text, []));
  code.write("function __template() {\n");
  for (const name of hasVue ? mayBeRefs : [])
    code.derived(`__unwrap(${name});`, firstUseOf(name, text, template)).write("\n");
  const { emitted } = writeTemplate(code);
  writeUnmappedUses(code, script);
  code.write("}\n");

  writeContract(code, script, hasSetup, emitted);
  // An event that another file declares is known here only where it is emitted.
  for (const { text: name, start } of script.events ?? [...script.emitted, ...emitted])
    code.otherNames.set(start, { name, word: `on${pascalCase(name)}`, isUse: isKeyOfListener });
  if (path.endsWith(".ce.vue") || isDefinedAsElement(path, host))
    writeElementKeys(code, '__InstanceOf<typeof __component>["$props"] & __Events', { start: 0, end: 1 });
  writeTypeParameters(code, scripts[0], host, script);
  for (const source of blocks
    .flatMap((block) => attributeOf(block, "src").written ?? [])
    .flatMap((each) => textOf(each) ?? []))
    code.write('import("').copy(source).write('");\n');
  code.write(helpersFor(code.text, hasVue, script.bindings));
  automatic.writeImports();
  return code;
}

/** As in `h(PriceTag, { onPicked })`. */
function isKeyOfListener(text: string, offset: number, path: string): boolean {
  if (path.endsWith(".vue") && !/\bh\(|lang=.[jt]sx|v-bind=/.test(text)) return false;
  const { before, after } = textAround(text, offset, 0);
  return /(^|[{,])\s*$/.test(before) ? /^[\w$]+\s*([:,}(=]|$)/.test(after) : /^[\w$]+=/.test(after);
}

/** A variable that a Pug template spells is in use, though that use cannot be edited. */
function writeUnmappedUses(code: VirtualCode, { bindings }: Script): void {
  for (const { start, end } of code.unmapped.filter((part) => isCode(code.source, part))) {
    for (const name of bindings.keys()) {
      for (const word of new Set([name, kebabCase(name)]))
        for (const at of findWord(code.source.slice(start, end), word))
          code
            .write("void ")
            .anchor(name, { start: start + at, end: start + at + word.length })
            .write(";\n");
    }
  }
}

function insideOf(block: ElementNode): Span {
  const { end } = spanOfNode(block);
  return block.innerLoc ? spanOfNode({ loc: block.innerLoc }) : { start: end, end };
}

function firstUseOf(name: string, text: string, template: ElementNode | undefined): Span {
  const start = Math.max(0, text.indexOf(name, template?.loc.start.offset));
  return { start, end: start + name.length };
}

/** `color: v-bind(shade)` reads an expression as a template does, so it is parsed as one at the same offset. */
function writeStyleBindings(expressions: Expressions, { start, end }: Span): void {
  const { code } = expressions;
  for (const { indices } of code.source.slice(start, end).matchAll(STYLE_BINDING)) {
    const [from = 0, to = 0] = indices?.slice(1).find(Boolean) ?? [];
    const opening = "<template>{{".padEnd(start + from);
    const [child] =
      parse(`${opening}${code.source.slice(start + from, start + to)}}}</template>`, [])[0]?.children ?? [];
    if (child?.type !== NodeTypes.INTERPOLATION) continue;
    code.write("void ");
    const first = code.mappings.length;
    expressions.write(child.content as SimpleExpressionNode);
    // Quotes there would be taken for those around the whole expression.
    for (const mapping of code.mappings.slice(first))
      if (mapping.kind === "copy") mapping.spell = (text) => (/["'`()]/.test(text) ? undefined : text);
    code.write(";\n");
  }
}

/** A generic component is read with each parameter at its constraint, which knows the members that it can use. */
function writeTypeParameters(
  code: VirtualCode,
  block: ElementNode | undefined,
  host: Host,
  { bindings }: Script,
): void {
  const written = block && attributeOf(block, "generic").written;
  const list = written && textOf(written);
  if (!list) return;
  const opening = "type _<";
  const [alias] = host.parse(`${opening}${list.text}> = 0`).statements;
  for (const { name, constraint } of alias && ts.isTypeAliasDeclaration(alias) ? (alias.typeParameters ?? []) : []) {
    if (bindings.has(name.text)) continue;
    const inFile = (node: ts.Node): Span => ({
      start: list.start + node.getStart() - opening.length,
      end: list.start + node.end - opening.length,
    });
    code.write("type ").copy(inFile(name)).write(" = ");
    if (constraint) code.copy(inFile(constraint));
    code.write(`${constraint ? "" : "any"};\n`);
  }
}
