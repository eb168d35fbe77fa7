import { python } from "./python-program.js";
import * as rows from "./python-rows.js";
import { testTable } from "./table.js";

testTable(python, rows);
