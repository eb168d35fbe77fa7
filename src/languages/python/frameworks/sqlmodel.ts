import type { Framework } from "./framework.js";

export const sqlmodel: Framework = {
  name: "SQLModel",
  docs: [
    "https://sqlmodel.tiangolo.com/tutorial/create-db-and-table/",
    "https://sqlmodel.tiangolo.com/tutorial/fastapi/multiple-models/",
  ],
  packages: "sqlmodel",
  bases: [
    {
      names: "SQLModel",
      option: "table",
      isSchema: true,
      effect: "registers",
      isUnordered: true,
      hooks: "Config model_config metadata",
      stores: "database",
      storedAs: "sa_column",
      tableAs: "__tablename__",
    },
    {
      names: "SQLModel",
      isSchema: true,
      effect: "builds",
      hooks: "Config model_config metadata",
      stores: "wire",
      storedAs: "alias",
    },
  ],
  values: "Field Relationship Column select",
  fetches: { one: "get first one one_or_none", many: "all exec select where order_by limit offset join" },
  relations: "Relationship",
};
