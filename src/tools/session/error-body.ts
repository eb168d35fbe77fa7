import { inspect } from "node:util";
import { type ErrorBody, toMortiseError } from "../../workspace/errors.js";

/** An error as every front end reports it. The stack is added only with MORTISE_DEBUG=1. */
export function errorBody(thrown: unknown): ErrorBody {
  const error = toMortiseError(thrown);
  const body = error.toJSON();
  if (process.env.MORTISE_DEBUG !== "1") return body;
  // An error from a worker process has its stack already.
  return { ...body, details: { stack: inspect(error.cause ?? error), ...body.details } };
}
