import path from "node:path";
import { interpreterOf } from "../languages/python/projects/environment.js";
import { findPrograms, outputOf } from "../lsp/programs.js";
import { ServerProcess } from "../lsp/server-process.js";
import { MortiseError } from "../workspace/errors.js";
import { DapSession } from "./dap-session.js";
import type { DebugLaunch, DebugOutcome } from "./debugger.js";

const INSTALL = "pip install debugpy, or apt-get install python3-debugpy";
const SYSTEM_FOLDERS = ["/usr/local/bin", "/usr/bin"];
/** Output must not wait in a buffer, where a time-out would lose it. */
const ENV = { PYTHONUNBUFFERED: "1", PYTHONDONTWRITEBYTECODE: "1", PYDEVD_DISABLE_FILE_VALIDATION: "1" };

/** Runs a program under debugpy. */
export async function debugPython(launch: DebugLaunch): Promise<DebugOutcome> {
  const { snapshot, program, args } = launch;
  const own = interpreterOf(snapshot);
  const python = await firstWithDebugpy([
    ...(own ? [own] : []),
    ...findPrograms(["python3", "python"], SYSTEM_FOLDERS),
  ]);
  // Started away from the project, whose modules could shadow those that the adapter imports.
  const adapter = await ServerProcess.start(
    { command: [python, "-m", "debugpy.adapter"], env: ENV },
    path.dirname(python),
  );
  const configuration = {
    program,
    args,
    python: [python, "-Xfrozen_modules=off"],
    cwd: snapshot.root,
    console: "integratedTerminal",
    redirectOutput: false,
    subProcess: false,
    showReturnValue: false,
    variablePresentation: { all: "inline", special: "hide" },
  };
  const outcome = await new DapSession(adapter, launch).run("debugpy", configuration, ENV);
  const isForeign = own !== undefined && own !== python;
  const warning = `${own} has no debugpy, so the program ran under ${python}, without that environment's packages. Install debugpy there.`;
  return { ...outcome, warnings: [...(isForeign ? [warning] : []), ...outcome.warnings] };
}

async function firstWithDebugpy(interpreters: readonly string[]): Promise<string> {
  for (const python of interpreters) {
    const found = await outputOf({ command: [python, "-c", "import debugpy"], env: ENV }, path.dirname(python));
    if (found !== undefined) return python;
  }
  const tried = interpreters.length > 0 ? ` (tried ${interpreters.join(", ")})` : "";
  throw new MortiseError("E_NO_LANGUAGE_SERVER", `No Python with debugpy was found${tried}. Install it: ${INSTALL}.`, {
    install: INSTALL,
  });
}
