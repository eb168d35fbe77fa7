import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.js"],
    // Tests start real compilers and servers; the limit only catches a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
