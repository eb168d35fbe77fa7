// The interface that gathered parameters become. The function takes it apart again, so its body stays as it is.
//
//   function leg(from: string, via = "-") {}      interface Leg {
//                                                   from: string;
//                                                   via?: string;
//                                                 }
//                                                 function leg({ from, via = "-" }: Leg) {}

import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { Arrangement, ParameterObject } from "../../../api/signature.js";
import { indentAt, type Pieces } from "../../../shared/text/indentation.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { topLevelStatementOf } from "../../modules/import-bindings.js";
import { specifierFor } from "../../modules/specifiers.js";
import { importStyleOf } from "../../rewrite/import-editor.js";
import { type NewImport, statementsForAll } from "../../rewrite/import-text.js";
import type { Linkage } from "../../rewrite/linkage.js";
import { joinText, type Rewriter } from "../../rewrite/rewriter.js";
import { styleOf } from "../../rewrite/style.js";
import { annotationOf, isInJavaScript, typeTextAt } from "../../rewrite/typing.js";
import { code } from "../../rewrite/values.js";
import { isInside, isStatementList } from "../../scopes/nesting.js";
import { freeUsesIn, freshName, lookUp, type Variable } from "../../scopes/variables.js";
import { cannot, objectTo } from "../../semantics/objections.js";
import { valueParametersOf } from "../../semantics/uses/signatures.js";
import { commentedSpanOf } from "../../syntax/comments.js";
import { assertValidName } from "../../syntax/names.js";
import { hasModifier, isParameterProperty } from "../../syntax/nodes.js";
import { commentsOn } from "./lists.js";
import { isDecorated } from "./preconditions.js";
import { admitsUndefined, hasBody, isLoose, isRequired, needsTypes } from "./signatures.js";
import type { Supplier } from "./supplier.js";

const LONGEST_PATTERN = 80;

interface Member {
  from: number;
  key: string;
  /** The parameter whose type and comments it takes. */
  parameter: ts.ParameterDeclaration;
  isOptional: boolean;
}

export class ObjectType {
  /** What a signature without a body calls the parameter. */
  readonly variable: string;
  readonly members: readonly Member[];
  /** Each member is, so a call may leave the object out. */
  readonly isOptional: boolean;
  readonly #name: string;
  readonly #destination: string | undefined;
  readonly #model: ts.SignatureDeclaration;
  readonly #typed: readonly ts.SignatureDeclaration[];
  /** What the members' types name, apart from globals. */
  readonly #needs = new Set<Variable>();

  constructor(
    context: DraftContext,
    { name, destination }: ParameterObject,
    { gathered, names }: Arrangement,
    model: ts.SignatureDeclaration,
    signatures: readonly ts.SignatureDeclaration[],
  ) {
    assertValidName(name, "type");
    this.#name = name;
    this.#model = model;
    this.#typed = signatures.filter(needsTypes);
    this.#destination = destination === pathOf(context, model) ? undefined : destination;
    if (this.#destination !== undefined && (!/\.[cm]?tsx?$/.test(this.#destination) || this.#typed.length === 0)) {
      const message =
        "Only a TypeScript function's object has an interface, and only a TypeScript file can declare it.";
      throw new MortiseError("E_INVALID_ARGUMENT", `${message} Change the destination, or leave it out.`);
    }
    const lowered = name.replace(/^\p{Lu}+(?!\p{Ll})|^./u, (start) => start.toLowerCase());
    this.variable = freshName(
      ts.stringToToken(lowered) === undefined ? lowered : "options",
      model.parameters[0] ?? model,
    );
    this.members = gathered.map((from) => {
      const all = [model, ...signatures].map((each) => valueParametersOf(each)[from]);
      const present = all.filter((each) => each !== undefined);
      const key = names[from] ?? "";
      const fixed = present.find((each) => key.startsWith("#") || isParameterProperty(each) || isDecorated(each));
      if (fixed) {
        const problem =
          "A parameter that is a property, has a decorator or has no name cannot be a member of an object.";
        throw cannot(context, { problem, remedy: "Leave it out of to_object." }, [fixed, "is such a parameter"]);
      }
      const narrowed = present.find(isNarrowed);
      if (narrowed) {
        const problem = "A type guard or an assertion cannot narrow a member of an object.";
        throw cannot(context, { problem, remedy: "Leave it out of to_object." }, [narrowed, "is narrowed by a call"]);
      }
      const parameter = present.find(annotationOf) ?? (present[0] as ts.ParameterDeclaration);
      const isOverloaded = signatures.some((each) => each !== model && each.parent === model.parent && !hasBody(each));
      if (
        isOverloaded &&
        !ts.isVariableDeclaration(model.parent) &&
        new Set(all.map((each) => each?.type?.getText())).size > 1
      ) {
        const problem = `The overloads give ${key} different types, which one interface cannot say.`;
        throw cannot(context, { problem, remedy: "Leave it out of to_object." }, [parameter, "is one of them"]);
      }
      return { from, key, parameter, isOptional: present.some((each) => !isRequired(each)) };
    });
    this.isOptional = this.members.every(({ isOptional }) => isOptional);
    for (const { parameter } of this.members) this.#collectNeeds(annotationOf(parameter));
  }

