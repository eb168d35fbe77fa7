import { DefinitionRequest, ImplementationRequest } from "vscode-languageserver-protocol";
import { openServer } from "../../../../lsp/server-view.js";
import type { FileSymbol, FileSymbols } from "../../../../model/file-symbols.js";
import type { Context } from "../../../api/language.js";
import { symbolsOf } from "../../../api/symbols.js";
import { type TreeNode, treeOf } from "../../tree/tree.js";
import { readLocations } from "../answers.js";
import type { ServerProfile } from "../profile.js";
import { calleeOf, hasEffect, isClosure, isDereference, isEffect, isSizeCall, isWrite, nodesIn } from "./evaluation.js";

const INDEXING = /^(index_expression|array_access|element_access_expression)$/;
const MEMBER = /^(field_access|field_expression|selector_expression|member_access_expression)$/;
const CONSTANT_NAME = /^((\p{Lu}\w*\.)*\p{Lu}[\p{Lu}\d_]+|_|nil|None)$/u;
/** Its order matters, but it changes no value. */
const OUTPUT = /^((fmt|log)\.Print\w*|e?print(ln)?[! ]?|System\.(out|err)\.print\w*|Console\.(Error\.)?Write(Line)?)$/;
const ALLOCATION = /^(make|new|vec!|errors\.New|fmt\.Errorf)$/;

/** Each costs two requests to the server. */
const MOST_CALLS_FOLLOWED = 24;

/** Tells from the syntax whether two pieces of a file may trade places. What it cannot see into may do anything. */
export class Interference {
  readonly #context: Context;
  readonly #profile: ServerProfile;
  readonly #path: string;
  readonly #symbols: FileSymbols;
  /** For the calls that the server was asked about: whether all that they may run only computes. */
  readonly #followed = new Map<TreeNode, boolean>();

  static async of(context: Context, profile: ServerProfile, path: string): Promise<Interference> {
    return new Interference(context, profile, path, await symbolsOf(context, path));
  }

  private constructor(context: Context, profile: ServerProfile, path: string, symbols: FileSymbols) {
    this.#context = context;
    this.#profile = profile;
    this.#path = path;
    this.#symbols = symbols;
  }

