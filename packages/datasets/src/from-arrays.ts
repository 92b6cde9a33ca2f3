import { checkChoice, InputError, isInputError, type Dataset } from '@newsloom/core';
import { readGraph, readKnowledge, readLabels } from './knowledge/read';
import { readArticles } from './plain/articles';
import { readLog } from './plain/read';
import { checkKnown, datasetOf, noteRepeats } from './read';
import { Reading, type ReadOptions } from './reading';
import { arrayReader } from './tables/records';

/** Each object is one row of the plain file of the same name, with the same column names. */
export interface DatasetArrays {
  /** `{ id, title }`, and optionally `abstract`, `body`, `category`, `subcategory`, `published` and `entities`. */
  articles: readonly object[];
  /** `{ reader, article, time }`, and optionally `impression`, `clicked` and `reaction`. Without any, only `TrainedModel.train` takes the data set. */
  events?: readonly object[];
  /** The knowledge graph: `{ head, relation, tail }`. */
  triples?: readonly object[];
  /** The names of entities and relations: `{ id, label }`, and optionally `aliases`. */
  labels?: readonly object[];
}

/** The readers speak of a file's line and a config file. Here those are an array's index and the options. */
function forArrays(message: string): string {
  return message
    .replace(/^(\w+):(\d+):/, '$1[$2]:')
    .replace(/\bdata\.([\w.]+) in a config file/, 'options.$1');
}

/** Builds a data set from arrays of objects, as `readDataset` does from plain files. `name` defaults to `data`. */
export async function datasetFrom(
  arrays: DatasetArrays,
  { name = 'data', ...options }: ReadOptions & { name?: string } = {},
): Promise<Dataset> {
  for (const key of Object.keys(arrays))
    checkChoice('array', key, ['articles', 'events', 'triples', 'labels']);
  const reading = new Reading(options);
  try {
    await readArticles(['articles'], reading, arrayReader(arrays.articles));
    noteRepeats(reading);
    if (arrays.events !== undefined) {
      await readLog(['events'], reading, arrayReader(arrays.events));
      checkKnown({ articleFiles: ['articles'], logFiles: ['events'] }, reading);
    }
    const { triples = [], labels = [] } = arrays;
    const catalogue = await readKnowledge([], reading, async () => {
      if (triples.length !== 0) await readGraph('triples', reading, arrayReader(triples));
      if (labels.length !== 0) await readLabels('labels', reading, arrayReader(labels));
    });
    return datasetOf(name, catalogue, reading);
  } catch (error) {
    throw isInputError(error) ? new InputError(forArrays(error.message)) : error;
  }
}
