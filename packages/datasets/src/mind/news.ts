import { InputError, quote } from '@newsloom/core';
import type { ArticlesBuilder } from '../articles-builder';
import { readRecords, type RecordFormat } from './records';

const NEWS: RecordFormat = {
  columns: {
    id: /^(news|article|item|n)?id$/,
    category: /^(category|vert)$/,
    subcategory: /^sub(category|vert)$/,
    title: /^(title|headline)$/,
    abstract: /^abstract$/,
    URL: /^url$/,
    'title entities': /^(title)?entit(y|ies)$/,
    'abstract entities': /^abstractentit(y|ies)$/,
  },
  required: 4,
};

function entitiesIn(field: string): string[] {
  try {
    const ids = (JSON.parse(field || '[]') as { WikidataId: unknown }[]).map((entity) => entity.WikidataId);
    if (ids.every((id) => typeof id === 'string')) return ids;
  } catch {
    // Reported below.
  }
  throw new InputError(
    `expected the title entities as a JSON list of objects with a WikidataId, found ${quote(field)}.`,
  );
}

/** MIND's parts overlap, so an article may come again. Returns how many came with another title than before. */
export async function readNews(path: string, articles: ArticlesBuilder): Promise<number> {
  const describedHere = new Set<string>();
  let retitled = 0;
  await readRecords(path, NEWS, ([id, category, subcategory, title, , , entities]) => {
    if (!/^\S+$/.test(id)) throw new InputError(`expected an article id without spaces, found ${quote(id)}.`);
    const earlier = articles.titleOf(id);
    if (earlier === undefined) {
      articles.describe({
        id,
        title,
        category: category.normalize('NFKC').toLowerCase(),
        subcategory: subcategory.normalize('NFKC').toLowerCase(),
        entities: entitiesIn(entities),
      });
      describedHere.add(id);
    } else if (earlier !== title) {
      if (describedHere.has(id))
        throw new InputError(`the id ${quote(id)} is already used above, for another title.`);
      retitled++;
    }
  });
  return retitled;
}
