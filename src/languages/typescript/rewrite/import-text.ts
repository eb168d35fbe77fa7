import type { ImportedName } from "../modules/import-bindings.js";
import type { Style } from "./style.js";

export type ImportSyntax = "import" | "require" | "export";

export interface NewImport extends ImportedName {
  /** With "export" it is a re-export, and `local` is the exported name. Default: what the file uses. */
  syntax?: ImportSyntax;
  /** Such as `with { type: "json" }`. */
  attributes?: string | undefined;
}

export interface ImportStyle extends Style {
  /** What stands inside the braces of `{ a }`. */
  padding: string;
  /** `import { type A }` rather than `import type { A }`, where values come along. */
  mixesTypes: boolean;
  isJavaScript: boolean;
  /** A longer statement gets a line for each name. */
  maxLength: number;
}

export function isNamed({ imported }: NewImport): boolean {
  return !["*", "=", "default"].includes(imported);
}

/** One item between the braces. */
export function itemText({ imported, local, isTypeOnly }: NewImport, syntax: ImportSyntax, marksType: boolean): string {
  const name = /^[\p{ID_Continue}$]+$/u.test(imported) ? imported : JSON.stringify(imported);
  const pair = imported === local ? name : `${name}${syntax === "require" ? ": " : " as "}${local}`;
  return isTypeOnly && marksType ? `type ${pair}` : pair;
}

/** The statements for some names of one module. */
export function statementsFor(names: readonly NewImport[], syntax: ImportSyntax, style: ImportStyle): string[] {
  const [types, values] = [names.filter((each) => each.isTypeOnly), names.filter((each) => !each.isTypeOnly)];
  const isMixed = style.mixesTypes && !style.isJavaScript && values.some(isNamed) && types.every(isNamed);
  const groups = isMixed ? [names] : [values, types];
  return groups.flatMap((group) => {
    const isType = group === types;
    const own = isType && style.isJavaScript ? "import" : syntax;
    const statements = write(group, own, isType && !style.isJavaScript, isMixed, style);
    return statements.map((text) => (isType && style.isJavaScript ? `/** @${text} */` : text + style.semicolon));
  });
}

/** The statements that open a new file. */
export function statementsForAll(names: readonly NewImport[], syntax: ImportSyntax, style: ImportStyle): string[] {
  return groupByModule(names).flatMap((group) => statementsFor(group, group[0].syntax ?? syntax, style));
}

export function groupByModule<Name extends NewImport>(names: readonly Name[]): [Name, ...Name[]][] {
  const groups = new Map<string, [Name, ...Name[]]>();
  for (const name of names) {
    const key = `${name.syntax === "export"}\n${name.specifier}`;
    if (!groups.get(key)?.push(name)) groups.set(key, [name]);
  }
  return [...groups.values()];
}

export function quoted(specifier: string, quote: string): string {
  return quote + escapeSpecifier(specifier, quote) + quote;
}

export function escapeSpecifier(specifier: string, quote: string): string {
  return specifier.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`);
}

function write(
  names: readonly NewImport[],
  syntax: ImportSyntax,
  isType: boolean,
  isMixed: boolean,
  style: ImportStyle,
): string[] {
  const [first] = names;
  if (!first) return [];
  const isDocTag = names.every(({ isTypeOnly }) => isTypeOnly);
  const module = quoted(first.specifier, style.quote);
  const isListed = (each: NewImport): boolean => isNamed(each) || (each.imported === "default" && syntax !== "import");
  const items = names.filter(isListed).map((each) => itemText(each, syntax, isMixed));
  const others = names.filter((each) => !isListed(each));
  const braces = (around: string): string => {
    const line = `{${style.padding}${items.join(", ")}${style.padding}}`;
    const fits =
      items.length === 1 ||
      line.length + around.length + style.semicolon.length <= style.maxLength ||
      (style.isJavaScript && isDocTag);
    return fits ? line : `{\n${items.map((item) => `${style.indentUnit}${item},\n`).join("")}}`;
  };
  if (syntax === "require") {
    const targets = [...others.map(({ local }) => local), ...(items.length > 0 ? [braces(module)] : [])];
    return targets.map((target) => `const ${target} = require(${module})`);
  }
  const head = `${syntax} ${isType ? "type " : ""}`;
  const tail = ` from ${module}${first.attributes ? ` ${first.attributes}` : ""}`;
  const leader = items.length > 0 && !isType ? others.find(({ imported }) => imported === "default") : undefined;
  const single = ({ imported, local }: NewImport): string => {
    if (imported === "=") return `${head}${local} = require(${module})`;
    return head + (imported !== "*" ? local : local === "*" ? "*" : `* as ${local}`) + tail;
  };
  return [
    ...others.filter((each) => each !== leader).map(single),
    ...(items.length > 0 ? [`${head}${leader ? `${leader.local}, ` : ""}${braces(head + tail)}${tail}`] : []),
  ];
}
