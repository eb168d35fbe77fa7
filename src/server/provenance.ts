import type { IncomingMessage } from "node:http";
import { MortiseError } from "../workspace/errors.js";

export const LOOPBACK_NAMES: readonly string[] = ["localhost", "127.0.0.1", "[::1]"];

export interface Provenance {
  /** The names by which the server is reached, besides its own addresses. */
  hosts: readonly string[];
  /** The web pages that may call it. */
  origins: readonly string[];
}

/** The host of `name` or `name:port` as a URL spells it; undefined for anything else. */
export function hostnameOf(authority: string): string | undefined {
  const bracketed = /^[^[]*:.*:/.test(authority) ? `[${authority}]` : authority;
  if (/[\s/\\@?#]/.test(authority) || !URL.canParse(`http://${bracketed}`)) return undefined;
  return new URL(`http://${bracketed}`).hostname;
}

/** Keeps out web pages, also one that has pointed its own name at this server's address. */
export function checkProvenance({ headers, socket }: IncomingMessage, { hosts, origins }: Provenance): void {
  const { host = "", origin } = headers;
  const ownAddress = (socket.localAddress ?? "").replace(/^::ffff:/, "");
  const name = hostnameOf(host);
  if (name === undefined || ![...LOOPBACK_NAMES, ...hosts, ownAddress].some((each) => hostnameOf(each) === name)) {
    throw new MortiseError(
      "E_PERMISSION_DENIED",
      "This Host is not allowed. The operator can add it with --allow-host.",
    );
  }
  if (origin !== undefined && ![`http://${host}`, `https://${host}`, ...origins].includes(origin)) {
    throw new MortiseError(
      "E_PERMISSION_DENIED",
      "This Origin is not allowed. The operator can add it with --allow-origin.",
    );
  }
}
