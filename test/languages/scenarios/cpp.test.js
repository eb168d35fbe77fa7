import { runScenarios } from "./suite.js";

runScenarios("C, C++");
