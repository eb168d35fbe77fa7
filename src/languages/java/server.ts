import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { findPrograms } from "../../lsp/programs.js";
import { isManifest } from "../../lsp/project-state.js";
import { loggedText, type ReadinessRule } from "../../lsp/readiness.js";
import type { Launch, LaunchSite, ServerSpec } from "../../lsp/server-spec.js";
import { isWithin } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { javaFiles } from "./files.js";
import { sourceRootsOf } from "./source-roots.js";

const OUTPUT = ".jdt-classes";

export const jdtls: ServerSpec = {
  ...javaFiles,
  name: "jdtls",
  install: "brew install jdtls, or conda install -c conda-forge jdtls",
  readiness,
  // It writes Eclipse's project files and compiled classes beside the sources.
  mirror: {
    always: true,
    isLive: true,
    outputs: /^(\.(project|classpath|factorypath|settings|gradle)|target|build|bin)$/,
  },
  layoutOf: (snapshot) => (needsBuildTool(snapshot) ? "" : sourceRootsOf(snapshot).join("\n")),
  diagnosticsBarrier: {
    method: "workspace/executeCommand",
    params: (uri) => ({ command: "java.project.refreshDiagnostics", arguments: [uri, "thisFile", false, true] }),
    republishes: true,
  },
  catchUp(uri) {
    const start = { line: 0, character: 0 };
    const context = { diagnostics: [], only: ["none"] };
    return {
      method: "textDocument/codeAction",
      params: { textDocument: { uri }, range: { start, end: start }, context },
    };
  },
  // A build file that does not parse is passed over without a word.
  loadFailure: /is a non-project file/,
  timeoutSeconds: 300,
  launch,
};

/** After a failed import it still says that it is ready, and then answers a rename with nothing. */
function readiness(): ReadinessRule {
  let cause: string | undefined;
  return {
    observe(notice) {
      cause ??= /Failed to import projects\s+\S+Exception: (.*)/.exec(loggedText(notice) ?? "")?.[1];
      if (notice.method !== "language/status") return undefined;
      const { type, message } = notice.params as { type: string; message: string };
      if (type === "Error") return { failed: `${cause?.replace(/:$/, "") ?? message} (it is kept offline)` };
      return type === "ServiceReady" ? "ready" : undefined;
    },
  };
}

function launch({ snapshot, directory, scratch }: LaunchSite): Launch {
  const imports = needsBuildTool(snapshot);
  if (!imports) writeEclipseProject(snapshot, directory);
  // With only this machine in its hosts file, the JVM cannot download anything.
  const hosts = path.join(scratch, "hosts");
  fs.writeFileSync(hosts, `127.0.0.1 localhost ${os.hostname()}\n`);
  const jvm = [`-Djdk.net.hosts.file=${hosts}`, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m"];
  const [program = "jdtls"] = findPrograms(["jdtls"]);
  const settings = {
    java: {
      autobuild: { enabled: false },
      import: {
        maven: { enabled: imports, offline: { enabled: true } },
        gradle: { enabled: imports, offline: { enabled: true } },
      },
      edit: { validateAllOpenBuffersOnChanges: false },
      maven: { downloadSources: false },
      eclipse: { downloadSources: false },
      telemetry: { enabled: false },
    },
  };
  const folders = ["-configuration", path.join(scratch, "configuration"), "-data", path.join(scratch, "data")];
  return {
    command: [program, ...jvm.map((option) => `--jvm-arg=${option}`), ...folders],
    env: condaEnvironment(program),
    initializationOptions: { settings },
    settings,
  };
}

/** A build file that names no dependency adds nothing, and importing it fails until its plugins are downloaded. */
function needsBuildTool(snapshot: Snapshot): boolean {
  return snapshot
    .files()
    .some(
      (file) =>
        isManifest(jdtls, file) &&
        /<dependency>|<parent>|\bdependencies\s*\{/.test(snapshot.tryDocument(file)?.text ?? ""),
    );
}

function writeEclipseProject(snapshot: Snapshot, directory: string): void {
  const roots = sourceRootsOf(snapshot);
  const entry = (kind: string, location: string, excluding: string[] = []): string =>
    `<classpathentry kind="${kind}" path="${escapeXml(location)}" excluding="${escapeXml(excluding.join("|"))}"/>`;
  const nestedIn = (root: string): string[] =>
    roots
      .filter((other) => other !== root && isWithin(other, root))
      .map((other) => `${path.posix.relative(root, other)}/`);
  const entries = [
    ...roots.map((root) => entry("src", root, [...nestedIn(root), "module-info.java"])),
    ...snapshot.files().flatMap((file) => (/(^|\/)libs?\/.*\.jar$/.test(file) ? entry("lib", file) : [])),
    entry("con", "org.eclipse.jdt.launching.JRE_CONTAINER"),
    entry("output", OUTPUT),
  ];
  const write = (name: string, text: string): void => fs.writeFileSync(path.join(directory, name), text);
  write(".classpath", `<classpath>${entries.join("")}</classpath>`);
  write(
    ".project",
    "<projectDescription><name>sources</name><natures><nature>org.eclipse.jdt.core.javanature</nature></natures></projectDescription>",
  );
}

function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** conda's launcher works only in an active environment, which also has the Java 21 that the server needs. */
function condaEnvironment(program: string): Record<string, string> | undefined {
  const prefix = path.isAbsolute(program) ? path.resolve(fs.realpathSync(program), "../..") : undefined;
  if (!prefix || !fs.existsSync(path.join(prefix, "conda-meta"))) return undefined;
  const PATH = [path.join(prefix, "bin"), process.env.PATH].join(path.delimiter);
  return { CONDA_PREFIX: prefix, JAVA_HOME: path.join(prefix, "lib/jvm"), PATH };
}
