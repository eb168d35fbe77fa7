import type { FileSpan } from "../../../workspace/text-file.js";

/** New text for a mention, at its place before the step. */
export interface Respelling extends FileSpan {
  text: string;
  /** A program may read the text, and nothing says that it means the symbol: it is only the same word. */
  mayChangeBehaviour?: boolean;
}

/** The parts of a file's dotted module name, from the root: `shop/tax.py` and `shop/tax/__init__.py` give shop, tax. */
export function modulePartsOf(path: string): string[] {
  return path
    .replace(/(?<=[^/])\.[^/]*$/, "")
    .replace(/\/(__init__|index|mod)$/, "")
    .split("/");
}

export function endsWithParts(whole: readonly string[], tail: readonly string[]): boolean {
  return tail.length <= whole.length && tail.every((part, index) => part === whole[whole.length - tail.length + index]);
}

/** The dotted name of `to`, from the same root as `written` names `from`. Undefined where it names something else. */
export function respellModule(written: string, from: string, to: string): string | undefined {
  const [parts, old, fresh] = [written.split("."), modulePartsOf(from), modulePartsOf(to)];
  if (!endsWithParts(old, parts)) return undefined;
  const root = old.slice(0, old.length - parts.length);
  return root.every((part, index) => part === fresh[index]) ? fresh.slice(root.length).join(".") : undefined;
}
