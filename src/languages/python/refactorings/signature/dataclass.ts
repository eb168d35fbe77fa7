// The dataclass that gathered parameters become.
//
//   def leg(start: str, via="-"):      @dataclass
//       return start + via             class Leg:
//                                          start: str
//                                          via: Any = "-"
//
//                                      def leg(leg: Leg):
//                                          return leg.start + leg.via

import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { ParameterObject } from "../../../api/signature.js";
import { assertValidName } from "../../../shared/server/names.js";
import { commentedSpanOf } from "../../../shared/syntactic/trivia.js";
import { startsLine } from "../../../shared/text/indentation.js";
import type { ListEditor } from "../../../shared/text/list-editor.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { stemOf } from "../../modules/modules.js";
import type { ImportSpec } from "../../modules/read-imports.js";
import { pythonProfile } from "../../projects/profile.js";
import type { SourceFile } from "../../projects/project.js";
import { ImportStyle } from "../../rewrite/import-style.js";
import { indentOf, indentUnitIn } from "../../rewrite/layout.js";
import { objectAsUnsafe, objectIfTaken } from "../../rewrite/objections.js";
import { importFor, providesAlready, spellModule } from "../../rewrite/supply.js";
import { loadedWith } from "../../semantics/effects/loading.js";
import { mayBeMutable } from "../../semantics/effects/values.js";
import type { FunctionSite } from "../../semantics/uses/callable.js";
import { pythonDescription } from "../../syntax/description.js";
import { docstringOf, isTypeCheckingGuard, topLevelOf } from "../../syntax/nodes.js";
import { isDecoratedWith, type Parameter } from "../../syntax/signature.js";
import { variableOfParameter } from "./definitions.js";
import type { Layout } from "./layout.js";
import type { Supplier } from "./supplier.js";

export class Dataclass {
  /** The name of the parameter that holds it. */
  readonly variable: string;
  readonly #context: DraftContext;
  readonly #name: string;
  readonly #path: string;
  readonly #home: SourceFile;
  /** The statement that it goes before, if it stays beside the function. */
  readonly #anchor: TreeNode;
  readonly #fields: readonly Parameter[];
  readonly #supplier: Supplier;
  readonly #importers = new Set<SourceFile>();

