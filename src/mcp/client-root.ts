import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { isRecord } from "../workspace/jsonc.js";

const ROOTS_TIMEOUT_MS = 5000;
/** Comes back with the repeated call, also from a client that has no roots to give. */
const ASKED = "roots";

/** The first root of a client, in either era of the protocol. */
export class ClientRoot {
  readonly #server: Server;
  #known: Promise<string | undefined> | undefined;

  constructor(server: Server) {
    this.#server = server;
    server.setNotificationHandler("notifications/roots/list_changed", () => {
      this.#known = undefined;
    });
  }

  /** Since 2026-07-28 a server sends no requests: it answers with its question, and the client repeats the call. */
  questionFor({ mcpReq }: ServerContext): InputRequiredResult | undefined {
    const capabilities = isRecord(mcpReq.envelope) ? mcpReq.envelope[CLIENT_CAPABILITIES_META_KEY] : undefined;
    if (!isRecord(capabilities) || !capabilities.roots) return undefined;
    if (mcpReq.inputResponses || mcpReq.requestState() === ASKED) return undefined;
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() }, requestState: ASKED });
  }

  /** An earlier client is asked on first use, and again when it says that its roots changed. */
  async of({ mcpReq }: ServerContext): Promise<string | undefined> {
    const answer = inputResponse(mcpReq.inputResponses, "roots");
    if (answer.kind === "roots") return answer.roots[0]?.uri;
    this.#known ??= this.#ask();
    return this.#known;
  }

  async #ask(): Promise<string | undefined> {
    if (!this.#server.getClientCapabilities()?.roots) return undefined;
    // Some clients declare roots and then fail to list them.
    const answer = await this.#server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS }).catch(() => undefined);
    return answer?.roots[0]?.uri;
  }
}
