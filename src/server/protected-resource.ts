import type { IncomingMessage } from "node:http";
import { toMortiseError } from "../workspace/errors.js";
import { HttpError } from "./json-http.js";
import { TokenRefusal } from "./tokens.js";

const WELL_KNOWN = "/.well-known/oauth-protected-resource";
const RETRY_SECONDS = 10;

export interface ResourceSettings {
  issuer: string;
  /** The MCP endpoint as its clients spell it, where a proxy stands between. */
  publicUrl?: string | undefined;
  /** A token must have all of them. */
  scopes?: readonly string[] | undefined;
}

/** Tells a client without a good token where to get one, as RFC 9728 and RFC 6750 ask. */
export class ProtectedResource {
  readonly #settings: ResourceSettings;

  constructor(settings: ResourceSettings) {
    this.#settings = settings;
  }

  /** The metadata document at a path, if there is one. */
  metadataAt(request: IncomingMessage, pathname: string): object | undefined {
    const { issuer, publicUrl, scopes = [] } = this.#settings;
    const endpoint = pathname.startsWith(WELL_KNOWN) ? withoutSlash(pathname.slice(WELL_KNOWN.length)) : undefined;
    const endpoints = ["", "/mcp", ...(publicUrl ? [withoutSlash(new URL(publicUrl).pathname)] : [])];
    if (endpoint === undefined || !endpoints.includes(endpoint)) return undefined;
    return {
      resource: this.#identifier(request, endpoint),
      resource_name: "Mortise",
      // Tokens from "mortise token" have no authorization server.
      ...(/^https?:\/\//i.test(issuer) && { authorization_servers: [issuer] }),
      ...(scopes.length > 0 && { scopes_supported: scopes }),
      bearer_methods_supported: ["header"],
    };
  }

  /** The answer to a request whose token was not accepted. */
  challenge(request: IncomingMessage, pathname: string, thrown: unknown): Error {
    if (!(thrown instanceof TokenRefusal)) return toMortiseError(thrown);
    const { fault, name, message } = thrown;
    // A 401 would make the client throw away a token that may be good.
    if (fault === "no_keys") return new HttpError(503, name, message, { "retry-after": String(RETRY_SECONDS) });
    const resource = new URL(this.#identifier(request, withoutSlash(pathname) === "/mcp" ? "/mcp" : ""));
    const parameters = {
      ...(fault !== "no_token" && { error: fault, error_description: message }),
      ...(this.#settings.scopes?.length && { scope: this.#settings.scopes.join(" ") }),
      resource_metadata: resource.origin + WELL_KNOWN + withoutSlash(resource.pathname),
    };
    const quoted = Object.entries(parameters).map(([key, value]) => `${key}="${value.replace(/[^ !#-[\]-~]/g, "'")}"`);
    const status = fault === "insufficient_scope" ? 403 : 401;
    return new HttpError(status, name, message, { "www-authenticate": `Bearer ${quoted.join(", ")}` });
  }

  /** The Host header has been checked by now. A proxy's header changes only what its own sender is told. */
  #identifier({ headers }: IncomingMessage, endpoint: string): string {
    const scheme = /^https\b/i.test(String(headers["x-forwarded-proto"])) ? "https" : "http";
    return this.#settings.publicUrl ?? new URL(`${scheme}://${headers.host}`).origin + endpoint;
  }
}

function withoutSlash(path: string): string {
  return path.replace(/\/$/, "");
}
