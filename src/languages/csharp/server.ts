import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { findPrograms } from "../../lsp/programs.js";
import { loggedText, type Notice, type Verdict } from "../../lsp/readiness.js";
import type { ServerSpec } from "../../lsp/server-spec.js";
import { parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { csharpFiles } from "./files.js";

export const csharpLs: ServerSpec = {
  ...csharpFiles,
  name: "csharp-ls",
  install: "dotnet tool install --global csharp-ls --version 0.28.0",
  readiness: () => ({ observe }),
  // MSBuild writes obj/ even when it only reads a project.
  mirror: { always: true, isLive: true, outputs: /^(obj|bin)$/ },
  loadFailure: /Predefined type 'System\.Object'/,
  skipsBom: true,
  diagnostics: "pull",
  timeoutSeconds: 300,
  launch({ snapshot, directory }) {
    copyRestoredAssets(snapshot, directory);
    return {
      command: [findPrograms(["csharp-ls"], [path.join(os.homedir(), ".dotnet/tools")])[0] ?? "csharp-ls"],
      env: {
        DOTNET_CLI_TELEMETRY_OPTOUT: "1",
        DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
        MSBUILDDISABLENODEREUSE: "1",
      },
    };
  },
};

function observe(notice: Notice): Verdict | undefined {
  const text = loggedText(notice) ?? "";
  if (/no (or )?\.csproj|could not (load|open)|failed to load|loading has failed|Msbuild failed/i.test(text))
    return { failed: text };
  return notice.progress?.kind === "end" ? "ready" : undefined;
}

/** They say where the packages are that `dotnet restore` has fetched. */
function copyRestoredAssets(snapshot: Snapshot, directory: string): void {
  for (const project of snapshot.files().filter((file) => file.endsWith(".csproj"))) {
    const from = path.join(snapshot.root, parentOf(snapshot.originOf(project) ?? project), "obj");
    const to = path.join(directory, parentOf(project), "obj");
    const names = fs.existsSync(from) ? fs.readdirSync(from) : [];
    for (const name of names.filter((each) => /\.(json|props|targets)$/.test(each))) {
      fs.cpSync(path.join(from, name), path.join(to, name));
    }
  }
}
