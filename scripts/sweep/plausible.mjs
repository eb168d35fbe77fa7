// Leaves out, by the site alone and before any plan, the changes that cannot keep a program's behaviour.
import * as ts from "typescript/ast";
import { symbolsOf } from "../../dist/languages/api/symbols.js";
import { projectOf } from "../../dist/languages/python/projects/project.js";
import { ancestryOf } from "../../dist/languages/python/semantics/scopes/classes.js";
import { parseFile } from "../../dist/languages/typescript/compiler/parse.js";
import { isComponentFile } from "../../dist/languages/typescript/components/virtual-files.js";
import { isListed } from "../../dist/languages/typescript/frameworks/framework.js";
import { FRAMEWORKS } from "../../dist/languages/typescript/frameworks/known.js";
import { loadedFilesIn } from "../../dist/languages/typescript/modules/loaded-files.js";
import { freeUsesIn } from "../../dist/languages/typescript/scopes/variables.js";
import { nodeAt } from "../../dist/languages/typescript/syntax/nodes.js";
import { projectionOf } from "../../dist/languages/typescript/virtual/projection.js";
import { findWord } from "../../dist/workspace/mentions.js";

/** Their keys are the project's own names. */
const DECLARES_KEYS = /^(defineProps|defineStore|reactive|ref|\$state|signal)$/;

