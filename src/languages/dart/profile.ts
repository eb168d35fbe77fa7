import { readyWhenQuiet } from "../../lsp/readiness.js";
import type { ServerSpec } from "../../lsp/server-spec.js";
import type { ServerProfile } from "../shared/server/profile.js";
import { dartFiles } from "./files.js";

const analysisServer: ServerSpec = {
  ...dartFiles,
  name: "dart language-server",
  install: "brew install dart-sdk, or install Flutter",
  readiness: readyWhenQuiet,
  // It publishes nothing for a clean file. A hover is answered once the file is analysed.
  diagnosticsBarrier: {
    method: "textDocument/hover",
    params: (uri) => ({ textDocument: { uri }, position: { line: 0, character: 0 } }),
    republishes: false,
  },
  restartsOnNewFiles: true,
  launch: ({ scratch }) => ({
    command: ["dart", "--suppress-analytics", "language-server", "--protocol=lsp", `--cache=${scratch}`],
    env: { DASH__SUPPRESS_ANALYTICS: "true" },
  }),
};

export const dartProfile: ServerProfile = {
  spec: analysisServer,
  extractActions: { function: /^Extract Method$/, variable: /^Extract Local Variable$/ },
  inlineActions: { variable: { all: /^Inline Local Variable$/ }, function: { all: /^Inline Method$/ } },
  identifier: /^[A-Za-z_$][\w$]*$/,
  reservedWords:
    "assert break case catch class const continue default do else enum extends false final finally for if in is new null rethrow return super switch this throw true try var void while with",
  protocolNames: /^(main|toString|toJson|call|noSuchMethod)$/,
  nameClash: /^duplicate_definition/,
};
