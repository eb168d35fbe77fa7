import { test } from "vitest";
import { loadCases, runCase } from "../../support/cases.js";

test.each(loadCases("python-"))("$name", runCase);
