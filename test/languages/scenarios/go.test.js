import { runScenarios } from "./suite.js";

runScenarios("Go");
