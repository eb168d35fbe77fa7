import { generateKeyPairSync } from "node:crypto";
import path from "node:path";
import { SignJWT, UnsecuredJWT } from "jose";
import { expect, test } from "vitest";
import { createAuthenticator } from "../../src/server/tokens.js";
import { mortise } from "../support/cli.js";
import { CLAIMS, SECRET, startServer } from "../support/server.js";
import { lacksOpenssl, makeCertificate, serveTls } from "../support/tls.js";
import { makeTree, rejectionOf } from "../support/workspace.js";

const VALID = { user_id: "ann", iss: "mortise", aud: "mortise", exp: Math.floor(Date.now() / 1000) + 600 };
const bearer = async (claims, key = Buffer.from(SECRET), alg = "HS256") =>
  `Bearer ${await new SignJWT({ ...VALID, ...claims }).setProtectedHeader({ alg }).sign(key)}`;
const authenticate = createAuthenticator({ secret: SECRET }, CLAIMS);

test("a valid token gives its user, also a numbered one", async () => {
  expect(await authenticate(await bearer({}))).toBe("ann");
  expect(await authenticate(await bearer({ user_id: 42 }))).toBe("42");
});

test("sub names the user where there is no user_id, and clocks may differ a little", async () => {
  const now = Math.floor(Date.now() / 1000);
  expect(await authenticate(await bearer({ user_id: undefined, sub: "auth0|17" }))).toBe("auth0|17");
  expect(await authenticate(await bearer({ sub: "bob", exp: now - 1 }))).toBe("ann");
  expect(await authenticate(await bearer({ nbf: now + 20 }))).toBe("ann");
});

test.each([
  ["no header", () => undefined],
  ["no JWT", () => "Bearer words"],
  ["no signature", () => `Bearer ${new UnsecuredJWT(VALID).encode()}`],
  ["another key", () => bearer({}, Buffer.from(`${SECRET}x`))],
  ["no exp", () => bearer({ exp: undefined })],
  ["a past exp", () => bearer({ exp: 1 })],
  ["an exp a minute ago", () => bearer({ exp: VALID.exp - 660 })],
  ["a sub that is a path", () => bearer({ user_id: undefined, sub: "../bob" })],
  ["a bad user_id beside a good sub", () => bearer({ user_id: "", sub: "bob" })],
  ["another iss", () => bearer({ iss: "other" })],
  ["no aud", () => bearer({ aud: undefined })],
  ...[undefined, "", "..", ".mortise", "ann/../bob", "ann\n", ["ann"]].map((user_id) => [
    `the user_id ${JSON.stringify(user_id)}`,
    () => bearer({ user_id }),
  ]),
])("%s is refused", async (_, header) => {
  expect((await rejectionOf(authenticate(await header()))).name).toBe("E_PERMISSION_DENIED");
});

test("a public key or a key set verifies, and is never taken for a secret", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const pem = publicKey.export({ type: "spki", format: "pem" });
  const keys = JSON.stringify({ keys: [publicKey.export({ format: "jwk" })] });
  const root = makeTree({ "key.pem": `\ufeff${pem.replaceAll("\n", "\r\n")}`, "keys.json": `\ufeff${keys}` });
  for (const source of [{ publicKey: path.join(root, "key.pem") }, { jwks: path.join(root, "keys.json") }]) {
    const check = createAuthenticator(source, CLAIMS);
    expect(await check(await bearer({}, privateKey, "ES256"))).toBe("ann");
    expect((await rejectionOf(check(await bearer({}, Buffer.from(pem))))).name).toBe("E_PERMISSION_DENIED");
  }
  expect(() => createAuthenticator({ jwks: path.join(root, "key.pem") }, CLAIMS)).toThrow(/not JSON/);
});

test("a token without a key id is tried against each key of a set, as during a rotation", async () => {
  const [old, current, stranger] = [0, 1, 2].map(() => generateKeyPairSync("ec", { namedCurve: "P-256" }));
  const keys = [old, current].map(({ publicKey }) => publicKey.export({ format: "jwk" }));
  const jwks = path.join(makeTree({ "keys.json": JSON.stringify({ keys }) }), "keys.json");
  const check = createAuthenticator({ jwks }, CLAIMS);
  for (const { privateKey } of [old, current]) expect(await check(await bearer({}, privateKey, "ES256"))).toBe("ann");
  expect((await rejectionOf(check(await bearer({}, stranger.privateKey, "ES256")))).message).toMatch("not be verified");
  expect((await rejectionOf(check(await bearer({ exp: 1 }, current.privateKey, "ES256")))).message).toMatch('"exp"');
});

test.skipIf(lacksOpenssl)(
  "a key set is fetched from its URL once, and a failed fetch is told (needs openssl)",
  async () => {
    const [own, stranger] = [0, 1].map(() => generateKeyPairSync("ec", { namedCurve: "P-256" }));
    const certificate = makeCertificate();
    const provider = { isUp: false, answers: 0 };
    const { url } = await serveTls(certificate, (_, response) => {
      if (!provider.isUp) return response.writeHead(503).end();
      provider.answers += 1;
      return response.end(JSON.stringify({ keys: [own.publicKey.export({ format: "jwk" })] }));
    });
    const env = { MORTISE_JWT_SECRET: "", NODE_EXTRA_CA_CERTS: certificate.certFile };
    const { send } = await startServer(makeTree(), ["--jwks", `${url}/keys`], env);
    const ask = async ({ privateKey }) =>
      send("GET", "/workspaces", { headers: { authorization: await bearer({}, privateKey, "ES256") } });

    const message = expect.stringContaining("key set could not be fetched");
    expect(await ask(own)).toMatchObject({
      status: 503,
      headers: { "retry-after": "10" },
      body: { error: { message } },
    });
    provider.isUp = true;
    expect([await ask(own), await ask(stranger), await ask(own)].map(({ status }) => status)).toEqual([200, 401, 200]);
    expect(provider.answers).toBe(1);
    expect(() => createAuthenticator({ jwks: url.replace("https", "http") }, CLAIMS)).toThrow("must be HTTPS");
  },
);

test("mortise token issues a token for the issuer and audience given", async () => {
  const root = makeTree();
  const env = { MORTISE_JWT_SECRET: SECRET, MORTISE_JWT_ISSUER: "us" };
  const header = `Bearer ${mortise(root, ["token", "ann", "--audience", "ci"], { env }).stdout.trim()}`;
  expect(await createAuthenticator({ secret: SECRET }, { issuer: "us", audience: "ci" })(header)).toBe("ann");
  expect(mortise(root, ["token", "ann"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("MORTISE_JWT_SECRET"),
  });
});
