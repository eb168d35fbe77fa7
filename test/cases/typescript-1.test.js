import { testCases } from "./runner.js";

testCases(["TypeScript"], { shard: 1, shards: 4 });
