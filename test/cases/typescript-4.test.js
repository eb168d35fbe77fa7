import { testCases } from "./runner.js";

testCases(["TypeScript"], { shard: 4, shards: 4 });