  /** The parameter that takes the place of the gathered ones. */
  parameterOf(rewriter: Rewriter, signature: ts.SignatureDeclaration, isOptional: boolean): Pieces {
    const parameters = valueParametersOf(signature);
    const type = needsTypes(signature) ? `: ${this.#name}${this.#typeArgumentsIn(parameters)}` : "";
    if (!hasBody(signature))
      return [
        this.isOptional && !isOptional
          ? `${this.variable}${type} | undefined`
          : `${this.variable}${isOptional ? "?" : ""}${type}`,
      ];
    const elements = this.members.flatMap(({ from, key }): Pieces[] => {
      const { name, initializer } = parameters[from] ?? {};
      if (!name) return [];
      const target = name.getText() === key ? rewriter.textOf(name) : code`${key}: ${rewriter.textOf(name)}`;
      return [initializer ? code`${target} = ${rewriter.textOf(initializer)}` : target];
    });
    const width = this.members.reduce((sum, { key }) => sum + key.length + 2, type.length);
    const pattern =
      width > LONGEST_PATTERN
        ? rewriter.block([code`${joinText(elements, ",\n")},`], signature)
        : code`{ ${joinText(elements, ", ")} }`;
    if (elements.length === 0) return [`_${this.variable}${isOptional && type ? "?" : ""}${type}`];
    return code`${pattern}${type}${this.isOptional ? " = {}" : ""}`;
  }

