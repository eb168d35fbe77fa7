const ODD = /[^\p{ID_Continue}$@~+.-]/u;

/** The parts of these paths that hold a space, a bracket or the like, also as a URL writes them. The longest come first. */
export function oddNamesIn(paths: Iterable<string>): string[] {
  const names = [...new Set([...paths].flatMap((path) => path.split("/")))].filter((name) => ODD.test(name));
  const stems = names.flatMap((name) => [name, name.replace(/(?<=.)\.\w+$/, "")]).filter((name) => ODD.test(name));
  return [...new Set(stems.flatMap((name) => [name, encodeURI(name)]))].sort((a, b) => b.length - a.length);
}

/** The text with each of those names blanked to a plain word of the same length, so that it does not end a path. */
export function maskNames(text: string, names: readonly string[]): string {
  return names.reduce((masked, name) => masked.replaceAll(name, "_".repeat(name.length)), text);
}
