import os from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** What `npm run test:fast` leaves out: language servers, package managers, a browser, many processes, long tables. */
const SLOW = [
  "test/{cli,debug,e2e,hazards,lsp,packages,server,web}/**",
  "test/languages/{lsp-backed,python,scenarios}/**",
  "test/apply/{faults,processes,validation}.test.js",
  "test/cases/{python,toolchains,typescript-[2-4]}.test.js",
  "test/mcp/lifetime.test.js",
  "test/review/html.test.js",
  "test/**/{*-property,rxjs*}.test.js",
];

/** The default order is by size, which leaves these short files with long runs for last, on one core. */
class ServersFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (/\/test\/(cases|hazards|languages\/scenarios)\//.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.js"],
    exclude: mode === "fast" ? SLOW : [],
    sequence: { sequencer: ServersFirst },
    setupFiles: ["test/support/setup.js"],
    // Loading src/ again for each file would take over a second each time.
    isolate: false,
    // Keeps the transformed sources between runs.
    experimental: { fsModuleCache: true },
    // Less time goes to collecting garbage, and to optimizing .NET programs that run for seconds.
    env: { GOGC: "400", DOTNET_TieredPGO: "0", DOTNET_TC_CallCounting: "0" },
    execArgv: ["--max-semi-space-size=64"],
    // Much of a test's time is spent waiting for a child process, so no core is left spare.
    maxWorkers: os.availableParallelism(),
    // Tests start real compilers and servers; the limit only catches a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
