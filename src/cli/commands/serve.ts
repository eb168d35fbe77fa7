import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { tenantEnvironment } from "../../server/environment.js";
import { hostnameOf, LOOPBACK_NAMES } from "../../server/provenance.js";
import type { TokenRules } from "../../server/tokens.js";
import { NEVER_SHARED, OPTIONAL_TOOLSETS, parseToolsets, type Toolset } from "../../tools/definition/toolsets.js";
import { type Config, loadConfig, readConfigFile } from "../../workspace/config.js";
import { MortiseError } from "../../workspace/errors.js";
import { unlessMissing } from "../../workspace/file-system.js";
import { isProtected, relativeToRoot } from "../../workspace/paths.js";
import { asUsage, perform, UsageError } from "../action.js";
import { collect, nonEmpty, wholeNumber } from "../flag-values.js";
import type { Invocation } from "../invocation.js";
import { EXIT } from "../output.js";
import { addClaimOptions } from "./token.js";

const SHARED_TOOLSETS = OPTIONAL_TOOLSETS.filter((name) => !NEVER_SHARED.includes(name));

interface ServeFlags extends TokenRules {
  workspaces?: string;
  host: string;
  port: number;
  config?: string;
  toolsets?: string;
  readOnly?: boolean;
  compact?: boolean;
  worker?: boolean;
  publicKey?: string;
  jwks?: string;
  allowHost?: string[];
  allowOrigin?: string[];
  passEnv?: string[];
  maxBodyBytes: number;
  requestsPerMinute: number;
  maxLiveWorkspaces: number;
  callSeconds: number;
}

export function defineServe(command: Command): void {
  command
    .description("Serves the tools to many users over HTTP. Each request needs a token: see mortise token.")
    .option("--workspaces <folder>", "holds a folder for each user (required)", nonEmpty)
    .option("--host <address>", "the address to listen on", nonEmpty, "127.0.0.1")
    .option("--port <number>", "the port; 0 picks a free one", wholeNumber(0, 65_535), 7420)
    .option("--config <file>", "names commands and language servers (default: mortise.config.json in --workspaces)")
    .option("--toolsets <names>", `list more tools: all, or some of ${SHARED_TOOLSETS.join(", ")}`)
    .option("--read-only", "drop every tool that writes to a workspace")
    .option("--compact", "answer queries in plain lines, and let long work outlive its call")
    .addOption(new Option("--worker").hideHelp())
    .addOption(new Option("--public-key <file>", "verify tokens with this PEM key").env("MORTISE_JWT_PUBLIC_KEY"))
    .addOption(
      new Option("--jwks <file or URL>", "verify tokens with this key set")
        .env("MORTISE_JWT_JWKS")
        .conflicts("publicKey"),
    );
  addClaimOptions(command)
    .option("--public-url <url>", "the MCP endpoint as clients reach it; also a valid audience", parsePublicUrl)
    .option("--allow-host <names>", "more names that the server is reached by", collect)
    .option("--allow-origin <origins>", "web pages that may call the server", collect)
    .option("--pass-env <names>", "more environment variables for commands and language servers", collect)
    .option("--max-body-bytes <number>", "the largest request", wholeNumber(1, 2 ** 28), 4 * 1024 * 1024)
    .option("--requests-per-minute <number>", "for each user", wholeNumber(1, 60_000), 600)
    .option("--max-live-workspaces <number>", "how many have a compiler and servers at once", wholeNumber(1, 1024), 8)
    .option("--call-seconds <number>", "the longest that a call may run", wholeNumber(1, 86_400), 900)
    .action(async (flags: ServeFlags) => {
      if (flags.worker && process.send) return (await import("../../server/worker.js")).workForTenant();
      return perform(command, (invocation) => serve(flags, invocation));
    });
}

async function serve(flags: ServeFlags, { output, task: { signal } }: Invocation): Promise<number> {
  const { createAuthenticator, MIN_SECRET_BYTES, SECRET_VARIABLE } = await import("../../server/tokens.js");
  const secret = process.env[SECRET_VARIABLE];
  const authenticate = createAuthenticator({ ...flags, secret }, flags);
  if (secret && Buffer.byteLength(secret) < MIN_SECRET_BYTES) {
    const weakness = `${SECRET_VARIABLE} has under ${MIN_SECRET_BYTES} bytes, so it can be guessed. Use a longer one.`;
    if (!LOOPBACK_NAMES.includes(hostnameOf(flags.host) ?? "")) throw new MortiseError("E_INVALID_CONFIG", weakness);
    output.note(`warning: ${weakness}`);
  }
  const directory = realFolder(flags.workspaces);
  const { SharedServer } = await import("../../server/server.js");
  const server = new SharedServer({
    ...flags,
    directory,
    authenticate,
    access: {
      toolsets: [...sharedToolsets(flags.toolsets), "tenants"],
      readOnly: flags.readOnly ?? false,
      compact: flags.compact ?? false,
    },
    operator: flags.config === undefined ? loadConfig(directory) : operatorConfig(flags.config, directory),
    env: tenantEnvironment(process.env, flags.passEnv ?? []),
    hosts: [flags.host, ...(flags.allowHost ?? []), ...(flags.publicUrl ? [new URL(flags.publicUrl).host] : [])],
    origins: (flags.allowOrigin ?? []).map((origin) => origin.replace(/\/$/, "")),
  });
  const url = await server.listen(flags.host, flags.port);
  output.result({ url, workspaces: directory }, () => `Mortise is listening on ${url}`);
  if (signal && !signal.aborted) await once(signal, "abort");
  output.note("Shutting down. Applies that have begun will finish; a second signal rolls them back.");
  await server.close();
  return EXIT.done;
}

/** In the canonical form that MCP gives a server's URL. */
function parsePublicUrl(given: string): string {
  if (!/^https?:\/\/[^?#@]+$/i.test(given) || !URL.canParse(given)) {
    throw new InvalidArgumentError("Give a URL without a query, such as https://mortise.example.com/mcp.");
  }
  return new URL(given).href.replace(/\/$/, "");
}

function sharedToolsets(list = ""): Toolset[] {
  const refused = NEVER_SHARED.find((name) => list.split(/[\s,]+/).includes(name));
  if (refused) throw new UsageError(`The toolset ${refused} runs a tenant's programs, so it is always off here.`);
  return asUsage(() => parseToolsets(list)).filter((name) => !NEVER_SHARED.includes(name));
}

function realFolder(given: string | undefined): string {
  if (given === undefined) throw new UsageError("Give --workspaces, the folder that holds a folder for each user.");
  if (unlessMissing(() => fs.statSync(given))?.isDirectory()) return fs.realpathSync(given);
  throw new MortiseError(
    "E_FILE_NOT_FOUND",
    `${path.resolve(given)} is not a folder. Create it, with one for each user.`,
  );
}

function operatorConfig(given: string, directory: string): Config {
  const file = unlessMissing(() => fs.realpathSync(given));
  if (!file) throw new MortiseError("E_FILE_NOT_FOUND", `The config ${path.resolve(given)} was not found.`);
  const [first = "", ...below] = relativeToRoot(directory, file)?.split("/") ?? [];
  if (below.length > 0 && !isProtected(first)) {
    throw new MortiseError(
      "E_INVALID_CONFIG",
      `${given} is in the folder of ${first}, who could edit it. Move it out.`,
    );
  }
  return readConfigFile(file);
}
