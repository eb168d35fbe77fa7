/** `text` carried from one pattern to another: `@/a`, from `@/*` to `src/*`, is `src/a`. */
export function translate(text: string, from: string, to: string): string | undefined {
  const [prefix = "", suffix] = from.split("*");
  if (suffix === undefined) return text === from && !to.includes("*") ? to : undefined;
  if (text.length <= prefix.length + suffix.length || !text.startsWith(prefix) || !text.endsWith(suffix))
    return undefined;
  return to.replace("*", () => text.slice(prefix.length, text.length - suffix.length));
}
