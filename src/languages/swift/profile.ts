import type { ServerProfile } from "../shared/server/profile.js";
import { sourcekitLsp } from "./server.js";

export const swiftProfile: ServerProfile = {
  spec: sourcekitLsp,
  grammar: "swift",
  extractActions: { function: /^Extract (Function|Method)$/, variable: /^Extract Expression$/ },
  reservedWords:
    "_ Any Self as associatedtype break case catch class continue default defer deinit do else enum extension fallthrough false fileprivate for func guard if import in init inout internal is let nil operator private protocol public repeat rethrows return self static struct subscript super switch throw throws true try typealias var where while",
  protocolNames: /^(callAsFunction|main)$/,
  needsManifest: true,
  nameClash: /invalid redeclaration|conflicts with previous value/i,
};
