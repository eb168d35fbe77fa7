import { count } from "../../workspace/wording.js";
import type { Folded, Overview, OverviewNode, OverviewSymbol } from "./tree.js";

interface Branch {
  label: string;
  branches: Branch[];
}

/** The tree is in a code fence, so that it keeps its shape and no name is read as markup. */
export function overviewMarkdown(overview: Overview): string {
  const tree = drawTree(overview).join("\n");
  const longestRun = (tree.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return [
    `## Codebase Overview: ${overview.projectRoot}`,
    `${fence}\n${tree}\n${fence}`,
    ...overview.warnings.map((warning) => `> ${oneLine(warning)}`),
    `**Summary:** ${summaryLine(overview)}`,
  ].join("\n\n");
}

export function drawTree({ tree, folded }: Overview): string[] {
  const lines: string[] = [];
  const draw = (branches: readonly Branch[], indent: string): void => {
    for (const [index, { label, branches: below }] of branches.entries()) {
      const isLast = index === branches.length - 1;
      lines.push(`${indent}${isLast ? "└── " : "├── "}${oneLine(label)}`);
      draw(below, indent + (isLast ? "    " : "│   "));
    }
  };
  draw(entryBranches(tree, folded), "");
  return lines;
}

export function summaryLine({ summary }: Overview): string {
  const { totalFiles, totalDirectories, totalSymbols, diagnosticCounts: found } = summary;
  return [
    count(totalFiles, "file"),
    count(totalDirectories, "directory", "directories"),
    count(totalSymbols, "symbol"),
    ...(found ? [count(found.errors, "error"), count(found.warnings, "warning")] : []),
  ].join(", ");
}

function entryBranches(nodes: readonly OverviewNode[], folded: Folded | undefined): Branch[] {
  return [...nodes.map(nodeBranch), ...(folded ? [{ label: `…${inBrackets(countsOf(folded))}`, branches: [] }] : [])];
}

function nodeBranch({ name, children, symbols = [], imports = [], lines, folded }: OverviewNode): Branch {
  if (children?.length) return { label: `📁 ${name}/`, branches: entryBranches(children, folded) };
  const notes = inBrackets([...(lines === undefined ? [] : [count(lines, "line")]), ...countsOf(folded)]);
  if (children) return { label: `📁 ${name}/${notes}`, branches: [] };
  const imported = imports.length > 0 ? [{ label: `imports: ${imports.join(", ")}`, branches: [] }] : [];
  return { label: `📄 ${name}${notes}`, branches: [...imported, ...symbols.map(symbolBranch)] };
}

function symbolBranch({ name, kind, detail, children = [], folded }: OverviewSymbol): Branch {
  const label = `${name} [${kind}]${detail ? `: ${detail}` : ""}${inBrackets(countsOf(folded))}`;
  return { label, branches: children.map(symbolBranch) };
}

function countsOf({ files, symbols, imports }: Folded = {}): string[] {
  const counts = Object.entries({ file: files, symbol: symbols, import: imports });
  return counts.flatMap(([noun, amount]) => (amount ? [`+${count(amount, noun)}`] : []));
}

function inBrackets(notes: readonly string[]): string {
  return notes.length > 0 ? ` (${notes.join(", ")})` : "";
}

/** A file name may hold a line break. */
function oneLine(text: string): string {
  return text.replace(/[\r\n]+/g, " ");
}
