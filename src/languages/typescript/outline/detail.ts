import type * as ts from "typescript/ast";
import { isReparsed } from "../syntax/nodes.js";

const MAX_DETAIL = 120;
/** Enough for a parameter list with a comment on each. */
const MAX_READ = 1000;
const COMMENTS = /(?<=^|[\s,({])(?:\/\*[\s\S]*?(?:\*\/|$)|\/\/.*)/g;

/** The parameters and result of a function, or the declared type of anything else, as written but on one line. */
export function detailOf(node: ts.Node): string | undefined {
  const { parameters, type } = node as { parameters?: ts.NodeArray<ts.Node>; type?: ts.Node };
  const { text } = node.getSourceFile();
  const result = type && !isReparsed(type) ? excerpt(text, type) : undefined;
  const detail = parameters ? `(${excerpt(text, parameters).replace(/,$/, "")})${result ? `: ${result}` : ""}` : result;
  return detail && detail.length > MAX_DETAIL ? `${detail.slice(0, MAX_DETAIL - 1)}…` : detail;
}

function excerpt(text: string, { pos, end }: ts.ReadonlyTextRange): string {
  const written = text.slice(pos, Math.min(end, pos + MAX_READ));
  const line = (written.includes("/") ? written.replace(COMMENTS, "") : written).replace(/\s\s+|[^\S ]/g, " ").trim();
  return end - pos > MAX_READ ? `${line}…` : line;
}
