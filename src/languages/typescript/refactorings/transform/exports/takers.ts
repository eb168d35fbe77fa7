// The places that take an export whose name changes between `default` and its own.

import * as ts from "typescript/ast";
import type { NewText, TracedText } from "../../../../../plan/change-set.js";
import type { GapCode } from "../../../../../plan/gap.js";
import type { Span } from "../../../../../workspace/text-file.js";
import type { DraftContext } from "../../../../api/language.js";
import { isComponent } from "../../../../shared/text/file-kinds.js";
import { viewOf } from "../../../compiler/compiler.js";
import type { ImportBinding } from "../../../modules/import-bindings.js";
import { modulesNaming, stemOf } from "../../../modules/importers.js";
import { isStarExport, takingsOf, WHOLE_MODULE } from "../../../modules/module-links.js";
import { dottedName } from "../../../modules/module-references.js";
import type { Module, Modules } from "../../../modules/modules.js";
import { mayMatch, pathPatternsIn, selectsFiles } from "../../../modules/path-patterns.js";
import { mainTarget, type ResolvedReference } from "../../../modules/resolution.js";
import { ImportEditor, importStyleOf } from "../../../rewrite/import-editor.js";
import { gapAt } from "../../../semantics/objections.js";
import { moduleUsesOf } from "../../../semantics/uses/whole-modules.js";
import { nameChildOf, nameSpanOf, spanOf, unwrap, walk } from "../../../syntax/nodes.js";

export interface Conversion {
  home: Module;
  from: string;
  to: string;
}

/** React's `lazy` and Next's `dynamic` read nothing but `default` from what they are given. */
const LAZY_LOADER = /(^|\.)(lazy|dynamic|loadable)$/;

export function redirectTakers(context: DraftContext, modules: Modules, conversion: Conversion): void {
  const { home } = conversion;
  for (const user of modulesNaming(context, modules, home.path)) {
    const taker = new Taker(context, modules, conversion, user);
    for (const reference of user.references) if (mainTarget(reference.targets) === home.path) taker.redirect(reference);
    taker.editor.commit({ gainsExport: user === home });
  }
  if (conversion.from === "default") reportUnnamedTakers(context, modules, home.path);
}

/** A default export can be taken without a word that a search for its name would find. */
function reportUnnamedTakers(context: DraftContext, modules: Modules, home: string): void {
  const { snapshot, draft } = context;
  const message = `This may take the default export of ${home}.`;
  for (const path of modules.layout.sources) {
    const pattern = pathPatternsIn(context, path).find(
      (each) => each.kind === "loader" && selectsFiles(each) && mayMatch(each, home),
    );
    if (pattern)
      draft.gaps.push({ code: "computed_path", message, path, span: { start: pattern.start, end: pattern.end } });
  }
  for (const path of snapshot.files().filter((file) => isComponent(file) && !modules.find(file))) {
    const start = snapshot.tryDocument(path)?.text.indexOf(`/${stemOf(home)}`) ?? -1;
    if (start !== -1)
      draft.gaps.push({
        code: "name_in_template",
        message,
        path,
        span: { start, end: start + 1 + stemOf(home).length },
      });
  }
}

class Taker {
  readonly editor: ImportEditor;
  readonly #context: DraftContext;
  readonly #modules: Modules;
  readonly #conversion: Conversion;
  readonly #user: Module;
  /** The import clauses that have been given a default name. */
  readonly #joined = new Set<ts.Node>();

  constructor(context: DraftContext, modules: Modules, conversion: Conversion, user: Module) {
    this.editor = new ImportEditor(context, user.path, user.sourceFile);
    this.#context = context;
    this.#modules = modules;
    this.#conversion = conversion;
    this.#user = user;
  }

  redirect(reference: ResolvedReference): void {
    const { from, home } = this.#conversion;
    const { kind, node } = reference;
    if (isStarExport(reference)) this.#star(reference);
    else if (kind === "mock") this.#mock(node as ts.CallExpression);
    else if (ts.isJSDocImportTag(node) || kind === "augmentation") {
      if (from === "default" || node.getText().includes(from))
        this.#gap("not_checked", node, `This may take ${from} from ${home.path}.`);
    } else if (!["url", "resolve", "directive"].includes(kind)) {
      for (const { name, node: taking } of takingsOf(reference)) {
        if (name === from) this.#respell(taking);
        else if (name === WHOLE_MODULE) this.#whole(taking, reference);
      }
    }
  }

