import { InputError, unknownName } from '@newsloom/core';
import { HOUR } from '@newsloom/models';
import { categoriesNamed, categoryTest, conditionTests, type Conditions } from './selection';
import type { Filter } from './stages';

export const notAmong =
  (rows: ReadonlySet<number>): Filter =>
  () =>
  (row) =>
    !rows.has(row);

/** It has a title, and is not dated after the request. */
export const published: Filter =
  ({ catalogue: { articles }, time }) =>
  (row) =>
    articles.titles[row] !== '' && !(articles.publishedAt[row] > time);

export const youngerThan =
  (hours: number): Filter =>
  (request) =>
  (row) => {
    const age = request.time - request.activity.appearedAt(row, request.time);
    return age >= 0 && age <= hours * HOUR;
  };

function knownCategories(given: string, names: readonly string[]): number[] {
  const found = categoriesNamed(given, names);
  if (found.length > 0) return found;
  const main = names.filter((other) => !other.includes('/'));
  throw main.length > 0
    ? unknownName('name in categories', given, main)
    : new InputError('categories: the articles have none.');
}

/** It is in one of these categories or subcategories. */
export const inCategories =
  (names: string[]): Filter =>
  ({ catalogue: { articles } }) =>
    categoryTest(
      articles,
      names.flatMap((name) => knownCategories(name, articles.categoryNames)),
    );

/** It meets every condition of `where`, and none of `whereNot`. */
export const meeting =
  (where?: Conditions, whereNot?: Conditions): Filter =>
  ({ catalogue: { articles } }) => {
    const [needed, barred] = [conditionTests(articles, where), conditionTests(articles, whereNot)];
    return (row) => needed.every((test) => test(row)) && !barred.some((test) => test(row));
  };
