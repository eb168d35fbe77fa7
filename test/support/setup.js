import { afterAll } from "vitest";

afterAll(async () => (await import("./shared-session.js")).closeSharedSession());
