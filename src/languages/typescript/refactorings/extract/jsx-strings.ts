// The string of a JSX attribute has entities and no escapes, so it cannot be copied into JavaScript as it is.

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { styleOf } from "../../rewrite/style.js";
import { cannot } from "../../semantics/objections.js";

const ENTITIES = new Map(
  Object.entries({
    amp: "&",
    lt: "<",
    gt: ">",
    quot: '"',
    apos: "'",
    nbsp: "\u00a0",
    copy: "©",
    reg: "®",
    trade: "™",
    hellip: "…",
    ndash: "–",
    mdash: "—",
    lsquo: "‘",
    rsquo: "’",
    ldquo: "“",
    rdquo: "”",
    times: "×",
    middot: "·",
    euro: "€",
  }),
);

/** The JavaScript string with the same value. Undefined for any other node, and where the text can stay. */
export function jsxStringText(context: DraftContext, node: ts.Node): string | undefined {
  if (!ts.isStringLiteral(node) || !ts.isJsxAttribute(node.parent)) return undefined;
  const raw = node.getText().slice(1, -1);
  if (!/[&\\\r\n]/.test(raw)) return undefined;
  const refuse = (reason: string): never => {
    const concern = {
      problem: "The attribute's text has no certain spelling as a JavaScript string.",
      remedy: "Write it as a string in braces first.",
    };
    throw cannot(context, concern, [node, reason]);
  };
  if (/[\r\n]/.test(raw)) refuse("has a line break, which compilers treat differently");
  const value = raw.replace(
    /&(?:#(\d+)|#x([\da-fA-F]+)|(\w+));/g,
    (entity, decimal?: string, hex?: string, name?: string) => {
      const point = decimal ? Number(decimal) : Number.parseInt(hex ?? "", 16);
      return (point <= 0x10ffff ? String.fromCodePoint(point) : ENTITIES.get(name ?? "")) ?? refuse(`holds ${entity}`);
    },
  );
  const double = JSON.stringify(value).replaceAll("\u00a0", "\\u00a0");
  const isSingle = styleOf(node.getSourceFile()).quote === "'" && !/["']/.test(value);
  return isSingle ? `'${double.slice(1, -1)}'` : double;
}
