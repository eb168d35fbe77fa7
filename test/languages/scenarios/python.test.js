import { runScenarios } from "./suite.js";

runScenarios("Python");
