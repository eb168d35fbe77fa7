import type { API, APIRequestGenerator } from "typescript/sync";

/** A computation that asks the compiler questions with `yield* checker.someMethod.gen(…)`. */
export type Query<Result> = APIRequestGenerator<Result>;

const QUERIES_PER_BATCH = 4000;

/** Runs a query for each item, all in step. A round trip costs ten times as much as a question in a batch. */
export function askEach<Item, Result>(
  api: API,
  items: readonly Item[],
  query: (item: Item) => Query<Result>,
): Result[] {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += QUERIES_PER_BATCH) {
    results.push(
      ...(api.batch(...items.slice(start, start + QUERIES_PER_BATCH).map((item) => query(item))) as Result[]),
    );
  }
  return results;
}