  #respell(node: ts.Node): void {
    const { to } = this.#conversion;
    const binding = this.#user.bindings.find(({ name }) => name === node);
    if (binding) this.#import(binding);
    else if (ts.isExportSpecifier(node)) {
      const exported = this.#copy(node.name);
      this.#replace(
        { start: (node.propertyName ?? node.name).getStart(), end: node.end },
        node.name.text === to ? exported : [`${to} as `, exported],
      );
    } else if (ts.isBindingElement(node) && node.name) {
      const local = node.name.getText();
      const end = local === to ? node.name.end : node.name.getStart();
      this.#replace({ start: node.getStart(), end }, local === to ? to : `${to}: `);
    } else if (ts.isImportTypeNode(node) && node.qualifier) {
      const start = node.qualifier.getStart();
      this.#replace({ start, end: start + this.#conversion.from.length }, to);
    } else this.#replace(nameSpanOf(node), to);
  }

  #import(binding: ImportBinding): void {
    const { to } = this.#conversion;
    const { name, local, statement } = binding;
    const { parent } = name;
    const item: NewText = local === to ? this.#copy(name) : [`${to} as `, this.#copy(name)];
    const clause = ts.isImportDeclaration(statement) ? statement.importClause : undefined;
    this.#context.draft.boundNames.add(local);
    if (ts.isBindingElement(parent)) this.#respell(parent);
    else if (ts.isVariableDeclaration(parent)) this.#respell(nameChildOf(parent.initializer as ts.Node) as ts.Node);
    else if (!clause) return;
    else if (parent === clause && !clause.namedBindings) {
      const { padding } = importStyleOf(this.#user.path, this.#user.sourceFile);
      this.#replace(spanOf(name), [`{${padding}`, item, `${padding}}`].flat());
    } else if (to !== "default" && ts.isImportSpecifier(parent)) {
      this.#replace({ start: (parent.propertyName ?? name).getStart(), end: parent.end }, item);
    } else if (
      to === "default" &&
      ts.isImportSpecifier(parent) &&
      !clause.name &&
      !parent.isTypeOnly &&
      (parent.parent as ts.NamedImports).elements.length === 1
    ) {
      this.#replace(spanOf(parent.parent), this.#copy(name));
    } else {
      this.editor.remove(binding);
      const joins = to === "default" && !clause.name && !binding.isTypeOnly && !this.#joined.has(clause);
      this.#joined.add(clause);
      if (joins) this.editor.insertAt(clause.getStart(), [this.#copy(name), ", "]);
      else this.editor.add({ ...binding, imported: to }, statement);
    }
  }

  /** `export *` passes on every name but `default`. */
  #star({ node, specifier, isTypeOnly }: ResolvedReference): void {
    const { from, to, home } = this.#conversion;
    const user = this.#user;
    const name = from === "default" ? to : from;
    if (user.exports.some(({ exported }) => exported === name)) return;
    const origin = this.#modules.originOf(user, name);
    if (to === "default") {
      const isType = isTypeOnly || (origin?.isTypeOnly ?? false);
      this.editor.add(
        { syntax: "export", specifier, imported: to, local: from, isTypeOnly: isType },
        node as ts.Statement,
      );
      if (!isType && home.exports.every(({ exported }) => exported === from)) this.editor.removeNode(node);
    } else if (origin && origin.module !== home) {
      this.#context.draft.object({
        name: "E_NAME_CONFLICT",
        problem: `${user.path} would get two exports named ${name}.`,
        remedy: "Rename one of the two first.",
        places: [
          {
            path: user.path,
            offset: node.getStart(),
            reason: `would pass on ${name}, as it does from ${origin.module.path}`,
          },
        ],
      });
    } else {
      for (const use of moduleUsesOf(viewOf(this.#context), user.path).whole)
        gapAt(this.#context, "enumerated", [
          use,
          `${user.path} is used as a whole here, and would also export ${name}.`,
        ]);
    }
  }

  /** A factory gives the module's exports anew, under the same names. */
  #mock({ arguments: [, factory] }: ts.CallExpression): void {
    const { from, to, home } = this.#conversion;
    if (!factory || !ts.isFunctionLikeDeclaration(factory) || !factory.body) return;
    const results: ts.Node[] = ts.isBlock(factory.body) ? [] : [factory.body];
    walk(factory.body, (node) => {
      if (ts.isReturnStatement(node) && node.expression) results.push(node.expression);
      return !ts.isFunctionLike(node);
    });
    for (const result of results.map(unwrap)) {
      const properties = ts.isObjectLiteralExpression(result) ? [...result.properties] : [];
      const keyOf = (name: string): ts.Node | undefined =>
        properties.map(nameChildOf).find((key) => key?.getText().replace(/["']/g, "") === name);
      const key = keyOf(from);
      // Without `__esModule`, Jest takes all that a factory gives for the default export.
      const isJest = /^jest\b/.test(factory.parent.getText()) && !keyOf("__esModule");
      if (key)
        this.#replace(
          nameSpanOf(key),
          ts.isShorthandPropertyAssignment(key.parent) ? [`${to}: `, this.#copy(key)] : to,
        );
      if (isJest || properties.length === 0)
        this.#gap("twin_file", result, `This mock of ${home.path} must now give ${to}, and not ${from}.`);
    }
  }

  #whole(node: ts.Node, reference: ResolvedReference): void {
    const { from, to, home } = this.#conversion;
    const loader = ts.findAncestor(node.parent, (each) => !ts.isReturnStatement(each) && !ts.isBlock(each));
    const call = loader && ts.isFunctionLikeDeclaration(loader) ? loader.parent : undefined;
    const isLazy = call && ts.isCallExpression(call) && LAZY_LOADER.test(dottedName(call.expression) ?? "");
    const isPromise = node === reference.node && reference.kind === "dynamic-import";
    if (isPromise && isLazy) {
      if (from === "default") this.editor.insertAt(node.end, `.then((module) => ({ default: module.${to} }))`);
    } else if (isPromise && from === "default") {
      this.#context.draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem: `${home.path} is handed on whole, to code that most likely reads its default export.`,
        remedy: "Read the export there by name first, as in .then((module) => module.default).",
        places: [{ path: this.#user.path, offset: node.getStart(), reason: "loads it" }],
      });
    } else
      this.#gap(
        "handed_on",
        node,
        `${home.path} is used as a whole here, and would have ${to} in the place of ${from}.`,
      );
  }

  #gap(code: GapCode, node: ts.Node, message: string): void {
    this.#context.draft.gaps.push({ code, message, path: this.#user.path, span: spanOf(node) });
  }

  #copy(node: ts.Node): TracedText {
    return this.#context.draft.changes.copyOf({ path: this.#user.path, ...spanOf(node) });
  }

  #replace(span: Span, text: NewText): void {
    this.#context.draft.changes.replace({ path: this.#user.path, ...span }, text);
  }
}
