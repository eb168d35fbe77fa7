import { testCases } from "./runner.js";

testCases(["Go", "Rust", "Java", "C#", "C++"]);
