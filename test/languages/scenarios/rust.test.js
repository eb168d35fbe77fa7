import { runScenarios } from "./suite.js";

runScenarios("Rust");
