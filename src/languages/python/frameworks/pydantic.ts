import type { Framework } from "./framework.js";

export const pydantic: Framework = {
  name: "pydantic",
  docs: ["https://docs.pydantic.dev/latest/concepts/validators/", "https://docs.pydantic.dev/latest/concepts/alias/"],
  packages: "pydantic pydantic_settings",
  decorators: [
    { names: "field_validator field_serializer", effect: "wraps", namesFields: true },
    { names: "validator", effect: "wraps", namesFields: true, keywords: "values config field" },
    { names: "computed_field", effect: "wraps", label: { kind: "public", keyword: "alias" } },
    { names: "model_validator model_serializer root_validator validate_call", effect: "wraps" },
  ],
  bases: [
    {
      names: "BaseSettings",
      effect: "builds",
      hooks: "Config model_config",
      stores: "wire",
      storedAs: "alias validation_alias",
      readsEnvironment: true,
    },
    {
      names: "BaseModel RootModel GenericModel",
      effect: "builds",
      hooks: "Config model_config root",
      stores: "wire",
      storedAs: "alias",
    },
  ],
  values: "Field ConfigDict SettingsConfigDict PrivateAttr TypeAdapter *Validator con*",
};