  /** The first of the pieces for which it could be noticed whether it runs before `value` or after it. */
  async findConflict(pieces: readonly TreeNode[], value: TreeNode): Promise<TreeNode | undefined> {
    const conflicts = (piece: TreeNode): boolean =>
      (this.acts(piece) && this.acts(value)) || this.changes(piece, value) || this.changes(value, piece);
    const suspects = pieces.filter(conflicts);
    const calls = suspects.length > 0 ? [value, ...suspects].flatMap((node) => this.#actionsIn(node)) : [];
    for (const call of calls.filter((each) => !this.#followed.has(each)).slice(0, MOST_CALLS_FOLLOWED))
      this.#followed.set(call, await this.#onlyComputes(call));
    return suspects.find(conflicts);
  }

  /** Whether it does more than compute, and assign to its function's own variables. */
  acts(code: TreeNode): boolean {
    return this.#actionsIn(code).some((action) => !this.#writesOnlyLocals(action));
  }

  /** Whether a call that does not name it may change what it comes to. */
  isVolatile(value: TreeNode): boolean {
    return !this.#profile.checksBorrows && this.#readsShared(value, new Set());
  }

  /** Whether running `code` may change what `value` comes to. */
  changes(code: TreeNode, value: TreeNode): boolean {
    const actions = this.#actionsIn(code).filter((action) => !OUTPUT.test(calleeOf(action)));
    if (actions.length === 0) return false;
    const reads = readsIn(value);
    const names = new Set(
      nodesIn(value)
        .filter((node) => !node.fills("method_invocation", "name"))
        .flatMap(namesIn),
    );
    const isShared = this.isVolatile(value);
    const readsContent = reads.some((node) => isIndirect(node) || isSizeCall(node) || isEffect(node));
    // What a call reads has no name here.
    const hidesReads = hasEffect(value) && actions.some((action) => !this.#writesOnlyLocals(action));
    return actions.some((action) => {
      if (isWrite(action)) {
        const targets = targetsOf(action);
        const isUnnamed = targets.some((target) => INDEXING.test(target.kind) || isDereference(target));
        return (
          targets.flatMap(assignedNames).some((name) => names.has(name)) || (isShared && (isUnnamed || hidesReads))
        );
      }
      const given = nodesIn(action).filter(
        (node) => isName(node) && names.has(node.text) && (isLent(node) || !this.#isString(node)),
      );
      return isShared || given.some((node) => readsContent || isLent(node) || isReceiver(node));
    });
  }

  /** The writes and calls in a node, without calls of this file's functions that only compute. */
  #actionsIn(node: TreeNode, open: ReadonlySet<TreeNode> = new Set()): TreeNode[] {
    return nodesIn(node).filter((each) => {
      if (each.is("throw_statement")) return true;
      if (!isEffect(each) || each.is("composite_literal") || ALLOCATION.test(calleeOf(each))) return false;
      if (this.#followed.get(each)) return false;
      const bodies = this.#bodiesCalledBy(each);
      const acts = (body: TreeNode): boolean =>
        this.#actionsIn(body, new Set([...open, body])).some((action) => !this.#writesOnlyLocals(action));
      return bodies.length === 0 || open.size > 2 || bodies.some((body) => !open.has(body) && acts(body));
    });
  }

  /** As a getter does. Each override must be in the workspace, and do no more. */
  async #onlyComputes(call: TreeNode): Promise<boolean> {
    const [context, { spec, grammar }] = [this.#context, this.#profile];
    const callee = calleeOf(call);
    if (!grammar || !/\w$/.test(callee)) return false;
    const server = await openServer(context, spec);
    const at = server.at({ path: this.#path, offset: call.start + callee.length - 1 });
    const declarations = readLocations(server, await server.tryRequest(DefinitionRequest.type, at));
    const overrides = readLocations(server, await server.tryRequest(ImplementationRequest.type, at));
    if (declarations.items.length === 0 || declarations.warnings.length > 0) return false;
    let bodies = 0;
    for (const { path, start, document, isExternal } of declarations.items.concat(overrides.items)) {
      const isOverride = !declarations.items.some((each) => each.path === path && each.start === start);
      // gopls lists the interfaces that a method serves, too.
      if (isExternal && isOverride && bodies > 0) continue;
      const symbol = isExternal ? undefined : (await symbolsOf(context, path)).withNameAt(start);
      if (!symbol || !["Function", "Method"].includes(symbol.kind)) return false;
      const body = treeOf(grammar, document).covering(symbol.span).field("body");
      if (body && (await Interference.of(context, this.#profile, path)).acts(body)) return false;
      if (body) bodies++;
    }
    return bodies > 0;
  }

  #writesOnlyLocals(action: TreeNode): boolean {
    const isOwn = (target: TreeNode): boolean => target.text === "_" || (isName(target) && !this.#isShared(target));
    return isWrite(action) && targetsOf(action).every(isOwn);
  }

  /** Empty unless the call is by a bare name, and each function of that name is here and cannot be overridden. */
  #bodiesCalledBy(call: TreeNode): TreeNode[] {
    const name = calleeOf(call);
    const declared = /^\w+$/.test(name) ? this.#symbols.matching(name) : [];
    const bodies = declared.flatMap(({ kind, span }) => {
      const node = call.root.covering(span);
      const head = node.source.slice(node.start, node.field("name")?.start);
      const isFinal = kind === "Function" || (kind === "Method" && /\b(static|private|final)\b/.test(head));
      return (isFinal && node.field("body")) || [];
    });
    return bodies.length === declared.length ? bodies : [];
  }

  /** Whether it reads anything that code can change without naming it. */
  #readsShared(value: TreeNode, open: ReadonlySet<TreeNode>): boolean {
    return readsIn(value).some((node) => {
      if (CONSTANT_NAME.test(node.text)) return false;
      if (isIndirect(node)) return !this.#isString(node.parts[0]);
      if (isName(node)) return this.#isShared(node);
      if (isSizeCall(node)) return calleeOf(node).includes(".") && !this.#isString(node.field("object"));
      if (!isEffect(node) || calleeOf(node) === "" || ALLOCATION.test(calleeOf(node))) return false;
      const bodies = this.#bodiesCalledBy(node);
      const reads = (body: TreeNode): boolean => !open.has(body) && this.#readsShared(body, new Set([...open, body]));
      return bodies.length === 0 || open.size > 2 || bodies.some(reads);
    });
  }

  /** A local is shared once it is lent out, or a closure assigns to it. */
  #isShared(name: TreeNode): boolean {
    const local = this.#localAt(name);
    if (!local) {
      const declared = this.#symbols.matching(name.text).filter(({ isLocal }) => !isLocal);
      return declared.length === 0 || declared.some(({ kind }) => ["Variable", "Field", "Property"].includes(kind));
    }
    if (/^(ref|out)\b/.test(name.source.slice(local.span.start, local.span.end))) return true;
    const isInOtherClosure = (node: TreeNode): boolean =>
      node.lineage().some((each) => isClosure(each) && each.start > local.nameSpan.start);
    return nodesIn(local.parent ? name.root.covering(local.parent.span) : name.root).some((node) =>
      isWrite(node)
        ? targetsOf(node).some(({ text }) => text === name.text) && isInOtherClosure(node)
        : isName(node) && node.text === name.text && isLent(node),
    );
  }

  /** A local whose written type is a string, which nothing can change in Java, C# and Go. */
  #isString(name: TreeNode | undefined): boolean {
    if (!name || !isName(name) || this.#profile.grammar === "rust") return false;
    const local = this.#localAt(name);
    const declared = local && name.root.covering(local.nameSpan).parent;
    const type =
      declared?.field("type") ?? (declared?.is("variable_declarator") ? declared.parent?.field("type") : undefined);
    return (
      /^[Ss]tring$/.test(type?.text ?? "") && !declared?.field("dimensions") && !declared?.kind.includes("variadic")
    );
  }

  #localAt({ text, start }: TreeNode): FileSymbol | undefined {
    return this.#symbols.all.findLast(
      ({ name, isLocal, nameSpan, parent }) =>
        isLocal && name === text && nameSpan.start <= start && start < (parent?.span.end ?? Number.POSITIVE_INFINITY),
    );
  }
}

/** The names that a write changes, or changes a part of: `rows` in `rows[i] = 0`. */
export function namesWrittenBy(write: TreeNode): string[] {
  return targetsOf(write).flatMap(assignedNames);
}

/** Whether a variable, or a part of it, is passed by reference. */
export function isLent(name: TreeNode): boolean {
  return /(^|[^&])&\s*$|\b(mut|ref|out)\s+$/.test(name.source.slice(name.parent?.parent?.start, name.start).slice(-8));
}

/** The nodes that are evaluated for their value. What a call or an assignment only names is left out. */
function readsIn(node: TreeNode): TreeNode[] {
  const { parent } = node;
  if (!parent) return node.parts.flatMap(readsIn);
  const fills = (...fields: string[]): boolean => fields.some((field) => parent.fields(field).includes(node));
  if (fills("type", "field", "name", "macro") || CONSTANT_NAME.test(node.text)) return [];
  const isAssigned = fills("left") && /^:?=$/.test(node.next?.text ?? "");
  const isCallee = calleeOf(parent) !== "" && node !== parent.parts.at(-1) && !isSizeCall(parent);
  if (isName(node) && fills("function")) return [];
  if (!isAssigned && !isCallee) return [node, ...node.parts.flatMap(readsIn)];
  return /^[\w.:, ]+$/.test(node.text) ? [] : node.parts.flatMap(readsIn);
}

function targetsOf(write: TreeNode): readonly TreeNode[] {
  const target = write.parts[0];
  return target?.is("expression_list") ? target.parts : target ? [target] : [];
}

function assignedNames(target: TreeNode): string[] {
  if (target.parts.length === 0) return namesIn(target);
  return (INDEXING.test(target.kind) ? target.parts.slice(0, 1) : target.parts).flatMap(assignedNames);
}

function namesIn(node: TreeNode): string[] {
  const member = MEMBER.test(node.kind) ? node.parts.at(-1) : undefined;
  return member ? [member.text] : isName(node) || node.is("field_identifier") ? [node.text] : [];
}

function isName(node: TreeNode): boolean {
  return node.is("identifier", "simple_identifier", "self");
}

function isIndirect(node: TreeNode): boolean {
  return INDEXING.test(node.kind) || MEMBER.test(node.kind) || isDereference(node);
}

/** A method may change the variable that it is called on. */
function isReceiver({ source, end }: TreeNode): boolean {
  return /^(\s*\.\s*\w+)+\s*\(/.test(source.slice(end, end + 120));
}
