import os from "node:os";
import path from "node:path";
import { findPrograms } from "../../lsp/programs.js";
import { loggedText, type ReadinessRule } from "../../lsp/readiness.js";
import type { ServerSpec } from "../../lsp/server-spec.js";
import { embeddableFilesOf } from "./embeds.js";
import { goFiles } from "./files.js";

export const gopls: ServerSpec = {
  ...goFiles,
  name: "gopls",
  install: "go install golang.org/x/tools/gopls@latest",
  readiness,
  mirror: { isLive: true },
  layoutOf: embeddableFilesOf,
  launch() {
    const goBin = process.env.GOBIN ?? path.join(process.env.GOPATH ?? path.join(os.homedir(), "go"), "bin");
    return {
      command: [findPrograms(["gopls"], [goBin])[0] ?? "gopls"],
      // No module or toolchain is downloaded, and the telemetry uploader is not started.
      env: { GOPROXY: "off", GOTOOLCHAIN: "local", GO_TELEMETRY_CHILD: "2" },
      initializationOptions: { pullDiagnostics: true },
      settings: {
        gopls: { pullDiagnostics: true, staticcheck: false, telemetryPrompt: false, diagnosticsDelay: "1h" },
      },
    };
  },
};

/** It holds requests until it has loaded, but after a failed load it answers them with nothing. */
function readiness(): ReadinessRule {
  return {
    // Its log lines are sent by another goroutine than its progress.
    graceMs: 300,
    observe(notice) {
      const failure =
        /(?:initial workspace load failed:|Error loading workspace folders|go: (?=errors parsing))(.*?)(?:\n\n|$)/s;
      const reason = failure.exec(loggedText(notice) ?? "")?.[1];
      if (reason) return { failed: reason.replace(/\s+/g, " ").trim() };
      return notice.progress?.kind === "end" && notice.progress.title === "Setting up workspace" ? "ready" : undefined;
    },
  };
}
