import os from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.js"],
    setupFiles: ["test/support/setup.js"],
    // Loading src/ again for each file would take over a second each time.
    isolate: false,
    // The TypeScript compiler and gopls then spend less time collecting garbage.
    env: { GOGC: "400" },
    // Much of a test's time is spent waiting for a child process, so no core is left spare.
    maxWorkers: os.availableParallelism(),
    // Tests start real compilers and servers; the limit only catches a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
