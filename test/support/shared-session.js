import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { Session } from "../../src/tools/session/session.js";
import { afterThisFile } from "./after-file.js";
import { makeTree, writeTree } from "./workspace.js";

// Starting a compiler or a server is most of a test's cost. So the tests of a file take turns in one folder, and to
// Mortise each new tree looks like a change of branch.

/** What a session reads only once, and languages whose servers do not take well to a whole new tree. */
const NEEDS_OWN_SESSION = /(^|\/)(mortise\.config\.json|node_modules|\.git|\.?venv)(\/|$)|\.(go|rs|java|cs|cpp)$/;

let shared;

/** A folder with these files and a session on it, until the test ends. `isCold` asks for ones that were never used. */
export function leaseSession(files, { isCold = false } = {}) {
  if (isCold || shared?.isLeased || Object.keys(files).some((name) => NEEDS_OWN_SESSION.test(name))) {
    const root = makeTree(files);
    const session = ownSession(root);
    return { root, call: (name, args = {}) => session.call(name, args) };
  }
  shared ??= share();
  const { root } = shared;
  shared.isLeased = true;
  onTestFinished(release);
  writeTree(root, files);
  // A test may add a config before its first call.
  let session;
  const call = (name, args = {}) => {
    session ??= needsOwnSession(root) ? ownSession(root) : shared.session;
    return session.call(name, args);
  };
  return { root, call };
}

async function closeSharedSession() {
  const closing = shared;
  shared = undefined;
  await closing?.session.close();
  if (closing) fs.rmSync(closing.root, { recursive: true, force: true });
}

function share() {
  afterThisFile(closeSharedSession);
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mortise-test-")));
  return { root, session: new Session({ root }) };
}

function ownSession(root) {
  const session = new Session({ root });
  onTestFinished(() => session.close());
  return session;
}

function needsOwnSession(root) {
  return fs.readdirSync(root).some((name) => NEEDS_OWN_SESSION.test(name));
}

async function release({ task }) {
  const { root } = shared;
  // A test that failed may have left a call running.
  if (task.result?.state === "fail" || !fs.existsSync(root) || needsOwnSession(root)) return closeSharedSession();
  for (const name of fs.readdirSync(root)) fs.rmSync(path.join(root, name), { recursive: true });
  shared.isLeased = false;
}
