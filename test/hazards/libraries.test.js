import * as rows from "./library-rows.js";
import { testTable } from "./table.js";
import { programIn } from "./typescript-program.js";

testTable(programIn("ts"), rows);
