import { runScenarios } from "./suite.js";

runScenarios("Dart");
