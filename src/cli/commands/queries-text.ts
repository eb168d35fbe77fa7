import { drawTree, summaryLine } from "../../analysis/overview/markdown.js";
import type { SymbolEntry } from "../../analysis/search/symbol-search.js";
import { kebabKind } from "../../model/declaration.js";
import { printable, printableLines } from "../../review/printable.js";
import type { OverviewResult } from "../../tools/navigation/codebase-overview.js";
import type { DiagnosticsResult } from "../../tools/navigation/get-diagnostics.js";
import type { CallsResult } from "../../tools/navigation/symbol-calls.js";
import type { NavigateResult } from "../../tools/navigation/symbol-navigate.js";
import type { SymbolSearchResult } from "../../tools/navigation/symbol-search.js";
import type { Position } from "../../workspace/text-file.js";
import type { Invocation } from "../invocation.js";
import type { Colors } from "../output.js";

/** Query results for people: a line for each place, which starts with `file:line:column` as compilers write it. */
export class QueryText {
  readonly #colors: Colors;
  readonly #invocation: Invocation;

  constructor(invocation: Invocation, colors: Colors) {
    this.#colors = colors;
    this.#invocation = invocation;
  }

  overview({ markdown, tree = [], ...rest }: OverviewResult): string {
    if (markdown !== undefined) return printableLines(markdown);
    const overview = { ...rest, tree, warnings: [] };
    return [rest.projectRoot, ...drawTree(overview), "", summaryLine(overview)].map(printable).join("\n");
  }

  symbols({ mode, symbols }: SymbolSearchResult): string {
    const lines = (entries: readonly SymbolEntry[], indent: string): string[] =>
      entries.flatMap(({ name, kind, containerName, detail, location, children = [] }) => {
        const shown = containerName && (mode === "workspace" || indent === "") ? `${containerName}.${name}` : name;
        const about = this.#colors.dim(printable(`[${kebabKind(kind)}]${detail ? `: ${detail}` : ""}`));
        return [
          `${this.#place(location.file, location)} ${indent}${printable(shown)} ${about}`,
          ...lines(children, `${indent}  `),
        ];
      });
    return lines(symbols, "").join("\n");
  }

  places({ references, implementations, definitions, contents = "" }: NavigateResult): string {
    const places = references ?? implementations ?? definitions;
    return (
      places?.map((place) => `${this.#place(place.file, place)} ${printable(place.preview)}`).join("\n") ??
      printableLines(contents)
    );
  }

  calls({ calls }: CallsResult): string {
    return calls
      .flatMap(({ caller, callee, callSites }) => {
        const other = caller ?? callee;
        const name = [other?.container, other?.name].filter(Boolean).join(".");
        const label = this.#colors.bold(printable(`${caller ? "from" : "to"} ${name}:`));
        return callSites.map((site) => `${this.#place(site.file, site)} ${label} ${printable(site.preview)}`);
      })
      .join("\n");
  }

  diagnostics({ diagnostics }: DiagnosticsResult): string {
    const { red, yellow, blue, dim } = this.#colors;
    const paint = { Error: red, Warning: yellow, Information: blue, Hint: dim };
    return diagnostics
      .map(({ file, range, severity, message, code, source }) => {
        const origin = dim(printable(`[${[source, code].filter((part) => part !== undefined).join(" ")}]`));
        const text = printable(message.replace(/\s*\n\s*/g, " "));
        return `${this.#place(file, range.start)} ${paint[severity](`${severity.toLowerCase()}:`)} ${text} ${origin}`;
      })
      .join("\n");
  }

  /** Terminals and editors count columns from 1. */
  #place(file: string, { line, character }: Position): string {
    const shown = this.#invocation.shownPath(file);
    return this.#colors.cyan(`${printable(shown)}:${line}:${character + 1}:`);
  }
}
