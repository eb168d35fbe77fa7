import type { Framework } from "./framework.js";

export const sqlalchemy: Framework = {
  name: "SQLAlchemy",
  docs: [
    "https://docs.sqlalchemy.org/en/20/orm/declarative_tables.html",
    "https://docs.sqlalchemy.org/en/20/orm/basic_relationships.html",
    "https://flask-sqlalchemy.readthedocs.io/en/stable/models/",
  ],
  packages: "sqlalchemy flask_sqlalchemy",
  decorators: [
    { names: "validates", effect: "wraps", namesFields: true },
    { names: "listens_for compiles", effect: "registers", keywords: "*" },
    { names: "hybrid_property hybrid_method reconstructor", effect: "wraps" },
  ],
  bases: [
    {
      // `Base = declarative_base()` goes by the name of the call.
      names: "Model DeclarativeBase* declarative_base",
      effect: "registers",
      isUnordered: true,
      hooks: "query query_class metadata registry type_annotation_map",
      stores: "database",
      storedAs: "name",
      tableAs: "__tablename__ __table__",
    },
  ],
  values: "SQLAlchemy Column mapped_column relationship backref ForeignKey String Integer text select sessionmaker",
  queries: "filter_by",
  updates: "update values execute scalars bulk_*_mappings on_*_update",
  fetches: {
    one: "get get_or_404 first first_or_404 one one_or_none scalar scalar_one scalar_one_or_none",
    many: "all query filter filter_by order_by limit offset join options where select scalars execute",
  },
  relations: "relationship",
  modules: [
    {
      path: /(^|\/)(alembic|migrations)\/versions\/\w+\.py$/,
      role: "a migration",
      isMigration: true,
      reads: "revision down_revision branch_labels depends_on upgrade downgrade",
    },
  ],
};
