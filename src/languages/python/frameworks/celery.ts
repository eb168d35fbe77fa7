import type { Framework } from "./framework.js";

export const celery: Framework = {
  name: "Celery",
  docs: [
    "https://docs.celeryq.dev/en/stable/userguide/tasks.html#names",
    "https://docs.celeryq.dev/en/stable/django/first-steps-with-django.html",
  ],
  packages: "celery",
  decorators: [
    {
      names: "task shared_task",
      effect: "registers",
      isUnordered: true,
      label: { kind: "task", keyword: "name" },
      keywords: "*",
    },
    { names: "connect", effect: "registers", keywords: "*" },
  ],
  values: "crontab get_task_logger",
  importers: "send_task signature config_from_object autodiscover_tasks include imports",
  modules: [{ path: /(^|\/)tasks(\/__init__)?\.py$/, role: "the tasks of an app", beside: "apps.py models.py" }],
};
