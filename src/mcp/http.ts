import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { NodeStreamableHTTPServerTransport, toNodeHandler, toWebRequest } from "@modelcontextprotocol/node";
import { createMcpHandler, isInitializeRequest, isLegacyRequest } from "@modelcontextprotocol/server";
import { MortiseError } from "../workspace/errors.js";
import { createServer, type Host } from "./server.js";

/** Few clients end their sessions, so the least recently used idle one makes room. Its client starts another. */
const MAX_SESSIONS_PER_USER = 256;

interface HttpSession {
  transport: NodeStreamableHTTPServerTransport;
  /** Requests that await their answer. */
  pending: number;
}

/**
 * One user's MCP over Streamable HTTP. Revision 2026-07-28 answers each request on its own, and the earlier ones have
 * sessions. Another user's session id means nothing here.
 */
export class HttpSessions {
  readonly #host: Host;
  readonly #serveStateless: ReturnType<typeof toNodeHandler>;
  /** Least recently used first. */
  readonly #sessions = new Map<string, HttpSession>();

  constructor(host: Host) {
    this.#host = host;
    this.#serveStateless = toNodeHandler(createMcpHandler(() => createServer(host).server, { legacy: "reject" }));
  }

  /** Answers a POST, whose JSON is `body`, or a DELETE. */
  async handle(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    // The body is read already, and the era is told from the parsed one.
    const isLegacy = request.method !== "POST" || (await isLegacyRequest(await toWebRequest(request, null), body));
    if (!isLegacy) return this.#serveStateless(request, response, body);
    const id = request.headers["mcp-session-id"];
    const session = typeof id === "string" ? this.#resume(id) : await this.#open(isInitializeRequest(body));
    session.pending += 1;
    try {
      await session.transport.handleRequest(request, response, body);
    } finally {
      session.pending -= 1;
    }
  }

  #resume(id: string): HttpSession {
    const session = this.#sessions.get(id);
    if (!session) throw new MortiseError("E_NOT_FOUND", "There is no such session. Initialize a new one.");
    this.#sessions.delete(id);
    this.#sessions.set(id, session);
    return session;
  }

  /** A request outside any session, as a script may send, is answered on its own. */
  async #open(isLasting: boolean): Promise<HttpSession> {
    if (isLasting) await this.#makeRoom();
    const transport = new NodeStreamableHTTPServerTransport({
      ...(isLasting && { sessionIdGenerator: randomUUID }),
      onsessioninitialized: (id) => void this.#sessions.set(id, session),
      onsessionclosed: (id) => void this.#sessions.delete(id),
    });
    const session = { transport, pending: 0 };
    await createServer(this.#host).server.connect(transport);
    return session;
  }

  async #makeRoom(): Promise<void> {
    if (this.#sessions.size < MAX_SESSIONS_PER_USER) return;
    const [id, idle] = [...this.#sessions].find(([, { pending }]) => pending === 0) ?? [];
    if (id === undefined) {
      throw new MortiseError("E_LIMIT_EXCEEDED", `All ${MAX_SESSIONS_PER_USER} of your sessions are busy. End one.`);
    }
    this.#sessions.delete(id);
    await idle?.transport.close();
  }
}
