import { testCases } from "./runner.js";

testCases(["TypeScript"], { shard: 3, shards: 4 });
