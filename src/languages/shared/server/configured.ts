import { readyWhenQuiet } from "../../../lsp/readiness.js";
import type { ServerSpec } from "../../../lsp/server-spec.js";
import type { ServerConfig } from "../../../workspace/config.js";
import { MortiseError } from "../../../workspace/errors.js";
import { CONFIG_FILE } from "../../../workspace/paths.js";
import type { Language } from "../../api/language.js";
import { serverOnlyCapabilities } from "./capabilities.js";

/** A language that only the config's `servers` knows. */
export function configuredLanguage(id: string, { command, extensions: given }: ServerConfig): Language {
  if (!command || !given?.length) {
    throw new MortiseError(
      "E_INVALID_CONFIG",
      `${CONFIG_FILE} is invalid: servers.${id} is no built-in language, so it needs "command" and "extensions". Add them, or correct the key.`,
      { path: CONFIG_FILE, language: id },
    );
  }
  const extensions = given.map((extension) => extension.toLowerCase());
  const spec: ServerSpec = {
    id,
    name: `the ${id} server`,
    install: `put ${command[0]} on PATH`,
    extensions,
    readiness: readyWhenQuiet,
    restartsOnNewFiles: true,
    launch: () => ({ command }),
  };
  return {
    id,
    name: id,
    extensions,
    manifests: undefined,
    capabilities: serverOnlyCapabilities(async () => ({ spec })),
  };
}
