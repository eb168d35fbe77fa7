import type { Spelling } from "./virtual-code.js";

export function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

export function pascalCase(name: string): string {
  return camelCase(name).replace(/^./, (letter) => letter.toUpperCase());
}

export function kebabCase(name: string): string {
  return name.replace(/\B[A-Z]/g, (letter) => `-${letter}`).toLowerCase();
}

/** For code inside an attribute. Its strings take the other quote, and code that has both cannot be written. */
export function insideQuotes(quote: string): Spelling {
  const other = quote === '"' ? "'" : '"';
  return (text) => {
    if (!text.includes(quote)) return text;
    return text.includes(other) ? undefined : text.replaceAll(quote, other);
  };
}
