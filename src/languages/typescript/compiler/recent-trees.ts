import type { SourceFile } from "typescript/ast";

/** Of source text. A tree takes about ten times as much. */
const MAX_CHARACTERS = 8_000_000;

/** The trees that one call has fetched, since its steps read the same files, and each fetch crosses a process. */
export class RecentTrees {
  /** By file name, oldest first. A file has a tree for each state of it. */
  readonly #trees = new Map<string, SourceFile[]>();
  #characters = 0;

  find(fileName: string, text: string): SourceFile | undefined {
    return this.#trees.get(fileName)?.find((tree) => tree.end === text.length && tree.text === text);
  }

  keep(fileName: string, tree: SourceFile): SourceFile {
    const known = this.#trees.get(fileName) ?? [];
    if (known.includes(tree)) return tree;
    this.#trees.set(fileName, [...known, tree]);
    this.#characters += tree.end;
    for (const [oldest, trees] of this.#trees) {
      if (this.#characters <= MAX_CHARACTERS) break;
      this.#trees.delete(oldest);
      for (const { end } of trees) this.#characters -= end;
    }
    return tree;
  }

  clear(): void {
    this.#trees.clear();
    this.#characters = 0;
  }
}
