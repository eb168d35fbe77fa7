import type { SourceFile } from "typescript/ast";
import type { Checker, Program, Project } from "typescript/sync";
import { MortiseError } from "../../../workspace/errors.js";
import type { ProjectSpec } from "../projects/layout.js";
import type { FileNames } from "./file-names.js";
import type { RecentTrees } from "./recent-trees.js";

/** A project that the compiler has loaded. Its nodes, symbols and types are valid until the call ends. */
export class LoadedProject {
  readonly spec: ProjectSpec;
  readonly project: Project;
  readonly program: Program;
  readonly checker: Checker;
  readonly #names: FileNames;
  readonly #trees: RecentTrees;

  constructor(spec: ProjectSpec, project: Project, names: FileNames, trees: RecentTrees) {
    this.spec = spec;
    this.project = project;
    this.program = project.program;
    this.checker = project.checker;
    this.#names = names;
    this.#trees = trees;
  }

  sourceFile(path: string): SourceFile {
    const fileName = this.#names.absolute(path);
    const sourceFile = this.program.getSourceFile(fileName);
    if (sourceFile) return this.#trees.keep(fileName, sourceFile);
    throw new MortiseError(
      "E_LANGUAGE_SERVER",
      `The compiler could not load ${path}. Check that it can be read and is within limits.max_file_bytes.`,
      { path },
    );
  }
}
