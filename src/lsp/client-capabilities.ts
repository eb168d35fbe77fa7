import type { ClientCapabilities, ServerCapabilities, SymbolKind } from "vscode-languageserver-protocol";

const ALL_SYMBOL_KINDS = { valueSet: Array.from({ length: 26 }, (_, index) => (index + 1) as SymbolKind) };
const MARKUP: ("markdown" | "plaintext")[] = ["markdown", "plaintext"];

export const CLIENT_CAPABILITIES: ClientCapabilities = {
  general: { positionEncodings: ["utf-16", "utf-8", "utf-32"] },
  window: { workDoneProgress: true },
  workspace: {
    applyEdit: true,
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename", "delete"] },
    didChangeWatchedFiles: { dynamicRegistration: true },
    executeCommand: {},
    symbol: { symbolKind: ALL_SYMBOL_KINDS },
    fileOperations: { willRename: true },
  },
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: { versionSupport: true, tagSupport: { valueSet: [1, 2] } },
    diagnostic: { dynamicRegistration: true },
    definition: { linkSupport: true },
    typeDefinition: { linkSupport: true },
    implementation: { linkSupport: true },
    references: {},
    callHierarchy: {},
    hover: { contentFormat: MARKUP },
    completion: { contextSupport: true, completionItem: { documentationFormat: MARKUP } },
    signatureHelp: {
      contextSupport: true,
      signatureInformation: { documentationFormat: MARKUP, activeParameterSupport: true },
    },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind: ALL_SYMBOL_KINDS },
    rename: { prepareSupport: true },
    codeAction: {
      codeActionLiteralSupport: {
        codeActionKind: { valueSet: ["quickfix", "refactor", "refactor.extract", "refactor.inline", "source"] },
      },
      dataSupport: true,
      disabledSupport: true,
      resolveSupport: { properties: ["edit"] },
    },
  },
};

/** Where a server declares each standard request. */
const DECLARED_AT: Record<string, string> = {
  "textDocument/definition": "definitionProvider",
  "textDocument/declaration": "declarationProvider",
  "textDocument/typeDefinition": "typeDefinitionProvider",
  "textDocument/implementation": "implementationProvider",
  "textDocument/references": "referencesProvider",
  "textDocument/hover": "hoverProvider",
  "textDocument/completion": "completionProvider",
  "textDocument/signatureHelp": "signatureHelpProvider",
  "textDocument/documentSymbol": "documentSymbolProvider",
  "textDocument/prepareCallHierarchy": "callHierarchyProvider",
  "textDocument/diagnostic": "diagnosticProvider",
  "textDocument/rename": "renameProvider",
  "textDocument/prepareRename": "renameProvider.prepareProvider",
  "textDocument/codeAction": "codeActionProvider",
  "codeAction/resolve": "codeActionProvider.resolveProvider",
  "workspace/symbol": "workspaceSymbolProvider",
  "workspace/willRenameFiles": "workspace.fileOperations.willRename",
};

/** A method that needs no declaration, such as a server's own extension, counts as offered. */
export function offers(capabilities: ServerCapabilities, method: string): boolean {
  const keys = DECLARED_AT[method]?.split(".") ?? [];
  return Boolean(keys.reduce<unknown>((value, key) => (value as Record<string, unknown>)?.[key], capabilities));
}
