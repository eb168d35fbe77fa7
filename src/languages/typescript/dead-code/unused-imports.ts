import * as ts from "typescript/ast";
import { isWithin } from "../../../workspace/paths.js";
import { translate } from "../../shared/text/patterns.js";
import { whyUnusedOnPurpose } from "../dead-code/intent.js";
import { implicitUsesIn } from "../modules/implicit-uses.js";
import { type ImportBinding, importBindingsOf } from "../modules/import-bindings.js";
import { isModuleSyntax } from "../modules/module-format.js";
import type { LinkedFile, ResolvedReference } from "../modules/resolution.js";
import { generatedFor } from "../projects/generated-configs.js";
import type { ProjectLayout } from "../projects/layout.js";
import { usesIn, variableOf } from "../scopes/variables.js";
import type { LoadEffects } from "../semantics/effects/load-effects.js";
import { hasSyntaxError } from "../syntax/errors.js";
import { hasModifier } from "../syntax/nodes.js";

/** The imported names that a file does not use, not counting the uses for which `remains` is false. */
export function unusedImportsOf(
  layout: ProjectLayout,
  { path, sourceFile }: LinkedFile,
  remains: (node: ts.Node) => boolean = () => true,
): ImportBinding[] {
  const unused = importBindingsOf(sourceFile).filter(
    ({ name, statement }) =>
      !hasModifier(statement, ts.SyntaxKind.ExportKeyword) && !variableOf(name)?.uses.some(({ node }) => remains(node)),
  );
  // Its imports may be all that makes a declaration file a module, and its declarations local.
  const isModuleByImports =
    sourceFile.isDeclarationFile && sourceFile.statements.filter(isModuleSyntax).every(ts.isImportDeclaration);
  if (unused.length === 0 || isModuleByImports || directEvalIn(sourceFile) || hasSyntaxError(sourceFile)) return [];
  // A typedef may outlive the declaration that it stands above.
  const implicit = implicitUsesIn(layout, path, sourceFile).filter(
    ({ node }) => remains(node) || /@(typedef|callback)\b/.test(sourceFile.text.slice(node.pos, node.getStart())),
  );
  const names = new Set(implicit.map(({ name }) => name));
  return unused.filter(({ local, name }) => !names.has(local) && !whyUnusedOnPurpose(name, path));
}

/**
 * A setting decides whether the compiler drops an unused import or loads its module. Where that setting may be in a
 * config that is missing, neither removing the import nor keeping only its load is known to be right.
 */
export function whyLoadingIsUnknown(
  layout: ProjectLayout,
  effects: LoadEffects,
  reference: ResolvedReference,
): string | undefined {
  const config = layout.ownerOf(reference.path)?.config;
  const [missing] = config?.missing ?? [];
  if (missing === undefined || config?.options.verbatimModuleSyntax !== undefined) return undefined;
  if (reference.isTypeOnly || effects.loads(reference) || !effects.follow(reference)) return undefined;
  return `${config?.path} extends ${missing}, which is missing and decides whether ${reference.specifier} is loaded`;
}

/** Until a framework has generated its config, nothing confirms where a moved alias leads, and so what it loads. */
export function whyTargetIsUnknown(layout: ProjectLayout, { path, specifier }: ResolvedReference): string | undefined {
  const alias = layout.aliases.find(
    ({ isMoved, scope, key }) => isMoved && isWithin(path, scope) && translate(specifier, key, "") !== undefined,
  );
  const generated = alias && generatedFor(layout, path);
  if (!generated || layout.observed.snapshot.isDirectory(generated.folder)) return undefined;
  return `a config moves ${alias.key}, so what ${specifier} loads is not certain (run ${generated.command})`;
}

/** A call of `eval`, whose string can use any name in scope. */
export function directEvalIn(sourceFile: ts.SourceFile): ts.Node | undefined {
  if (!/(?<![.\w])eval\s*\(/.test(sourceFile.text)) return undefined;
  return usesIn(sourceFile).find(({ node, variable }) => node.text === "eval" && !variable)?.node;
}