/** The decorators of ORMs, validators and serializers. */
const DESCRIBES_DATA = /^@(\w*Column|(One|Many)To(One|Many)|Prop|Field|Api\w+|Is[A-Z]\w+|Expose|Type)\(/;
/** Globals that a project adds members to. */
const PLATFORM_TYPES = /^(ImportMeta|ImportMetaEnv|Window|Navigator|Document)$/;

/** The modules that Django and Python's tools find by name, and those of them whose variables they read. */
const FOUND_MODULE =
  /(^|\/)(manage|settings|urls|[aw]sgi|apps|models|admin|conftest|setup|conf|(templatetags|management\/commands)\/\w+)\.py$/;
const READ_MODULE = /(^|\/)(settings(\/\w+)?|urls|[aw]sgi|conf)\.py$/;
/** They record the past, and nobody refactors them. */
const MIGRATIONS = /(^|\/)(migrations|alembic)\//;
/** What unittest and the frameworks call on a subclass, by the name of its base. */
const HOOKS = [
  [/TestCase\b/, /^(setUp|tearDown)(Class|TestData)?$/],
  [/Command\b|AppConfig\b/, /^(handle|add_arguments|ready)$/],
  [/(Form|Serializer)\b/, /^((clean|validate)(_\w+)?|save|create|update)$/],
  [/View(Set)?\b/, /^(get|post|put|patch|delete|dispatch|form_valid|get_queryset|get_context_data)$/],
];

export function isPlausible(context, request, file) {
  return (file.endsWith(".py") ? inPython : inTypeScript)(context, request, file);
}

async function inPython(context, [tool, { nodeId, kind, path, destination = "" }], file) {
  if (MIGRATIONS.test(file)) return false;
  // Django takes an app's label from its folder, and finds commands and tags in theirs.
  const isFound = (each) => /^(apps\.py|migrations\/|management\/|templatetags\/)/.test(each.slice(path.length + 1));
  if (kind === "directory" && context.snapshot.filesIn(path).some(isFound)) return false;
  if (!nodeId) return tool !== "move_plan" || !FOUND_MODULE.test(file);
  if (READ_MODULE.test(file)) return false;
  // A module that is picked at random mostly imports this one, and is no home for its code.
  if (tool === "move_plan" && kind !== "to_module" && destination !== file && context.snapshot.isFile(destination))
    return false;
  const symbol = (await symbolsOf(context, file)).all.find((each) => each.nodeId === nodeId);
  const basesOf = (owner) =>
    (owner?.kind === "Class" && /^\([^)]*/.exec(context.snapshot.text(file).slice(owner.nameSpan.end))?.[0]) || "";
  if (HOOKS.some(([base, hook]) => base.test(basesOf(symbol.parent)) && hook.test(symbol.name))) return false;
  // It calls a method of its own name that no class of the project gives it, so it overrides a library's.
  const own = context.snapshot.text(file).slice(symbol.span.start, symbol.span.end);
  if (
    tool === "rename_plan" &&
    symbol.kind === "Method" &&
    new RegExp(`super\\([^)]*\\)\\.${symbol.name}\\(`).test(own)
  ) {
    const source = projectOf(context.snapshot).file(file);
    const [, ...bases] = ancestryOf({ file: source, node: source.root.at(symbol.parent.nameSpan.start).parent });
    if (!bases.some(({ node }) => node.text.includes(`def ${symbol.name}(`))) return false;
  }
  // Python reads `__all__` from its own module, and what a loop or a branch binds cannot leave it.
  const { character } = context.snapshot.document(file).range(symbol.span).start;
  if (tool === "move_plan") return !/^__\w+__$/.test(symbol.name) && (symbol.parent !== undefined || character === 0);
  if (symbol.name === "Command" && file.includes("management/commands/")) return false;
  // What a subclass sets in its body is mostly an option of its base, or a column.
  const isOption = ({ kind: own, parent }) =>
    parent?.kind === "Class" && own !== "Method" && (basesOf(parent) !== "" || isOption(parent));
  return !isOption(symbol);
}

async function inTypeScript(real, [tool, { nodeId, kind, path }], file) {
  const context = { ...real, snapshot: (await projectionOf(real))?.virtual ?? real.snapshot };
  const isLoaded = (each) => loadedFilesIn(real).needed(each).length > 0 || /(^|[./])config\.\w+$/.test(each);
  // A framework finds a route or a config by its path.
  if (!nodeId) return tool !== "move_plan" || !(kind === "file" ? [path] : real.snapshot.filesIn(path)).some(isLoaded);

  const symbol = (await symbolsOf(real, file)).all.find((each) => each.nodeId === nodeId);
  const text = real.snapshot.text(file);
  const isFound = symbol.noun === "component" || (!symbol.parent && text.startsWith("export ", symbol.span.start));
  if (isFound && isLoaded(file)) return false;
  const member =
    symbol.noun === "component" ? undefined : nodeAt(parseFile(context, file), symbol.nameSpan.start).parent;
  if (member && isNamedByOthers(member, symbol.name)) return false;
  // Most symbols are used in their own file, and such a delete is only refused.
  if (tool === "delete_plan") return findWord(text, symbol.name).length <= 1;
  // A variable of a component belongs to each instance, and a test or a route is no home for other code.
  if (tool === "move_plan")
    return (
      kind === "to_module" &&
      (!isComponentFile(file) || (/^(Function|Interface|Enum)$/.test(symbol.kind) && !usesVariables(member)))
    );

  // The key of a literal is mostly a library's option, or a field of a server's data.
  if (!member?.parent || !ts.isObjectLiteralExpression(member.parent)) return true;
  const call = member.parent.parent;
  return ts.isCallExpression(call) && DECLARES_KEYS.test(call.expression.getText());
}

/** A framework's hook, such as `ngOnInit`, a column or a field of an API, or the typings of a library or the platform. */
function isNamedByOthers(declaration, name) {
  const isDescribed = (each) => ts.isDecorator(each) && DESCRIBES_DATA.test(each.getText());
  if (ts.isPropertyDeclaration(declaration) && declaration.modifiers?.some(isDescribed)) return true;
  const describesOthers = (node) =>
    (ts.isModuleDeclaration(node) && /^declare (module|global)\b/.test(node.getText())) ||
    (ts.isInterfaceDeclaration(node) && PLATFORM_TYPES.test(node.name.text) && node.getSourceFile().isDeclarationFile);
  if (ts.findAncestor(declaration, describesOthers)) return true;
  const isImplemented = declaration.parent?.heritageClauses !== undefined;
  return (
    ts.isMethodDeclaration(declaration) &&
    FRAMEWORKS.some(
      ({ classes }) => isListed(name, classes?.hooks) || (isImplemented && isListed(name, classes?.calls)),
    )
  );
}

/** Whether a component's function uses one of its variables, also by way of its other functions. */
function usesVariables(declaration) {
  const reached = new Set([declaration]);
  for (const node of reached) {
    if (ts.isBindingElement(node)) return true;
    if (ts.isVariableDeclaration(node) && !(node.initializer && ts.isFunctionLike(node.initializer))) return true;
    for (const { variable } of freeUsesIn(node)) if (variable) reached.add(variable.declarations[0].parent);
  }
  return false;
}
