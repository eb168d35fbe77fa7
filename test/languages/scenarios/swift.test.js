import { runScenarios } from "./suite.js";

runScenarios("Swift");