  /** Asks for the imports that the interface needs and is needed by. The result declares it, once they are written. */
  prepare(context: DraftContext, { linkage }: Supplier): (() => void) | undefined {
    const [first] = this.#typed.includes(this.#model) ? [this.#model] : this.#typed;
    if (!first) return undefined;
    const home = first.getSourceFile();
    const path = this.#destination ?? pathOf(context, home);
    const users = this.#typed.filter((each) => pathOf(context, each) !== path);
    for (const signature of this.#typed) this.#objectIfTaken(context, signature);
    for (const file of new Set(users.map((each) => each.getSourceFile()))) {
      const specifier = specifierFor(context, pathOf(context, file), path);
      linkage.addImport({ module: path, specifier, imported: this.#name, isTypeOnly: true }, this.#name, file);
    }
    const { changes } = context.draft;
    if (this.#destination !== undefined) return this.#declareIn(context, linkage, this.#destination);

    for (const { name } of this.#needs) linkage.need(name, home);
    const own = this.#typed.filter((each) => each.getSourceFile() === home).sort((a, b) => a.pos - b.pos);
    const holdsAll = ({ parent }: ts.Node): boolean =>
      isStatementList(parent) && this.#typed.every((each) => isInside(each, parent));
    const top = topLevelStatementOf(own[0] ?? first);
    const anchor = users.length > 0 ? top : (ts.findAncestor(own[0], holdsAll) ?? top);
    const isExported = users.length > 0 || hasModifier(anchor, ts.SyntaxKind.ExportKeyword);
    const { start } = commentedSpanOf(anchor);
    const lineBreak = `\n${indentAt(home.text, start)}`;
    const text = this.#declaration(context, isExported).replaceAll("\n", lineBreak);
    return () => changes.insert({ path, offset: start }, `${text}\n${lineBreak}`);
  }

  #declareIn(context: DraftContext, linkage: Linkage, path: string): () => void {
    const { snapshot, draft } = context;
    const view = viewOf(context);
    const home = this.#model.getSourceFile();
    const existing = snapshot.isFile(path) ? view.open(path).sourceFile : undefined;
    if (existing) this.#objectIfTaken(context, existing);
    const imports: NewImport[] = [];
    for (const variable of [...this.#needs].filter(({ kind }) => kind !== "type-parameter")) {
      const { name, declarations } = variable;
      const source = linkage.sourceOf(variable, existing ?? home);
      if (
        source &&
        (source.module === path ||
          (existing && linkage.bindingsFor(source, existing).some(({ local }) => local === name)))
      )
        continue;
      if (!source || (existing && lookUp(name, existing, "type"))) {
        const concern = {
          problem: `${path} cannot import a type that the interface needs.`,
          remedy: "Leave the destination out.",
        };
        objectTo(context, concern, [declarations[0] ?? home, `${name} is declared here`]);
      } else if (existing) linkage.addImport({ ...source, isTypeOnly: true }, name, existing);
      else {
        linkage.offer(source);
        const specifier = view.layout.ownerOf(source.module)
          ? specifierFor(context, path, source.module)
          : source.specifier;
        imports.push({ specifier, imported: source.imported, local: name, isTypeOnly: true });
      }
    }
    const declaration = `${this.#declaration(context, true)}\n`;
    if (existing) {
      const { text } = existing;
      const gap = text.trim() === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
      return () => draft.changes.insert({ path, offset: text.length }, gap + declaration);
    }
    const header = statementsForAll(imports, "import", importStyleOf(path, home)).join("\n");
    const { lineEnd } = snapshot.document(pathOf(context, home));
    return () => draft.changes.createFile(path, (header && `${header}\n\n`) + declaration, lineEnd);
  }

  #declaration(context: DraftContext, isExported: boolean): string {
    const { indentUnit, semicolon } = styleOf(this.#model.getSourceFile());
    const view = viewOf(context);
    const project = view.layout.ownerOf(pathOf(context, this.#model));
    const isExact = project && view.optionsOf(project).exactOptionalPropertyTypes;
    const lines = this.members.map(({ key, parameter, isOptional }) => {
      const written = annotationOf(parameter);
      const inferred = (): string =>
        typeTextAt(context, checkerAt(context, parameter).getTypeAtLocation(parameter), parameter);
      let type =
        written?.getText().replaceAll(`\n${indentAt(parameter.getSourceFile().text, parameter.getStart())}`, "\n") ??
        inferred();
      // A call may pass `undefined` for an optional parameter.
      if (isOptional && isExact && !(written && admitsUndefined(written)))
        type = `${written && isLoose(written) ? `(${type})` : type} | undefined`;
      const { before, after } = commentsOn(parameter);
      return `${before}${key}${isOptional ? "?" : ""}: ${type}${semicolon}${after}`
        .replaceAll("\r", "")
        .replace(/^/gm, indentUnit);
    });
    const generics = this.#typeParameters().map((each) => each.getText().replace(/^const\s+/, ""));
    const head = `${isExported ? "export " : ""}interface ${this.#name}${generics.length > 0 ? `<${generics.join(", ")}>` : ""}`;
    return `${head} {\n${lines.join("\n")}\n}`;
  }

  #collectNeeds(type: ts.Node | undefined): void {
    for (const { variable } of type ? freeUsesIn(type) : []) {
      if (!variable || this.#needs.has(variable)) continue;
      this.#needs.add(variable);
      if (variable.kind === "type-parameter") this.#collectNeeds(variable.declarations[0]?.parent);
    }
  }

  #typeParameters(): ts.TypeParameterDeclaration[] {
    const declarations = [...this.#needs].flatMap(({ declarations: [name] }) => name?.parent ?? []);
    return declarations.filter(ts.isTypeParameterDeclaration).sort((a, b) => a.pos - b.pos);
  }

  /** An implementation may have a type of its own where the model has `T`. */
  #typeArgumentsIn(parameters: readonly ts.ParameterDeclaration[]): string {
    const types = this.#typeParameters().map(({ name }) => {
      const member = this.members.find(({ parameter }) => parameter.type?.getText() === name.text);
      return (member && parameters[member.from]?.type?.getText()) ?? name.text;
    });
    return types.length > 0 ? `<${types.join(", ")}>` : "";
  }

  #objectIfTaken(context: DraftContext, at: ts.Node): void {
    const name = this.#name;
    const [taken] =
      lookUp(name, at, "type")?.declarations ??
      freeUsesIn(at.getSourceFile()).flatMap(({ node }) => (node.text === name ? [node] : []));
    const concern = {
      name: "E_NAME_CONFLICT",
      problem: `The name ${name} is taken.`,
      remedy: "Choose another name.",
    } as const;
    if (taken && !isInJavaScript(at)) objectTo(context, concern, [taken, "has that name"]);
  }
}

function isNarrowed({ name, parent }: ts.ParameterDeclaration): boolean {
  const { type } = parent as ts.SignatureDeclaration;
  return type !== undefined && ts.isTypePredicateNode(type) && type.parameterName.getText() === name.getText();
}

function pathOf(context: DraftContext, node: ts.Node): string {
  return viewOf(context).sourcePathOf(node.getSourceFile().fileName) ?? "";
}
