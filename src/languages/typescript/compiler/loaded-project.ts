import type { SourceFile } from "typescript/ast";
import type { Checker, Program, Project } from "typescript/sync";
import { MortiseError } from "../../../workspace/errors.js";
import type { ProjectSpec } from "../projects/layout.js";
import type { FileNames } from "./file-names.js";

/** A project that the compiler has loaded. Its nodes, symbols and types are valid until the call ends. */
export class LoadedProject {
  readonly spec: ProjectSpec;
  readonly project: Project;
  readonly program: Program;
  readonly checker: Checker;
  readonly #names: FileNames;

  constructor(spec: ProjectSpec, project: Project, names: FileNames) {
    this.spec = spec;
    this.project = project;
    this.program = project.program;
    this.checker = project.checker;
    this.#names = names;
  }

  sourceFile(path: string): SourceFile {
    const sourceFile = this.program.getSourceFile(this.#names.absolute(path));
    if (sourceFile) return sourceFile;
    throw new MortiseError(
      "E_LANGUAGE_SERVER",
      `The compiler could not load ${path}. Check that it can be read and is within limits.max_file_bytes.`,
      { path },
    );
  }
}
