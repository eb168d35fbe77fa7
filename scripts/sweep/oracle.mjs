import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const installed = (file) => fileURLToPath(new URL(`../../node_modules/${file}`, import.meta.url));

/** A broken program may never end. */
const TIMEOUT_MS = 10 * 60_000;

const BUILDS = {
  "tsconfig.json": 'node "$TSC" -p . --noEmit --incremental false --pretty false',
  "go.mod": "go test -vet=off -run NONE ./...",
  "Cargo.toml": "cargo check --offline --all-targets -q --message-format short",
  "pyproject.toml": 'node "$PYRIGHT" --level error',
  "package.json":
    "git ls-files -zco --exclude-standard '*.js' '*.mjs' '*.cjs' | xargs -0 -n1 sh -c '[ ! -f \"$0\" ] || node --check \"$0\"'",
};

/** The project's own compiler and tests, which share no code with Mortise's verifier. */
export class Oracle {
  #root;
  #build;
  #test;
  #baseline;

  constructor(root, { build, test }) {
    this.#root = root;
    this.#build = build ?? Object.entries(BUILDS).find(([manifest]) => fs.existsSync(path.join(root, manifest)))?.[1];
    this.#test = test;
    if (!this.#build) this.#giveUp("No manifest says how to build this project. Give --build.");
    this.#baseline = this.#run(this.#build);
    // With a faulty config the compiler checks no file, and everything would seem right.
    if (
      !this.#baseline.passed &&
      (this.#baseline.errors.length === 0 || /error TS[56]\d\d\d:/.test(this.#baseline.errors[0]))
    ) {
      this.#giveUp(`The build does not get as far as the code. Give --build.\n${this.#baseline.output}`);
    }
    const tested = test && this.#run(test);
    if (tested && !tested.passed) this.#giveUp(`The tests fail before any change.\n${tested.output}`);
  }

  /** What went wrong, if the build has more errors than at the start or a test fails. */
  findBreakage() {
    const { passed, errors, output } = this.#run(this.#build);
    if (!passed && (this.#baseline.passed || errors.length > this.#baseline.errors.length)) {
      return (
        errors
          .filter((line) => !this.#baseline.errors.includes(line))
          .slice(0, 8)
          .join("\n") || output
      );
    }
    const tested = this.#test && this.#run(this.#test);
    return tested && !tested.passed ? tested.output : undefined;
  }

  #run(command) {
    const env = {
      ...process.env,
      NO_COLOR: "1",
      TSC: installed("typescript/bin/tsc"),
      PYRIGHT: installed("basedpyright/index.js"),
    };
    const { status, stdout, stderr } = spawnSync(command, {
      cwd: this.#root,
      env,
      shell: true,
      encoding: "utf8",
      timeout: TIMEOUT_MS,
      maxBuffer: 2 ** 28,
    });
    const output = stdout + stderr;
    return {
      passed: status === 0,
      output: output.trim().slice(-800) || `Exit status ${status}`,
      errors: output.split("\n").filter((line) => /\berror( TS\d+|\[\w+\])?:/.test(line)),
    };
  }

  #giveUp(message) {
    console.error(message);
    process.exit(2);
  }
}
