import { testCases } from "./runner.js";

testCases(["Python"]);
