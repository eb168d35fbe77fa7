import { readyWhenProgressEnds } from "../../lsp/readiness.js";
import type { ServerSpec } from "../../lsp/server-spec.js";
import { swiftFiles } from "./files.js";

export const sourcekitLsp: ServerSpec = {
  ...swiftFiles,
  name: "sourcekit-lsp",
  install: "apt install swiftlang, or xcode-select --install (it is part of Swift 6)",
  readiness: () => ({ ...readyWhenProgressEnds(/Indexing/), quietMs: 500 }),
  mirror: { always: true, outputs: /^(\.build|\.index-build|\.swiftpm|Package\.resolved)$/ },
  // Its index, and each module as others see it, come from building the files on disk.
  restartsOnEdits: true,
  diagnostics: "pull",
  timeoutSeconds: 600,
  launch: () => ({
    command: ["sourcekit-lsp", "--experimental-feature", "background-indexing"],
    initializationOptions: { backgroundIndexing: true },
  }),
};
