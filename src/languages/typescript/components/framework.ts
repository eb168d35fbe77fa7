import type { SourceFile } from "typescript/ast";
import type { VirtualCode } from "./virtual-code.js";

/** What a generator may ask about the workspace. Its result is kept for as long as each answer stays the same. */
export interface Host {
  /** The text of a file as it is written. Undefined where there is none. */
  read(path: string): string | undefined;
  /** The syntax tree of TypeScript or JavaScript. */
  parse(text: string, isJsx?: boolean): SourceFile;
  /** One entry of a table about the whole workspace. `table` runs once for each state, and its values are JSON. */
  lookUp<Value>(table: Table<Value>, key: string): Value | undefined;
}

/** Such as the components by their selectors. It must be a function of the module, since it is its own cache key. */
export type Table<Value> = (files: readonly string[], host: Host) => ReadonlyMap<string, Value>;

/** Returns undefined to leave a TypeScript or JavaScript file as it is. */
export type Generator = (path: string, text: string, host: Host) => VirtualCode | undefined;

/** A framework whose files the compiler reads as virtual TypeScript. */
export interface Framework {
  /** Those of its components. Each such file is a source, and a module that others import by its full name. */
  extensions: readonly string[];
  /** Where a package.json names one of these, the generator is also given each TypeScript and JavaScript file. */
  dependencies?: readonly string[];
  /** The same, in any workspace that has one of its components. */
  readsSources?: boolean;
  /** Among the ignored entries of a workspace, the typings that its tools wrote. The generator is given those too. */
  generatedFiles?(ignored: readonly string[], files: readonly string[]): string[];
  /** Called only in a workspace that has such a file or dependency. */
  load(): Promise<Generator>;
}
