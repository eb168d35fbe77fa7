import type { Finding } from "../findings/finding.js";

interface Arrow {
  from: string;
  to: string;
  isTypeOnly: boolean;
}

interface Drawing {
  files: string[];
  arrows: Arrow[];
}

/** A flowchart of the findings of `graph` or `circular`. Type-only arrows are dashed. */
export function mermaidOf(findings: readonly Finding[]): string {
  const { files, arrows } = drawingOf(findings);
  const ids = new Map(files.map((file, index) => [file, `n${index}`]));
  const label = (file: string): string =>
    file.replace(/[^\p{L}\p{N} ./_-]/gu, (character) => `#${character.codePointAt(0)};`);
  return [
    "flowchart LR",
    ...files.map((file) => `  ${ids.get(file)}["${label(file)}"]`),
    ...arrows.map(({ from, to, isTypeOnly }) => `  ${ids.get(from)} ${isTypeOnly ? "-.->" : "-->"} ${ids.get(to)}`),
  ].join("\n");
}

/** The same drawing for Graphviz. */
export function dotOf(findings: readonly Finding[]): string {
  const { files, arrows } = drawingOf(findings);
  const quoted = (file: string): string => JSON.stringify(file);
  return [
    "digraph dependencies {",
    "  rankdir=LR;",
    "  node [shape=box];",
    ...files.map((file) => `  ${quoted(file)};`),
    ...arrows.map(
      ({ from, to, isTypeOnly }) => `  ${quoted(from)} -> ${quoted(to)}${isTypeOnly ? " [style=dashed]" : ""};`,
    ),
    "}",
  ].join("\n");
}

function drawingOf(findings: readonly Finding[]): Drawing {
  const arrows = new Map<string, Arrow>();
  const add = (from: string, to: string, isTypeOnly: boolean): void => {
    if (!arrows.has(`${from}\n${to}`)) arrows.set(`${from}\n${to}`, { from, to, isTypeOnly });
  };
  for (const { location, metrics } of findings) {
    const listed = (name: string): readonly string[] => {
      const value = metrics[name];
      return typeof value === "object" ? value : [];
    };
    for (const to of listed("imports")) add(location.file_path, to, listed("type_only_imports").includes(to));
    for (const [index, from] of listed("cycle").entries())
      add(from, listed("cycle")[index + 1] ?? location.file_path, listed("type_only_importers").includes(from));
  }
  const ends = [...arrows.values()].flatMap(({ from, to }) => [from, to]);
  return {
    files: [...new Set([...findings.map(({ location }) => location.file_path), ...ends])].sort(),
    arrows: [...arrows.values()],
  };
}
