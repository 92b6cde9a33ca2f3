// Picking out articles by their sections and fields, for queries and for rules.
import { detailsOf, listAt, type Articles, type Details, type Eligibility } from '@newsloom/core';
import { categoryName } from '@newsloom/datasets';

type Wanted = string | number | boolean | null;

/** By field: the value that an article must have, or a list of which it must have one. */
export type Conditions = Record<string, Wanted | Wanted[]>;

const parsedFor = new WeakMap<Articles, Map<number, Details & { text: string }>>();

function cachedDetails(articles: Articles, row: number): Details {
  const [text, parsed] = [articles.details?.[row], parsedFor.getOrInsertComputed(articles, () => new Map())];
  if (!text) return {};
  if (parsed.get(row)?.text !== text) parsed.set(row, { ...detailsOf(articles, row), text });
  return parsed.get(row) ?? {};
}

/** Files spell a flag in many ways, and an article without a field does not have that flag. */
function spellingsOf(value: Wanted): string[] {
  if (typeof value === 'boolean')
    return value ? ['true', '1', 'yes', 't', 'y'] : ['false', '0', 'no', 'f', 'n', ''];
  return [String(value ?? '').toLowerCase()];
}

/** One test for each condition. Letter case does not count. */
export function conditionTests(articles: Articles, conditions: Conditions = {}): Eligibility[] {
  return Object.entries(conditions).map(([name, values]) => {
    const wanted = new Set([values].flat().flatMap(spellingsOf));
    return (row) => {
      const { tags, url, image, fields = {} } = cachedDetails(articles, row);
      const own: Record<string, unknown> = { tags, url, image };
      const value = Object.hasOwn(own, name)
        ? own[name]
        : Object.hasOwn(fields, name)
          ? fields[name]
          : undefined;
      return [value ?? ''].flat().some((item) => wanted.has(String(item).toLowerCase()));
    };
  });
}

/** The categories and subcategories of this name. */
export function categoriesNamed(given: string, names: readonly string[]): number[] {
  const name = categoryName(given.trim());
  return [...names.keys()].filter((index) => names[index] === name || names[index].endsWith(`/${name}`));
}

export function categoryTest(articles: Articles, categories: Iterable<number>): Eligibility {
  const wanted = new Set(categories);
  return (row) => listAt(articles.categories, row).some((category) => wanted.has(category));
}
