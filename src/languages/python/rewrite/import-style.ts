// How a file orders and wraps its imports, so that new ones look like the others.

import { type ImportSpec, itemText, type PythonImport } from "../modules/read-imports.js";
import { isStandardModule } from "../modules/standard-library.js";
import type { SourceFile } from "../projects/project.js";
import { CONFIG_FILES } from "../projects/sources.js";
import { indentUnitIn } from "./layout.js";

const DEFAULT_WIDTH = 88;

type Order = (spec: ImportSpec) => string;

export class ImportStyle {
  readonly #file: SourceFile;

  constructor(file: SourceFile) {
    this.#file = file;
  }

  /** By convention: `__future__`, the library, other packages, the project's own, and relative imports. */
  sectionOf({ from, imported }: ImportSpec): number {
    const module = from ?? imported;
    if (module === "__future__") return 0;
    if (module.startsWith(".")) return 4;
    const top = module.replace(/\..*/, "");
    if (this.#file.moduleOf({ module: top })) return 3;
    if (isStandardModule(top)) return 1;
    // A module that no file imports yet is one that the refactoring makes.
    return this.#file.project.mentioning(top).some(({ imports }) => imports.some((each) => each.module === module))
      ? 2
      : 3;
  }

  /** The key by which these imports are sorted, if they are. Sorters differ on whether `import` precedes `from`. */
  orderOf(entries: readonly PythonImport[]): Order | undefined {
    const orders = [true, false].map((plainFirst): Order => {
      return (spec) => {
        const module = (spec.from ?? spec.imported).toLowerCase();
        const dots = /^\.*/.exec(module)?.[0].length ?? 0;
        const form = plainFirst && spec.from !== undefined ? 1 : 0;
        return `${this.sectionOf(spec)}${form}${9 - Math.min(dots, 9)}${module}`;
      };
    });
    return orders.find((keyOf) => entries.map(keyOf).every((key, index, keys) => (keys[index - 1] ?? "") <= key));
  }

  /** One statement for each module, in the order given. `indent` is where they will stand. */
  linesOf(specs: readonly ImportSpec[], indent = ""): string[] {
    const lines = new Map<string, Set<string>>();
    for (const spec of specs) {
      const isAlone = spec.from === undefined || spec.imported === "*";
      const head = spec.from === undefined ? "import " : `from ${spec.from} import `;
      const key = isAlone ? head + itemText(spec) : head;
      lines.set(key, isAlone ? new Set() : (lines.get(key) ?? new Set<string>()).add(itemText(spec)));
    }
    return [...lines].flatMap(([head, items]) => {
      const names = [...items];
      if (names.length > 1 && this.hasOneNamePerLine) return names.map((name) => head + name);
      const line = head + names.join(", ");
      if (names.length === 0 || this.fits(indent + line)) return line;
      return `${head}(${names.map((name) => `\n${indent}${indentUnitIn(this.#file)}${name},`).join("")}\n${indent})`;
    });
  }

  /** The imports of a new file, in paragraphs. */
  headerOf(specs: readonly ImportSpec[], sorts: boolean): string {
    const keyOf =
      (sorts && this.orderOf(this.#file.imports.filter(({ statement }) => statement.parent === this.#file.root))) ||
      ((): string => "");
    const ordered = specs.toSorted((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
    return [0, 1, 2, 3, 4]
      .map((section) => this.linesOf(ordered.filter((spec) => this.sectionOf(spec) === section)).join("\n"))
      .filter(Boolean)
      .join("\n\n");
  }

  get hasOneNamePerLine(): boolean {
    const entries = this.#file.imports.filter(({ from }) => from !== undefined);
    const repeats = entries.filter(({ from }, index) => entries[index - 1]?.from === from);
    return repeats.length > 1 && new Set(entries.map(({ statement }) => statement)).size === entries.length;
  }

  /** A file that has a longer import already does not wrap them. */
  fits(line: string): boolean {
    const { project, imports } = this.#file;
    const width = project.remember("line width", () => {
      const configs = project.snapshot
        .files()
        .filter((path) => CONFIG_FILES.test(path) || /^(\.flake8|\.?ruff\.toml)$/.test(path));
      const text = configs.map((path) => project.snapshot.tryDocument(path)?.text).join("\n");
      return Number(/^(max-)?line[-_]length\s*=\s*(\d+)/m.exec(text)?.[2] ?? DEFAULT_WIDTH);
    });
    const isLong = (text: string): boolean => text.length > width;
    return !isLong(line) || imports.some(({ statement }) => statement.text.split("\n").some(isLong));
  }
}
