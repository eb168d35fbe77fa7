import { createPublicKey } from "node:crypto";
import fs from "node:fs";
import {
  createLocalJWKSet,
  createRemoteJWKSet,
  errors,
  type JWTPayload,
  type JWTVerifyGetKey,
  type JWTVerifyOptions,
  type JWTVerifyResult,
  jwtVerify,
  SignJWT,
} from "jose";
import { MortiseError, messageOf } from "../workspace/errors.js";
import { FileContent } from "../workspace/file-content.js";

export const SECRET_VARIABLE = "MORTISE_JWT_SECRET";
/** HS256 is only as strong as its key, and a captured token lets anyone guess at the key offline. */
export const MIN_SECRET_BYTES = 32;

/** How far the clocks of the issuer and of this server may differ. */
const CLOCK_TOLERANCE_SECONDS = 30;

/** A user id names a folder, so it can be neither a path nor hidden. */
const USER_ID = /^\w(?:[\w.@+|-]{0,126}[\w@+|-])?$/;
const USER_ID_RULE = "up to 128 letters, digits and _ . @ + | -, starting with a letter, digit or _";

export interface Claims {
  issuer: string;
  audience: string;
}

export interface TokenRules extends Claims {
  /** Accepted as the audience too, since an OAuth client asks for a token for the URL that it calls. */
  publicUrl?: string | undefined;
  scopes?: readonly string[] | undefined;
}

/** Why a request is not let in. Two of the faults are RFC 6750's error codes. */
export class TokenRefusal extends MortiseError {
  readonly fault: "no_token" | "invalid_token" | "insufficient_scope" | "no_keys";

  constructor(fault: TokenRefusal["fault"], reason: string) {
    super("E_PERMISSION_DENIED", `${fault === "no_keys" ? "" : "A valid token is needed. "}${reason}.`);
    this.fault = fault;
  }
}

export interface KeySources {
  secret: string | undefined;
  /** A PEM file. */
  publicKey?: string | undefined;
  /** A JSON file, or an HTTPS URL. */
  jwks?: string | undefined;
}

/** Gives the user id of an Authorization header, or throws why there is none. */
export type Authenticator = (authorization: string | undefined) => Promise<string>;

export function createAuthenticator(
  sources: KeySources,
  { issuer, audience, publicUrl, scopes = [] }: TokenRules,
): Authenticator {
  const keyFor = keysFrom(sources);
  const rules = {
    issuer,
    // Clients and issuers differ on whether a URL without a path ends in a slash.
    audience: [audience, ...(publicUrl ? [publicUrl, `${publicUrl}/`] : [])],
    requiredClaims: ["exp"],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  };
  return async (authorization) => {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (!token) throw new TokenRefusal("no_token", 'Send one in the header "Authorization: Bearer TOKEN"');
    const { payload } = await verifyWithAnyKey(token, keyFor, rules).catch((error: unknown) => {
      if (error instanceof MortiseError) throw error;
      const isAboutClaims = error instanceof errors.JWTClaimValidationFailed || error instanceof errors.JWTExpired;
      throw refused(isAboutClaims ? `This one was refused: ${error.message}` : "This one could not be verified");
    });
    const user = userOf(payload);
    const granted = [payload.scope ?? payload.scp ?? []].flat().flatMap((each) => String(each).split(" "));
    const lacking = scopes.filter((scope) => !granted.includes(scope));
    if (lacking.length > 0)
      throw new TokenRefusal("insufficient_scope", `This one lacks ${lacking.join(" ")} in its scope`);
    return user;
  };
}

function userOf(payload: JWTPayload): string {
  const claim = payload.user_id === undefined ? "sub" : "user_id";
  const user = Number.isSafeInteger(payload[claim]) ? String(payload[claim]) : payload[claim];
  if (user === undefined) throw refused("This one names no user in user_id or sub");
  if (typeof user !== "string" || !USER_ID.test(user)) throw refused(`Its ${claim} must be ${USER_ID_RULE}`);
  return user;
}

