import { runScenarios } from "./suite.js";

runScenarios("Java");
