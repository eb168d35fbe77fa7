import type { LookupAddress } from "node:dns";
import dns from "node:dns/promises";
import { once } from "node:events";
import { type IncomingMessage, validateHeaderName, validateHeaderValue } from "node:http";
import https from "node:https";
import { MortiseError, messageOf } from "../workspace/errors.js";
import { isAllowedHost, isPublicAddress } from "./addresses.js";
import { ACCEPTED_ENCODINGS, type Body, readBody } from "./body.js";

export const ALLOW_VARIABLE = "MORTISE_WEB_ALLOW";

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
/** These say where a request goes and where it ends, which is not the caller's to say. */
const RESERVED_HEADERS = /^(host|connection|content-length|transfer-encoding|upgrade|expect|te|proxy-.*)$/;
/** Any other header could be a credential, so only these follow a redirect to another origin. */
const TRAVELLING_HEADERS = /^(accept(-.*)?|user-agent|range|content-type)$/;

export interface WebRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string | undefined;
}

export interface FetchOptions {
  /** Hosts that may have any address. */
  allowed: readonly string[];
  timeoutSeconds: number;
  signal: AbortSignal | undefined;
}

export interface WebResponse extends Body {
  /** After redirects. */
  url: string;
  status_code: number;
  headers: Record<string, string>;
}

type Hop = Omit<WebRequest, "url"> & { url: URL };

/** Fetches over HTTPS from public addresses. The time limit covers every lookup, redirect and byte. */
export async function fetchPublic(request: WebRequest, options: FetchOptions): Promise<WebResponse> {
  const first = { ...request, url: parseUrl(request.url), headers: checkedHeaders(request.headers) };
  const deadline = AbortSignal.timeout(Math.ceil(options.timeoutSeconds * 1000));
  const signal = AbortSignal.any([deadline, ...(options.signal ? [options.signal] : [])]);
  try {
    // A lookup cannot be aborted, so it is left behind.
    const stopped = once(signal, "abort").then(() => Promise.reject(signal.reason));
    return await Promise.race([follow(first, options.allowed, signal), stopped]);
  } catch (error) {
    if (error instanceof MortiseError) throw error;
    if (options.signal?.aborted) throw new MortiseError("E_CANCELLED", "The fetch was cancelled.");
    if (deadline.aborted) {
      const message = `${first.url.host} did not answer in full within ${options.timeoutSeconds} s. Raise timeout_seconds.`;
      throw new MortiseError("E_TIMEOUT", message);
    }
    const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new MortiseError("E_NOT_FOUND", `${first.url.href} could not be fetched: ${reason}. Check the URL.`);
  }
}

async function follow(first: Hop, allowed: readonly string[], signal: AbortSignal): Promise<WebResponse> {
  let hop = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await send(hop, await addressesOf(hop.url, allowed), signal);
    try {
      const { statusCode: status = 0, headers } = response;
      if (!REDIRECTS.includes(status) || headers.location === undefined) return await resultOf(hop, response);
      hop = redirected(hop, status, headers.location);
    } finally {
      response.destroy();
    }
  }
  throw new MortiseError(
    "E_LIMIT_EXCEEDED",
    `${first.url.href} redirects over ${MAX_REDIRECTS} times. Give the final URL.`,
  );
}

async function addressesOf(url: URL, allowed: readonly string[]): Promise<LookupAddress[]> {
  const addresses = await dns.lookup(url.hostname.replace(/^\[|\]$/g, ""), { all: true });
  if (isAllowedHost(url, allowed) || addresses.every(({ address }) => isPublicAddress(address))) return addresses;
  throw new MortiseError(
    "E_PERMISSION_DENIED",
    `${url.host} has a private, loopback or link-local address. The operator can allow it in ${ALLOW_VARIABLE}.`,
    { host: url.host },
  );
}

/** Connects to the addresses that were checked, since a second lookup could give others. */
function send(
  { url, method, headers, body }: Hop,
  addresses: LookupAddress[],
  signal: AbortSignal,
): Promise<IncomingMessage> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const request = https.request(url, {
      method,
      headers: { ...headers, ...(body !== undefined && { "content-length": Buffer.byteLength(body) }) },
      signal,
      agent: false,
      // Node expects a lookup to answer later, and would miss an error of a connection begun at once.
      lookup: (_, { all }, done) =>
        setImmediate(() =>
          all ? done(null, addresses) : done(null, addresses[0]?.address ?? "", addresses[0]?.family),
        ),
    });
    request.on("response", resolve).on("error", reject).end(body);
  });
}

function redirected(hop: Hop, status: number, location: string): Hop {
  const url = parseUrl(location, hop.url);
  const kept = Object.entries(hop.headers).filter(
    ([name]) => url.origin === hop.url.origin || TRAVELLING_HEADERS.test(name),
  );
  const becomesGet = status === 303 ? hop.method !== "HEAD" : status < 303 && hop.method === "POST";
  return { ...hop, url, headers: Object.fromEntries(kept), ...(becomesGet && { method: "GET", body: undefined }) };
}

async function resultOf({ url, method }: Hop, response: IncomingMessage): Promise<WebResponse> {
  const { statusCode: status_code = 0, headersDistinct } = response;
  const headers = Object.fromEntries(
    Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(", ")]),
  );
  const isEmpty = method === "HEAD" || status_code === 204 || status_code === 304;
  const body: Body = isEmpty ? { content: "", encoding: "text" } : await readBody(response);
  return { url: url.href, status_code, headers, ...body };
}

function parseUrl(text: string, base?: URL): URL {
  const subject = base ? `${base.href} redirects to ${text}, which` : text;
  if (!URL.canParse(text, base?.href)) {
    throw new MortiseError("E_INVALID_ARGUMENT", `${subject} is not a URL. Give one that starts with https://.`);
  }
  const url = new URL(text, base);
  if (url.protocol !== "https:") {
    throw new MortiseError("E_INVALID_ARGUMENT", `${subject} is not HTTPS. Only https:// URLs are fetched.`);
  }
  if (url.username || url.password) {
    throw new MortiseError("E_INVALID_ARGUMENT", "A URL cannot hold a user or password. Give an Authorization header.");
  }
  return url;
}

function checkedHeaders(given: Record<string, string>): Record<string, string> {
  const entries = Object.entries(given).map(([name, value]) => [name.toLowerCase(), value] as const);
  for (const [name, value] of entries) {
    try {
      if (RESERVED_HEADERS.test(name)) throw new Error("it is set by the request itself");
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch (error) {
      throw new MortiseError("E_INVALID_ARGUMENT", `The header ${name} cannot be sent: ${messageOf(error)}.`);
    }
  }
  return {
    "user-agent": "mortise",
    accept: "*/*",
    "accept-encoding": ACCEPTED_ENCODINGS,
    ...Object.fromEntries(entries),
  };
}
