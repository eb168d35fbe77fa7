import * as lsp from "vscode-languageserver-protocol";
import { ServerPool } from "../../../lsp/server-pool.js";
import type { ServerSpec } from "../../../lsp/server-spec.js";
import { openServer, type ServerView } from "../../../lsp/server-view.js";
import type { Place } from "../../../plan/change-set.js";
import { MortiseError } from "../../../workspace/errors.js";
import type { Context } from "../../api/language.js";
import {
  type Answer,
  type Call,
  type CallDirection,
  type Completions,
  type Diagnostic,
  type FileEvent,
  type Hover,
  inPlaceOrder,
  type Location,
  type Navigator,
  type Reference,
  SEVERITIES,
  type SignatureHelp,
} from "../../api/navigation.js";
import { readCompletions, readHover, readLocations, readSignatureHelp, symbolKindOf } from "./answers.js";

/** Navigation through any language server. Extend it where one server needs more. */
export class ServerNavigator implements Navigator {
  readonly spec: ServerSpec;

  constructor(spec: ServerSpec) {
    this.spec = spec;
  }

  async references(context: Context, place: Place): Promise<Answer<Reference>> {
    const server = await this.open(context, place);
    const params = { ...server.at(place), context: { includeDeclaration: true } };
    const { items, warnings } = readLocations(server, await server.request(lsp.ReferencesRequest.type, params));
    const canDefine = await server.supports(lsp.DefinitionRequest.method);
    const declarations = canDefine ? (await this.definitions(context, place)).items : [];
    const isDeclaration = ({ path, start }: Location): boolean =>
      declarations.some((declared) => declared.path === path && declared.start === start);
    return { items: items.map((item) => ({ ...item, isDeclaration: isDeclaration(item) })), warnings };
  }

  async definitions(context: Context, place: Place): Promise<Answer<Location>> {
    const server = await this.open(context, place);
    return readLocations(server, await server.request(lsp.DefinitionRequest.type, server.at(place)));
  }

  async typeDefinitions(context: Context, place: Place): Promise<Answer<Location>> {
    const server = await this.open(context, place);
    return readLocations(server, await server.request(lsp.TypeDefinitionRequest.type, server.at(place)));
  }

  async implementations(context: Context, place: Place): Promise<Answer<Location>> {
    const server = await this.open(context, place);
    return readLocations(server, await server.request(lsp.ImplementationRequest.type, server.at(place)));
  }

  async hover(context: Context, place: Place): Promise<Hover | undefined> {
    const server = await this.open(context, place);
    const hover = await server.request(lsp.HoverRequest.type, server.at(place));
    return readHover(server, context.snapshot.document(place.path), hover);
  }

  async calls(context: Context, place: Place, direction: CallDirection): Promise<Answer<Call> | undefined> {
    const server = await this.open(context, place);
    if (!(await server.supports(lsp.CallHierarchyPrepareRequest.method))) {
      throw new MortiseError(
        "E_NO_CALL_HIERARCHY",
        `${this.spec.name} has no call hierarchy. Ask for the symbol's references instead.`,
        { server: this.spec.name },
      );
    }
    const [item] = (await server.request(lsp.CallHierarchyPrepareRequest.type, server.at(place))) ?? [];
    if (!item) return undefined;
    const calls =
      direction === "incoming"
        ? await server.request(lsp.CallHierarchyIncomingCallsRequest.type, { item })
        : await server.request(lsp.CallHierarchyOutgoingCallsRequest.type, { item });

    const answer: Answer<Call> = { items: [], warnings: [] };
    for (const call of calls ?? []) {
      const [other, caller] = "from" in call ? [call.from, call.from] : [call.to, item];
      const { items, warnings } = readLocations(server, { uri: other.uri, range: other.selectionRange });
      const sites = inPlaceOrder(call.fromRanges.flatMap((range) => server.locate(caller.uri, range) ?? []));
      answer.items.push(
        ...items.map((location) => ({ name: other.name, kind: symbolKindOf(other.kind), location, sites })),
      );
      answer.warnings.push(...warnings);
    }
    return answer;
  }

  async diagnostics(context: Context, files: readonly string[]): Promise<Answer<Diagnostic>> {
    const server = await this.open(context, undefined);
    const items = [...(await server.diagnostics(files))].flatMap(([path, diagnostics]) =>
      diagnostics.map(({ range, severity = 1, message, code, source = this.spec.name }) => ({
        path,
        ...server.span(context.snapshot.document(path), range),
        severity: SEVERITIES[severity - 1] ?? "Error",
        message: typeof message === "string" ? message : message.value,
        code,
        source,
      })),
    );
    return { items, warnings: [] };
  }

  async completions(context: Context, place: Place, triggerCharacter: string | undefined): Promise<Completions> {
    const server = await this.open(context, undefined);
    const params = { ...server.at(place), context: triggerOf(triggerCharacter) };
    return readCompletions(await server.request(lsp.CompletionRequest.type, params));
  }

  async signatureHelp(context: Context, place: Place, triggerCharacter: string | undefined): Promise<SignatureHelp> {
    const server = await this.open(context, undefined);
    const params = { ...server.at(place), context: { ...triggerOf(triggerCharacter), isRetrigger: false } };
    return readSignatureHelp(await server.request(lsp.SignatureHelpRequest.type, params));
  }

  async announce(context: Context, path: string, event: FileEvent): Promise<string[]> {
    const { status } = context.workspace.resource(ServerPool).serverFor(this.spec, false).status;
    if (event !== "opened" && status === "stopped") return [];
    await (await this.open(context, undefined)).announce(path, event);
    return [this.spec.name];
  }

  /** `place` is the name asked about, for a server that must first be shown the files that mention it. */
  protected open(context: Context, _place: Place | undefined): Promise<ServerView> {
    return openServer(context, this.spec);
  }
}

function triggerOf(triggerCharacter: string | undefined): { triggerKind: 1 | 2; triggerCharacter?: string } {
  return triggerCharacter === undefined ? { triggerKind: 1 } : { triggerKind: 2, triggerCharacter };
}
