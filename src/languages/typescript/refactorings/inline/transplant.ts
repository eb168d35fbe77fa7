import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../../plan/change-set.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { isComponentFile, isGeneratedAt } from "../../components/virtual-files.js";
import { CHECK_MOCKS, findReplacements } from "../../modules/mocks.js";
import { isStrict, modeSensitivePartOf } from "../../rewrite/directives.js";
import type { Linkage } from "../../rewrite/linkage.js";
import { NewNames, namesIn, renameVariable, wordsIn } from "../../rewrite/new-names.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { named } from "../../rewrite/values.js";
import { isInside, isInType, walkCode } from "../../scopes/nesting.js";
import { freeUsesIn, isExported, lookUp, type Meaning, type Use, type Variable } from "../../scopes/variables.js";
import { isAlias } from "../../semantics/bindings/declaration-refs.js";
import { type Concern, type Evidence, objectTo, warnAt } from "../../semantics/objections.js";
import { isParameterProperty } from "../../syntax/nodes.js";

const OUT_OF_REACH: Concern = {
  problem: "The code uses something that cannot be reached from where it would go.",
  remedy: "Make it public or export it first, or inline only the uses that can reach it.",
};
const HIDDEN: Concern = {
  name: "E_NAME_CONFLICT",
  problem: "A name in the code would mean something else where it would go.",
  remedy: "Rename the declaration that hides it first.",
};

/** What a name of the moved code is called at one site, and what has to be done if it ends up there. */
interface Arrival {
  local: string;
  settle(): void;
}

/** Keeps the names in a piece of code meaning what they do, at each site to which it is copied. */
export class Transplant {
  readonly names = new NewNames();
  readonly #rewriter: Rewriter;
  readonly #linkage: Linkage;
  readonly #code: readonly ts.Node[];
  readonly #home: ts.SourceFile;
  readonly #words: Set<string>;
  readonly #free: Use[];
  readonly #renamed = new Set<Variable>();
  readonly #aliases = new Map<ts.SourceFile, Map<Variable, string>>();
  #hasLeftHome = false;

  /** Renames the variables that would hide a name at one of the sites. No other edit may have been made yet. */
  constructor(rewriter: Rewriter, linkage: Linkage, code: readonly ts.Node[], sites: readonly ts.Node[]) {
    this.#rewriter = rewriter;
    this.#linkage = linkage;
    this.#code = code;
    this.#home = (code[0] as ts.Node).getSourceFile();
    this.#words = namesIn(code);
    this.#free = freeUsesIn(code).filter(({ node }) => node.text !== "undefined");
    for (const site of sites) {
      for (const { node } of this.#free) this.names.reserve(node.text, site);
      for (const use of this.#free) if (!use.inType && !this.#needsImport(use, site)) this.#uncover(use, site);
    }
  }

  /** Spells the names for a site in a fork. Hand what was written there, at the end, to the function that it gives. */
  prepare(fork: Rewriter, site: ts.Node): (written: NewText) => void {
    const arrivals = this.#free.map((use) => {
      const arrival = this.#arrivalOf(use, site);
      if (arrival.local !== use.node.text) fork.put(use.node, named(arrival.local));
      return arrival;
    });
    return (written) => {
      const words = wordsIn(plainText(written));
      for (const { local, settle } of arrivals) {
        if (!words.has(local)) continue;
        settle();
        this.#linkage.need(local, site.getSourceFile());
        this.#rewriter.context.draft.boundNames.add(local);
      }
      this.#checkMocks(site);
      this.#checkAccess(site);
      this.#checkMode(site);
      if (this.#isInAngularTemplate(site)) this.#checkTemplateSyntax();
    };
  }

  /** Inside its module the code reached the real export, and from another file it reaches what a test puts there. */
  #checkMocks(site: ts.Node): void {
    if (this.#hasLeftHome || site.getSourceFile() === this.#home) return;
    this.#hasLeftHome = true;
    const { context } = this.#rewriter;
    const home = this.#rewriter.pathOf(this.#home);
    const used = this.#free.filter((use) => !use.inType && this.#needsImport(use, site));
    for (const variable of new Set(used.flatMap((use) => use.variable ?? []))) {
      const source = this.#linkage.sourceOf(variable, site.getSourceFile());
      if (source?.module !== home || source.unexported) continue;
      const message = `The inlined code would get this test's ${variable.name}, and no longer the real one.`;
      for (const { path, ...span } of findReplacements(context, home, source.imported))
        context.draft.gaps.push({ code: "twin_file", message, remedy: CHECK_MOCKS, path, span });
    }
  }

  #isInAngularTemplate(site: ts.Node): boolean {
    const path = this.#rewriter.pathOf(site);
    return (
      !isComponentFile(path) && !isInType(site) && isGeneratedAt(this.#rewriter.context.snapshot, path, site.getStart())
    );
  }

  /** In Angular's templates `a?.b` gives null, and what the other forms do depends on the version. */
  #checkTemplateSyntax(): void {
    const concern = {
      problem: "A template of Angular would not read this as JavaScript does.",
      remedy: "Keep it in the class.",
    };
    walkCode(this.#code, (node) => {
      const operator = ts.isBinaryExpression(node) ? node.operatorToken.getText() : "";
      const differs =
        ts.isOptionalChain(node) ||
        ts.isFunctionLikeDeclaration(node) ||
        ts.isTypeOfExpression(node) ||
        ts.isVoidExpression(node) ||
        ts.isRegularExpressionLiteral(node) ||
        ts.isSpreadElement(node) ||
        ts.isSpreadAssignment(node) ||
        /^(in|instanceof|\*\*|\||[^=!<>]+=)$/.test(operator);
      if (differs) objectTo(this.#rewriter.context, concern, [node, "would go into a template"]);
      return !differs;
    });
  }

