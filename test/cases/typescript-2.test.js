import { testCases } from "./runner.js";

testCases(["TypeScript"], { shard: 2, shards: 4 });
