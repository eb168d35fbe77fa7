import { test } from "vitest";
import { loadCases, runCase } from "../../../support/cases.js";

test.each(loadCases("inline-"))("$name", runCase);
