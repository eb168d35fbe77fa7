import { testTable } from "./table.js";
import { programIn } from "./typescript-program.js";
import { controls, hazards } from "./typescript-rows.js";

const inJavaScript = Object.entries(hazards).filter(([, { only }]) => only !== "ts");
testTable(programIn("js"), { hazards: Object.fromEntries(inJavaScript), controls });
