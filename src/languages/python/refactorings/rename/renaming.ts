import type { Span } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import type { SourceFile } from "../../projects/project.js";
import { isMigration } from "../../semantics/uses/conventions.js";
import { spelledUsesOf } from "../../semantics/uses/spelled-uses.js";
import { outsideUsesOf } from "../../semantics/uses/users.js";
import type { Scope, Variable } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf, contentOf, exportEntriesOf } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import { keepReExport, leaveAlias, passesOn } from "./kept-names.js";

const NAMES_ITSELF =
  /^(TypeVar(Tuple)?|ParamSpec|NewType|TypeAliasType|TypedDict|NamedTuple|namedtuple|\w*Enum|\w*Flag)$/;

/** One rename in progress, on top of the server's edits. */
export class Renaming {
  readonly context: DraftContext;
  readonly name: string;
  readonly newName: string;
  readonly #keepsExports: boolean;
  readonly #done = new Set<Variable>();

  constructor(context: DraftContext, name: string, newName: string, keepsExports = false) {
    this.#keepsExports = keepsExports;
    this.context = context;
    this.name = name;
    this.newName = newName;
  }

  isRenamed({ path }: Pick<SourceFile, "path">, { start }: Pick<Span, "start">): boolean {
    return this.context.draft.changes.isEditedAt({ path, offset: start });
  }

  hasRenamed(variable: Variable): boolean {
    return this.#done.has(variable);
  }

  rename(file: SourceFile, { start }: Pick<Span, "start">): void {
    if (this.isRenamed(file, { start })) return;
    const { path } = file;
    this.context.draft.changes.replace(
      { path, start, end: start + this.name.length },
      { text: this.newName, origin: { path, offset: start } },
    );
  }

  /** Every occurrence, here and in the files that import it. The server skips code that it takes to be unreachable. */
  renameVariable(file: SourceFile, variable: Variable): void {
    if (this.#done.has(variable)) return;
    const isFirst = this.#done.size === 0;
    this.#done.add(variable);
    this.#objectToCapture(file, variable);
    for (const occurrence of variable.occurrences) {
      const entry = file.importBinding(occurrence.node);
      // `except ImportError: json = None` must go on binding the same variable, whatever the library calls it.
      const keepsItsName = entry && !entry.alias && this.#done.size === 1 && !this.isRenamed(file, occurrence);
      if (keepsItsName)
        this.context.draft.changes.insert({ path: file.path, offset: occurrence.end }, ` as ${this.newName}`);
      else this.rename(file, occurrence);
    }
    this.#renameOwnSpelling(file, variable);
    if (variable.scope !== file.names.module) return;
    for (const { file: user, span } of spelledUsesOf(file, this.name)) this.rename(user, span);
    const twin = file.path.endsWith("i") ? file.path.slice(0, -1) : `${file.path}i`;
    const inTwin = file.project.snapshot.isFile(twin) && file.project.file(twin).names.global(this.name);
    if (inTwin) this.renameVariable(file.project.file(twin), inTwin);
    const uses = outsideUsesOf(file, this.name);
    const migration = uses.find((use) => isMigration(file.project, use.file.path))?.file.path;
    const isKept = (this.#keepsExports && (isFirst || file.path.endsWith(".pyi"))) || migration !== undefined;
    if (isKept) leaveAlias(this, file, variable, migration);
    for (const content of exportEntriesOf(file.root, this.name).flatMap((entry) => contentOf(entry) ?? []))
      if (!isKept) this.rename(file, content);
    for (const use of uses.filter((each) => !isMigration(file.project, each.file.path))) {
      const { names } = use.file;
      if (this.#keepsExports && use.by !== "attribute" && passesOn(use.file, this.name)) keepReExport(this, use);
      else if (use.by === "attribute") this.rename(use.file, { start: use.span.end - this.name.length });
      else if (use.by === "star") this.renameVariable(use.file, names.resolve(names.module, this.name));
      else {
        this.rename(use.file, use.entry.node);
        const imported = use.entry.name === this.name ? names.at(use.entry.binding)?.variable : undefined;
        if (imported) this.renameVariable(use.file, imported);
      }
    }
  }

  /** `T = TypeVar("T")` must repeat its name. */
  #renameOwnSpelling(file: SourceFile, { occurrences }: Variable): void {
    for (const { node } of occurrences) {
      const value = assignedValueOf(node);
      const content = value?.is("call") && NAMES_ITSELF.test(calledNameOf(value)) && contentOf(argumentsOf(value)[0]);
      if (content && content.text === this.name) this.rename(file, content);
    }
  }

  #objectToCapture(file: SourceFile, variable: Variable): void {
    const { names } = file;
    const { scope } = variable;
    const outer = names.resolve(scope, this.newName);
    const hidden = outer.occurrences.filter(
      (each) => outer.scope === scope || (scope.kind === "class" ? each.scope === scope : encloses(scope, each.scope)),
    );
    const hiding = variable.occurrences.flatMap((each) => {
      const other = names.resolve(each.scope, this.newName);
      return other !== outer && encloses(scope, other.scope) ? other.writes : [];
    });
    const places = [...hidden, ...hiding].map((each) =>
      file.cite(each, `${this.newName} is ${each.access === "read" ? "used" : "bound"} here`),
    );
    if (places.length === 0) return;
    this.context.draft.object({
      name: "E_NAME_CONFLICT",
      problem: `${this.newName} already means something else where ${this.name} is in scope.`,
      remedy: "Choose another name, or first rename the other one.",
      places,
    });
  }
}

function encloses(outer: Scope, inner: Scope | undefined): boolean {
  return inner !== undefined && (inner === outer || encloses(outer, inner.parent));
}
