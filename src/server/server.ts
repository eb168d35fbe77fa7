import { once } from "node:events";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { type Access, flagAgainstFormatter } from "../mcp/access.js";
import { MortiseError, messageOf } from "../workspace/errors.js";
import { Account, type Commons } from "./account.js";
import { HttpError, readJson, sendError, sendJson } from "./json-http.js";
import { ProtectedResource, type ResourceSettings } from "./protected-resource.js";
import { checkProvenance, hostnameOf, type Provenance } from "./provenance.js";
import { RateLimit } from "./rate-limit.js";
import { route } from "./routes.js";
import type { Authenticator } from "./tokens.js";
import { type PoolSettings, shuttingDown, WorkerPool } from "./worker-pool.js";

/** How long a request may take to arrive. Its answer may take longer. */
const REQUEST_MS = 60_000;
/** How long the last answers have to reach their clients at shutdown. */
const LAST_ANSWERS_MS = 2000;

const PREFLIGHT = {
  "access-control-allow-methods": "GET, POST, DELETE",
  "access-control-allow-headers":
    "authorization, content-type, last-event-id, mcp-session-id, mcp-protocol-version, mcp-method, mcp-name",
};

export interface ServerSettings extends PoolSettings, Provenance, ResourceSettings {
  /** The real path of the folder that holds a folder for each user. */
  directory: string;
  access: Access;
  authenticate: Authenticator;
  maxBodyBytes: number;
  requestsPerMinute: number;
}

/** The shared server. It lets requests in, and hands each to its user's account. */
export class SharedServer {
  readonly #settings: ServerSettings;
  readonly #commons: Commons;
  readonly #http: http.Server;
  readonly #rate: RateLimit;
  readonly #resource: ProtectedResource;
  readonly #accounts = new Map<string, Account>();
  #isClosing = false;

  constructor(settings: ServerSettings) {
    this.#settings = settings;
    const { directory, access } = settings;
    const { formatter, ...unformatted } = settings.operator;
    const hasFormatter = formatter !== undefined && !flagAgainstFormatter(access);
    const pool = new WorkerPool({ ...settings, operator: hasFormatter ? settings.operator : unformatted });
    this.#commons = { directory, access, hasFormatter, pool };
    this.#rate = new RateLimit(settings.requestsPerMinute);
    this.#resource = new ProtectedResource(settings);
    this.#http = http.createServer({ requestTimeout: REQUEST_MS }, (request, response) => {
      // Once closing, a connection ends with its answer.
      response.once("close", () => this.#isClosing && this.#http.closeIdleConnections());
      this.#handle(request, response).catch((error: unknown) => sendError(response, error));
    });
  }

  /** Gives the server's URL. */
  async listen(host: string, port: number): Promise<string> {
    await once(this.#http.listen(port, host), "listening").catch((error: unknown) => {
      const message = `Could not listen on ${host}, port ${port} (${messageOf(error)}). Choose another --port or --host.`;
      throw new MortiseError("E_INVALID_ARGUMENT", message);
    });
    return `http://${hostnameOf(host)}:${(this.#http.address() as AddressInfo).port}`;
  }

  /** Takes no more requests, lets the writes under way finish and be answered, and ends every process. */
  async close(): Promise<void> {
    this.#isClosing = true;
    const closed = new Promise((resolve) => this.#http.close(resolve));
    await this.#commons.pool.close();
    await Promise.race([closed, delay(LAST_ANSWERS_MS, 0, { ref: false })]);
    this.#http.closeAllConnections();
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkProvenance(request, this.#settings);
    if (this.#isClosing) throw shuttingDown();
    const { method, headers } = request;
    const [pathname = ""] = (request.url ?? "").split("?");
    response.setHeader("vary", "origin");
    if (headers.origin !== undefined) {
      response.setHeader("access-control-allow-origin", headers.origin);
      response.setHeader(
        "access-control-expose-headers",
        "mcp-session-id, mcp-protocol-version, retry-after, www-authenticate",
      );
      // A browser sends no token when it asks whether it may.
      if (method === "OPTIONS") return void response.writeHead(204, PREFLIGHT).end();
    }
    const open = pathname === "/health" ? { status: "ok" } : this.#resource.metadataAt(request, pathname);
    if (open && (method === "GET" || method === "HEAD")) return sendJson(response, 200, open);

    const user = await this.#userOf(request, pathname);
    const account = this.#accounts.get(user) ?? new Account(user, this.#commons);
    this.#accounts.set(user, account);
    await route({ account, request, response, body: () => readJson(request, this.#settings.maxBodyBytes) }, pathname);
  }

  /** Failures count against their address and never against a user, so a stranger cannot lock anyone out. */
  async #userOf(request: IncomingMessage, pathname: string): Promise<string> {
    const { headers, socket } = request;
    const user = await this.#settings.authenticate(headers.authorization).catch((error: unknown) => {
      this.#count(`address ${socket.remoteAddress}`);
      throw this.#resource.challenge(request, pathname, error);
    });
    this.#count(`user ${user}`);
    return user;
  }

  #count(caller: string): void {
    const seconds = this.#rate.take(caller);
    if (seconds === 0) return;
    const message = `The limit is ${this.#settings.requestsPerMinute} requests a minute. Try again in ${seconds} s.`;
    throw new HttpError(429, "E_LIMIT_EXCEEDED", message, { "retry-after": String(seconds) });
  }
}
