import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** The developer's own settings must not reach the process under test. Extra certificates double Node's start. */
export function cleanEnv(extra = {}) {
  const isSetting = (name) => /^(MORTISE_|GITHUB_|FORCE_COLOR$|NO_COLOR$|NODE_EXTRA_CA_CERTS$)/.test(name);
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isSetting(name))), ...extra };
}

/** Runs the built CLI in `cwd`. `json` is its stdout, parsed. */
export function mortise(cwd, args, { input, env, encoding = "utf8" } = {}) {
  const options = { cwd, input, env: cleanEnv(env), encoding, maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
  return {
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

/** The result of `mortise tool`, or its `{ error }`. */
export function cliTool(root, name, args = {}) {
  return mortise(root, ["tool", name, "-", "--root", root], { input: JSON.stringify(args) }).json;
}
