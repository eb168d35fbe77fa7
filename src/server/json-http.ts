import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { type ErrorName, MortiseError, toMortiseError } from "../workspace/errors.js";
import { FileContent } from "../workspace/file-content.js";

const STATUS: Partial<Record<ErrorName, number>> = {
  E_PERMISSION_DENIED: 403,
  E_OUTSIDE_WORKSPACE: 403,
  E_NOT_FOUND: 404,
  E_FILE_NOT_FOUND: 404,
  E_ALREADY_EXISTS: 409,
  E_WORKSPACE_LOCKED: 409,
  E_LIMIT_EXCEEDED: 429,
  E_INTERNAL: 500,
  E_CANCELLED: 503,
  E_TIMEOUT: 504,
};

/** An error whose status does not follow from its name. */
export class HttpError extends MortiseError {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;

  constructor(status: number, name: ErrorName, message: string, headers: OutgoingHttpHeaders = {}) {
    super(name, message);
    this.status = status;
    this.headers = headers;
  }
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: object,
  headers: OutgoingHttpHeaders = {},
): void {
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store", ...headers });
  response.end(`${JSON.stringify(body)}\n`);
}

export function sendError(response: ServerResponse, thrown: unknown): void {
  const error = toMortiseError(thrown);
  const { status, headers } = error instanceof HttpError ? error : { status: STATUS[error.name] ?? 400, headers: {} };
  if (response.headersSent) response.destroy();
  else sendJson(response, status, { error }, headers);
}

export async function readJson(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  const bytes = await readBody(request, maxBytes);
  try {
    return JSON.parse(new FileContent(bytes).decoded?.text ?? "");
  } catch {
    throw new MortiseError("E_INVALID_ARGUMENT", "The request's body is not JSON. Send a JSON object.");
  }
}

/** What follows the limit is dropped as it arrives, so that a client which is still sending gets to read the answer. */
function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = (): void =>
      reject(new HttpError(413, "E_LIMIT_EXCEEDED", `A request's body may have at most ${maxBytes} bytes. Send less.`));
    if (Number(request.headers["content-length"]) > maxBytes) return refuse();
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) refuse();
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(new MortiseError("E_CANCELLED", "The request was cut short.")));
  });
}
