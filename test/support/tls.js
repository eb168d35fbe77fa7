import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import path from "node:path";
import { onTestFinished } from "vitest";
import { makeTree } from "./workspace.js";

export const lacksOpenssl = spawnSync("openssl", ["version"]).status !== 0 && process.env.CI !== "true";

/** A certificate for 127.0.0.1. A process trusts it with `certFile` as NODE_EXTRA_CA_CERTS. */
export function makeCertificate() {
  const folder = makeTree();
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -days 1";
  spawnSync("openssl", `${request} -subj /CN=test -addext subjectAltName=IP:127.0.0.1`.split(" "), { cwd: folder });
  const certFile = path.join(folder, "cert.pem");
  return { key: fs.readFileSync(path.join(folder, "key.pem")), cert: fs.readFileSync(certFile), certFile };
}

/** A TLS server on a free loopback port, until the test ends. */
export async function serveTls({ key, cert }, handler) {
  const server = https.createServer({ key, cert }, handler);
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const site = { host, url: `https://${host}`, connections: 0 };
  server.on("connection", () => site.connections++);
  return site;
}
