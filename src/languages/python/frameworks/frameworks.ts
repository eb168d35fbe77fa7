import { celery } from "./celery.js";
import { django } from "./django.js";
import { fastapi } from "./fastapi.js";
import { flask } from "./flask.js";
import { type BaseRule, type DecoratorRule, type Framework, isAmong } from "./framework.js";
import { hypothesis } from "./hypothesis.js";
import { jinja } from "./jinja.js";
import { pydantic } from "./pydantic.js";
import { pytest } from "./pytest.js";
import { sqlalchemy } from "./sqlalchemy.js";
import { sqlmodel } from "./sqlmodel.js";

export const FRAMEWORKS: readonly Framework[] = [
  django,
  flask,
  fastapi,
  jinja,
  pydantic,
  sqlalchemy,
  sqlmodel,
  celery,
  pytest,
  hypothesis,
];

// In these, `origin` is the library's name that an expression starts from and `name` is the expression's last name:
// `flask.Flask` and `route` for `app.route`.

export function frameworkOf(origin: string | undefined): Framework | undefined {
  const top = origin?.replace(/\..*/, "");
  return top === undefined ? undefined : FRAMEWORKS.find(({ packages }) => isAmong(packages, top));
}

export function decoratorRuleOf(origin: string | undefined, name: string): DecoratorRule | undefined {
  return frameworkOf(origin)?.decorators?.find(({ names }) => isAmong(names, name));
}

export function baseRuleOf(origin: string | undefined, name: string, options: readonly string[]): BaseRule | undefined {
  return frameworkOf(origin)?.bases?.find(
    ({ names, option }) => isAmong(names, name) && (!option || options.includes(option)),
  );
}

export function onlyMakesValue(origin: string | undefined, name: string): boolean {
  return isAmong(frameworkOf(origin)?.values, name);
}