  #needsImport({ variable }: Use, site: ts.Node): boolean {
    const home = this.#home;
    const isModule = Boolean(home.externalModuleIndicator ?? home.commonJsModuleIndicator);
    return variable?.scope === home && site.getSourceFile() !== home && isModule;
  }

  #uncover(use: Use, site: ts.Node): void {
    for (let hider = this.#hiderOf(use, site); hider && canBeRenamed(hider); hider = this.#hiderOf(use, site)) {
      const [declared] = hider.declarations as [ts.Identifier];
      const name = this.names.claim(hider.name, declared, new Set([...namesIn(hider.scope), ...this.#words]));
      renameVariable(this.#rewriter, hider, name);
      this.#renamed.add(hider);
      const message = `${hider.name} is renamed to ${name}, since it would hide the ${hider.name} that the inlined code uses.`;
      warnAt(this.#rewriter.context, "renamed_local", [declared, message]);
    }
  }

  #hiderOf({ node, variable }: Use, site: ts.Node): Variable | undefined {
    const meaning = meaningOf(node);
    let found = lookUp(node.text, site, meaning);
    while (found && this.#renamed.has(found)) found = lookUp(node.text, found.scope.parent, meaning);
    return found === variable ? undefined : found;
  }

  #arrivalOf(use: Use, site: ts.Node): Arrival {
    const { node, variable } = use;
    const { text: name } = node;
    const refuse = (concern: Concern, ...evidence: Evidence[]): Arrival => ({
      local: name,
      settle: () => objectTo(this.#rewriter.context, concern, ...evidence),
    });
    if (this.#isInAngularTemplate(site))
      return refuse(OUT_OF_REACH, [site, `${name} would mean a member of the class in this template`]);
    if (variable && this.#needsImport(use, site))
      return (
        this.#importOf(use, variable, site) ??
        refuse(OUT_OF_REACH, [
          node,
          `${name} cannot be ${use.writes ? "assigned" : "imported"} in ${this.#rewriter.pathOf(site)}`,
        ])
      );
    if (variable && !ts.isSourceFile(variable.scope) && !isInside(site, variable.scope))
      return refuse(OUT_OF_REACH, [site, `${name} is not in scope here`]);
    const hider = this.#hiderOf(use, site);
    return hider ? refuse(HIDDEN, [site, `${name} is another declaration here`]) : { local: name, settle: () => {} };
  }

  #importOf(use: Use, variable: Variable, site: ts.Node): Arrival | undefined {
    const file = site.getSourceFile();
    const source = use.writes ? undefined : this.#linkage.sourceOf(variable, file);
    if (!source) return undefined;
    const meaning = meaningOf(use.node);
    const { context } = this.#rewriter;
    const path = this.#rewriter.pathOf(site);
    const { layout } = viewOf(context);
    const present = this.#linkage.bindingsFor(source, file).find(({ local, name, isTypeOnly }) => {
      return lookUp(local, site, meaning)?.declarations.includes(name) && (use.inType || !isTypeOnly);
    });
    // The import may be that of a type with the same name, and then leads to the value once that is exported.
    if (present) return { local: present.local, settle: () => this.#linkage.offer(source) };

    const there = lookUp(source.imported, site, meaning);
    const original = this.#declarationKeyOf(use.node);
    const known = lookUp(variable.name, site, meaning) ?? there;
    const isSame =
      known?.declarations[0] && original !== undefined && this.#declarationKeyOf(known.declarations[0]) === original;
    if (
      known &&
      isSame &&
      (use.inType || !ts.isPartOfTypeOnlyImportOrExportDeclaration(known.declarations[0] as ts.Node))
    )
      return { local: known.name, settle: () => {} };
    const isOtherPackage = layout.ownerOf(source.module) && layout.packageOf(source.module) !== layout.packageOf(path);
    if (source.module === path || (isOtherPackage && (source.unexported || source.specifier.startsWith("."))))
      return undefined;

    const local = this.#aliasIn(file, variable);
    const isTypeOnly = source.isTypeOnly || this.#free.every((each) => each.variable !== variable || each.inType);
    return { local, settle: () => this.#linkage.addImport({ ...source, isTypeOnly }, local, file) };
  }

  /** The variable's own name, unless the file has that name for something else. */
  #aliasIn(file: ts.SourceFile, variable: Variable): string {
    const aliases = this.#aliases.get(file) ?? new Map<Variable, string>();
    this.#aliases.set(file, aliases);
    let local = aliases.get(variable);
    if (local === undefined) {
      const used = namesIn(file);
      local = variable.name;
      for (let number = 2; used.has(local) || (local !== variable.name && this.#words.has(local)); number++)
        local = `${variable.name}${number}`;
      aliases.set(variable, local);
    }
    return local;
  }

  #declarationKeyOf(name: ts.Node): string | undefined {
    const checker = checkerAt(this.#rewriter.context, name);
    const symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? checker.getShorthandAssignmentValueSymbol(name.parent)
      : checker.getSymbolAtLocation(name);
    const [handle] = (isAlias(symbol) ? checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
    return handle && `${handle.path}#${handle.index}`;
  }

  #checkMode(site: ts.Node): void {
    const code = this.#code[0] as ts.Node;
    const part = isStrict(code) === isStrict(site) ? undefined : modeSensitivePartOf(code);
    const message = `This would ${isStrict(site) ? "now" : "no longer"} run in strict mode.`;
    if (part)
      objectTo(this.#rewriter.context, { problem: message, remedy: 'Give both places "use strict" first.' }, [
        part,
        "depends on the mode",
      ]);
  }

  /** Private members, `import.meta` and relative `import()` mean something only where they are written. */
  #checkAccess(site: ts.Node): void {
    const { context } = this.#rewriter;
    const owner = ts.findAncestor(this.#code[0] as ts.Node, ts.isClassLikeDeclaration);
    const leavesClass = owner !== undefined && !isInside(site, owner);
    const leavesFile = site.getSourceFile() !== this.#home;
    if (!leavesClass && !leavesFile) return;
    walkCode(this.#code, (node) => {
      if (leavesFile && isTiedToFile(node))
        objectTo(context, OUT_OF_REACH, [node, "depends on the file that it is in"]);
      if (leavesClass && ts.isPropertyAccessExpression(node) && this.#isHiddenMember(node, site))
        objectTo(context, OUT_OF_REACH, [site, `${node.name.text} is not public`]);
    });
  }

  #isHiddenMember({ name }: ts.PropertyAccessExpression, site: ts.Node): boolean {
    if (ts.isPrivateIdentifier(name)) return true;
    const declaration = checkerAt(this.#rewriter.context, name).getSymbolAtLocation(name)?.valueDeclaration?.resolve();
    const flags = declaration ? ts.getCombinedModifierFlags(declaration) : 0;
    const isInHeir = ts.findAncestor(site, ts.isClassLikeDeclaration)?.heritageClauses !== undefined;
    return (flags & (ts.ModifierFlags.Private | (isInHeir ? 0 : ts.ModifierFlags.Protected))) !== 0;
  }
}

function meaningOf(name: ts.Node): Meaning {
  return ts.isTypeReferenceNode(name.parent) ? "type" : "value";
}

function canBeRenamed(variable: Variable): boolean {
  const isPlain = ["const", "let", "var", "parameter"].includes(variable.kind) && !ts.isSourceFile(variable.scope);
  return (
    isPlain &&
    !isExported(variable) &&
    !variable.declarations.some(({ parent }) => isParameterProperty(parent) || ts.isEnumMember(parent))
  );
}

function isTiedToFile(node: ts.Node): boolean {
  if (ts.isMetaProperty(node)) return node.keywordToken === ts.SyntaxKind.ImportKeyword;
  if (ts.isIdentifier(node))
    return /^(?:__dirname|__filename|module|exports)$/.test(node.text) && freeUsesIn(node).some((use) => !use.variable);
  return ts.isCallExpression(node) && /^(?:import|require)\(\s*["'`]\./.test(node.getText());
}
