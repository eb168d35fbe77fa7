import type { Framework } from "./framework.js";

export const nest: Framework = {
  name: "NestJS",
  docs: "https://docs.nestjs.com/fundamentals/lifecycle-events",
  dependencies: ["@nestjs/core", "@nestjs/common"],
  configs: ["nest-cli.json", ".nest-cli.json"],
  commands: ["nest"],
  folders: { sourceRoot: ["src"], entryFile: ["main"] },
  isComplete: true,
  loads: [{ role: "its entry", files: ["<sourceRoot>/<entryFile>"] }],
  classes: {
    packages: ["@nestjs/common"],
    decorators: [
      ...["Injectable", "Controller", "Module", "Global", "Catch", "Inject", "Optional"],
      ...["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All", "Search", "Sse"],
      ...["HttpCode", "Header", "Redirect", "Render", "Version", "SetMetadata", "SerializeOptions"],
      ...["UseGuards", "UsePipes", "UseFilters", "UseInterceptors"],
    ],
    describing: ["Injectable", "Module", "Global", "Catch", "Inject", "Optional"],
    hooks: [
      "onModuleInit",
      "onApplicationBootstrap",
      "onModuleDestroy",
      "beforeApplicationShutdown",
      "onApplicationShutdown",
    ],
    calls: ["configure", "use", "canActivate", "intercept", "transform", "catch", "create*Options"],
  },
};
