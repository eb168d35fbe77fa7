import type { Framework } from "./framework.js";

export const pydantic: Framework = {
  name: "pydantic",
  docs: ["https://docs.pydantic.dev/latest/concepts/validators/", "https://docs.pydantic.dev/latest/concepts/alias/"],
  packages: "pydantic pydantic_settings",
  decorators: [
    { names: "field_validator field_serializer validator", effect: "wraps", namesFields: true },
    { names: "computed_field", effect: "wraps", label: { kind: "public", keyword: "alias" } },
    { names: "model_validator model_serializer root_validator validate_call", effect: "wraps" },
  ],
  bases: [
    {
      names: "BaseModel BaseSettings RootModel GenericModel",
      effect: "builds",
      hooks: "Config model_config root",
      stores: "wire",
      storedAs: "alias",
    },
  ],
  values: "Field ConfigDict SettingsConfigDict PrivateAttr TypeAdapter *Validator con*",
};