export async function issueToken(
  user: string,
  secret: string | undefined,
  { issuer, audience, scopes = [] }: TokenRules,
  seconds: number,
): Promise<{ token: string; user_id: string; expires_at: string }> {
  if (!USER_ID.test(user)) throw new MortiseError("E_INVALID_ARGUMENT", `A user id must be ${USER_ID_RULE}.`);
  if (!secret) throw new MortiseError("E_INVALID_CONFIG", `Set ${SECRET_VARIABLE} to the server's secret.`);
  const expiry = Math.floor(Date.now() / 1000) + seconds;
  const token = await new SignJWT({ user_id: user, ...(scopes.length > 0 && { scope: scopes.join(" ") }) })
    .setProtectedHeader({ alg: "HS256", typ: "JWT" })
    .setIssuer(issuer)
    .setAudience(audience)
    .setIssuedAt()
    .setExpirationTime(expiry)
    .sign(Buffer.from(secret));
  return { token, user_id: user, expires_at: new Date(expiry * 1000).toISOString() };
}

/** A token need not name its key, and while keys are rotated a set holds several that could be it. */
async function verifyWithAnyKey(
  token: string,
  keyFor: JWTVerifyGetKey,
  rules: JWTVerifyOptions,
): Promise<JWTVerifyResult> {
  try {
    return await jwtVerify(token, keyFor, rules);
  } catch (error) {
    if (!(error instanceof errors.JWKSMultipleMatchingKeys)) throw error;
    for await (const key of error) {
      const result = await jwtVerify(token, key, rules).catch((failure: unknown) => {
        if (!(failure instanceof errors.JWSSignatureVerificationFailed)) throw failure;
      });
      if (result) return result;
    }
    throw error;
  }
}

/** The algorithm picks the kind of key, so a public key can never be taken for a shared secret. */
function keysFrom({ secret, publicKey, jwks }: KeySources): JWTVerifyGetKey {
  if (!secret && !publicKey && !jwks) {
    throw new MortiseError(
      "E_INVALID_CONFIG",
      `There is no key to verify tokens with. Set ${SECRET_VARIABLE} (for example to the output of "openssl rand -hex 32"), or give --public-key or --jwks.`,
    );
  }
  const pem = publicKey ? loadKey(publicKey, "a PEM public key", () => createPublicKey(textOf(publicKey))) : undefined;
  const set = jwks ? loadKey(jwks, "a JWKS", () => keySetAt(jwks)) : undefined;
  return (header, token) => {
    const key = header.alg.startsWith("HS") ? secret && Buffer.from(secret) : (pem ?? set?.(header, token));
    if (!key) throw new errors.JOSEAlgNotAllowed();
    return key;
  };
}

function keySetAt(source: string): JWTVerifyGetKey {
  if (/^https:\/\//i.test(source)) return remoteKeySet(new URL(source));
  if (/^\w+:\/\//.test(source)) throw new Error("a URL must be HTTPS");
  return createLocalJWKSet(JSON.parse(textOf(source)));
}

/** An outage of the provider must not read as a bad token. */
function remoteKeySet(url: URL): JWTVerifyGetKey {
  const set = createRemoteJWKSet(url);
  return (header, token) =>
    set(header, token).catch((error: unknown) => {
      // A fresh set is fetched again for a key that it lacks, which can fail too.
      const aboutToken = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];
      if (aboutToken.some((kind) => error instanceof kind)) throw error;
      throw new TokenRefusal("no_keys", "The server's key set could not be fetched. Try again, or tell the operator");
    });
}

function textOf(file: string): string {
  return new FileContent(fs.readFileSync(file)).document?.text ?? "";
}

function loadKey<Key>(source: string, kind: string, load: () => Key): Key {
  try {
    return load();
  } catch (error) {
    // A parser's message can quote the file, which may be a private key given by mistake.
    const reason = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
    throw new MortiseError("E_INVALID_CONFIG", `${source} could not be read as ${kind}: ${reason}.`);
  }
}

function refused(reason: string): TokenRefusal {
  return new TokenRefusal("invalid_token", reason);
}
