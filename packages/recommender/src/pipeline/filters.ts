import { InputError, listAt, unknownName } from '@newsloom/core';
import { categoryName } from '@newsloom/datasets';
import { HOUR } from '@newsloom/models';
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

function categoriesNamed(given: string, names: readonly string[]): number[] {
  const name = categoryName(given.trim());
  const found = [...names.keys()].filter(
    (index) => names[index] === name || names[index].endsWith(`/${name}`),
  );
  if (found.length > 0) return found;
  const main = names.filter((other) => !other.includes('/'));
  throw main.length > 0
    ? unknownName('name in categories', given, main)
    : new InputError('categories: the articles have none.');
}

/** It is in one of these categories or subcategories. */
export const inCategories =
  (names: string[]): Filter =>
  ({ catalogue: { articles } }) => {
    const wanted = new Set(names.flatMap((name) => categoriesNamed(name, articles.categoryNames)));
    return (row) => listAt(articles.categories, row).some((category) => wanted.has(category));
  };
