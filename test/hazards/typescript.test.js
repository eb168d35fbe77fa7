import { testTable } from "./table.js";
import { programIn } from "./typescript-program.js";
import * as rows from "./typescript-rows.js";

testTable(programIn("ts"), rows);