  /** The first of the definitions is the target. */
  constructor(
    context: DraftContext,
    { name, destination }: ParameterObject,
    { arrangement, parameters }: Layout,
    definitions: readonly FunctionSite[],
    supplier: Supplier,
  ) {
    assertValidName(pythonProfile, name);
    const [{ file, node }] = definitions as [FunctionSite];
    if (destination !== undefined && !destination.endsWith(".py"))
      throw new MortiseError("E_INVALID_ARGUMENT", `${destination} cannot declare a dataclass. Name a .py file.`);
    this.#context = context;
    this.#name = name;
    this.#home = file;
    this.#path = destination ?? file.path;
    this.#supplier = supplier;
    const starts = definitions.filter((site) => site.file === file).map((site) => site.node.start);
    this.#anchor = topLevelOf(starts.length > 1 ? file.root.at(Math.min(...starts)) : node);
    this.#fields = arrangement.gathered.flatMap((from) => parameters[from] ?? []);
    const base = name.replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, "_").toLowerCase();
    const isFree = (word: string): boolean =>
      word !== name &&
      !pythonProfile.reservedWords?.split(" ").includes(word) &&
      definitions.every(
        (site) =>
          !site.file.names
            .within(site.node)
            .some((each) => each.name === word && each.node !== site.node.field("name")),
      );
    this.variable = [base, "options", `${base}_`].find(isFree) ?? `${base}_2`;
  }

  /** Its name, which is then imported where need be. */
  nameAt(site: FunctionSite): string {
    const { file, node } = site;
    const { names, project } = file;
    if (!file.isFree(this.#name) || names.resolve(names.scopeAt(node), this.#name).writes.length > 0) {
      if (!this.#importers.has(file)) objectIfTaken(this.#context, file, this.#name, names.module, names.scopeAt(node));
    } else if (file.path !== this.#path && stemOf(file.path) !== stemOf(this.#path)) {
      const from = spellModule(project, { stem: stemOf(this.#path), file: this.#path }, file.path, this.#home);
      const reason = this.#supplier.import({ from, imported: this.#name, alias: undefined }, this.#path, site);
      if (reason) this.#supplier.object(site, `${this.#name} ${reason}; a destination of its own would avoid that`);
    }
    this.#importers.add(file);
    return this.#name;
  }

  /** Makes a definition's body read the fields, and returns the parameter that takes the place of `own`. */
  enter(site: FunctionSite, own: readonly Parameter[], lists: ListEditor): string {
    const { file, node } = site;
    const unpacked: string[] = [];
    for (const [index, parameter] of own.entries()) {
      const model = this.#fields[index];
      const field = `${this.variable}.${model?.name}`;
      if (isDecoratedWith(node, "overload") && parameter.node.field("type")?.text !== model?.node.field("type")?.text)
        objectAsUnsafe(
          this.#context,
          "A field can have only one type, and the overloads differ in it.",
          "Leave that parameter out of to_object.",
          file.cite(parameter.node, "this has another"),
        );
      if (parameter.fallback?.text !== model?.fallback?.text && parameter.fallback?.text !== "...") {
        const remedy = "Give them the same default first, or leave that parameter out of to_object.";
        objectAsUnsafe(
          this.#context,
          "A field can have only one default.",
          remedy,
          file.cite(parameter.node, "this has another"),
        );
      }
      const uses = (variableOfParameter(site, parameter)?.occurrences ?? []).filter(
        (each) => !contains(parameter.node, each),
      );
      // `f"{a=}"` prints the name too.
      const needsName = uses.some((use) => use.access !== "read" || use.isQuoted || use.node.next?.text === "=");
      if (needsName) unpacked.push(`${parameter.name} = ${field}`);
      else for (const use of uses) lists.replace(file.path, use, [field]);
    }
    const body = node.field("body") ?? node;
    const first = body.parts[docstringOf(body) ? 1 : 0];
    if (first && unpacked.length > 0) {
      const separator = startsLine(first.source, first.start) ? `\n${indentOf(file, first)}` : "; ";
      const offset = commentedSpanOf(pythonDescription, first).start;
      this.#context.draft.changes.insert({ path: file.path, offset }, unpacked.join(separator) + separator);
    }
    return `${this.variable}: ${this.nameAt(site)}`;
  }

  declare(): void {
    const { snapshot, draft } = this.#context;
    const [home, path] = [this.#home, this.#path];
    const file = snapshot.isFile(path) ? home.project.file(path) : undefined;
    const specs: ImportSpec[] = [{ from: "dataclasses", imported: "dataclass", alias: undefined }];
    if (this.#fields.some(({ node }) => !node.field("type")))
      specs.push({ from: "typing", imported: "Any", alias: undefined });
    if (file && file !== home) objectIfTaken(this.#context, file, this.#name, file.names.module, file.names.module);
    // Calls name the fields, so their order is free.
    const fields = this.#fields.toSorted((a, b) => Number(a.fallback !== undefined) - Number(b.fallback !== undefined));
    const lines = fields.map((field) => indentUnitIn(file ?? home) + this.#fieldText(field, file, specs));
    const text = `@dataclass\nclass ${this.#name}:\n${lines.join("\n")}\n`;
    if (!file) {
      const header = new ImportStyle(home).headerOf(specs, true);
      draft.changes.createFile(path, `${header}\n\n\n${text}`, snapshot.document(home.path).lineEnd);
      return;
    }
    const editor = this.#supplier.editors.of(file);
    const { source } = file.root;
    for (const spec of specs) {
      const bound = file.names.global(spec.alias ?? spec.imported);
      const isOthers = bound && specs.indexOf(spec) === 0 && file.importsOf(bound)[0]?.from !== spec.from;
      if (isOthers) objectIfTaken(this.#context, file, spec.imported, file.names.module, file.names.module);
      if (!bound) editor.add(spec, file === home ? this.#anchor.start : undefined);
    }
    if (file === home) editor.insertCode(commentedSpanOf(pythonDescription, this.#anchor).start, `${text}\n\n`);
    else editor.insertCode(source.length, (/[^\n]$/.test(source) ? "\n\n\n" : "\n\n") + text);
  }

  /** Adds to `specs` what the field needs in `file`, which is undefined if it is new. */
  #fieldText({ name, node, fallback }: Parameter, file: SourceFile | undefined, specs: ImportSpec[]): string {
    const home = this.#home;
    const type = node.field("type");
    let isEarly = false;
    for (const use of [type, fallback].flatMap((part) => (part ? home.names.within(part) : []))) {
      const { variable } = use;
      if (variable.writes.length === 0 || variable.writes.every((write) => contains(node, write))) continue;
      const isInType = type !== undefined && contains(type, use);
      const isLate = variable.writes.every(
        (write) => write.start >= this.#anchor.start || isTypeCheckingGuard(topLevelOf(write.node)),
      );
      const theirs = file?.names.global(use.name);
      const [entry] = home.importsOf(variable);
      const module = entry ? home.filesOf(entry).at(-1) : home.path;
      const isThere = file && theirs && providesAlready(home, variable, file, theirs);
      const closesCycle =
        module !== undefined && [home.path, this.#path].some((path) => loadedWith(home.project, [module]).has(path));
      const isOutOfReach = file === home ? isLate && !isInType : !isThere && (theirs !== undefined || closesCycle);
      if (variable.scope !== home.names.module || isOutOfReach) {
        const remedy = "Leave that parameter out of to_object, or choose another destination.";
        objectAsUnsafe(
          this.#context,
          "The dataclass cannot reach a name that it needs.",
          remedy,
          home.cite(use, `${use.name} is not available there`),
        );
      } else if (file === home) {
        this.#supplier.need(variable);
        isEarly ||= isLate && !use.isQuoted && !home.defersAnnotations;
      } else if (!isThere) specs.push(...importFor(home, variable, this.#path));
    }
    if (fallback && mayBeMutable(home.names, fallback)) {
      const remedy = "Make None the default first, or leave that parameter out of to_object.";
      objectAsUnsafe(
        this.#context,
        "A dataclass takes no mutable default.",
        remedy,
        home.cite(fallback, "this may be one"),
      );
    }
    const defers = file !== home && home.defersAnnotations && !file?.defersAnnotations;
    const annotation =
      type && (isEarly || (defers && !/^[\w.]+$/.test(type.text))) ? JSON.stringify(type.text) : (type?.text ?? "Any");
    return `${name}: ${annotation}${fallback ? ` = ${fallback.text}` : ""}`.replaceAll("\r", "");
  }
}
