import type { Framework } from "./framework.js";

export const fastapi: Framework = {
  name: "FastAPI",
  docs: [
    "https://fastapi.tiangolo.com/tutorial/path-params/",
    "https://fastapi.tiangolo.com/tutorial/query-params/",
    "https://www.starlette.io/routing/",
  ],
  packages: "fastapi starlette",
  decorators: [
    {
      names: "get post put patch delete head options trace api_route route websocket",
      effect: "registers",
      label: { kind: "endpoint", keyword: "name" },
      parameters: "request",
    },
    { names: "middleware exception_handler on_event", effect: "registers" },
  ],
  values: "APIRouter Depends Security Query Path Body Header Cookie Form File OAuth2* HTTPException",
  forwarders: "add_task add_middleware Middleware BackgroundTask run_in_threadpool",
  routes: "add_api_route add_api_websocket_route",
  links: "url_for url_path_for",
  rendersTemplates: true,
};
