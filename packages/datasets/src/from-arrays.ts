import { checkChoice, InputError, isInputError, wikidataId, type Dataset } from '@newsloom/core';
import { readKnowledge } from './knowledge/read';
import { readArticles } from './plain/articles';
import { readLog } from './plain/read';
import { checkKnown, datasetOf, noteRepeats } from './read';
import { Reading, type ReadOptions } from './reading';
import { Columns, type Column } from './tables/columns';
import { arrayReader } from './tables/json';
import { idOf, textOf } from './tables/values';

/** Each object is one row of the plain file of the same name, with the same column names. */
export interface DatasetArrays {
  /** `{ id, title }`, and optionally `abstract`, `category`, `subcategory`, `published` and `entities`. */
  articles: readonly object[];
  /** `{ reader, article, time }`, and optionally `impression`, `clicked` and `reaction`. */
  events: readonly object[];
  /** The knowledge graph: `{ head, relation, tail }`. */
  triples?: readonly object[];
  /** The names of entities and relations: `{ id, label }`, and optionally `aliases`. */
  labels?: readonly object[];
}

const required = (stems: string, endings: string[] = []): Column => ({
  names: stems.split(' ').flatMap((stem) => [stem, ...endings.map((ending) => stem + ending)]),
  required: true,
});
const columnsOf = <Role extends string>(usual: Record<Role, Column>): Columns<Role> =>
  new Columns(usual, {}, () => 'Rename the key.');
const TRIPLES = columnsOf({
  head: required('head subject source from h s', ['id', 'entity']),
  relation: required('relation predicate property rel r p', ['id']),
  tail: required('tail object target to t o', ['id', 'entity']),
});
const LABELS = columnsOf({
  id: required('id entity entity_id wikidata_id qid'),
  label: required('label name'),
  aliases: { names: ['aliases', 'alias', 'alt_labels', 'alt_label'] },
});

function graphId(value: unknown, what: string): string {
  const id = idOf(value, what);
  return wikidataId(id) ?? id;
}

async function addKnowledge({ triples = [], labels = [] }: DatasetArrays, reading: Reading): Promise<void> {
  const { knowledge, articles } = reading;
  const isUnlinked = articles.entityIndex.size === 0;
  if (triples.length !== 0)
    await arrayReader(triples)('triples', TRIPLES, ({ head, relation, tail }) =>
      knowledge.graph.add(graphId(head, 'head'), graphId(relation, 'relation'), graphId(tail, 'tail')),
    );
  if (labels.length !== 0)
    await arrayReader(labels)('labels', LABELS, ({ id, label, aliases }) => {
      const others = [aliases].flat().flatMap((alias) => textOf(alias, 'alias').split('|'));
      for (const name of [textOf(label, 'label'), ...others])
        knowledge.addName(graphId(id, 'id'), name.trim(), false);
    });
  // Articles without entities may later be linked to anything that has a name.
  for (const id of isUnlinked ? (knowledge.labels()?.keys() ?? []) : [])
    if (knowledge.graph.relationIndex.indexOf(id) < 0 && !/^P\d+$/.test(id)) articles.entityIndex.add(id);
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
    await readArticles('articles', reading, arrayReader(arrays.articles));
    noteRepeats(reading);
    await readLog('events', reading, arrayReader(arrays.events));
    checkKnown({ articleFiles: ['articles'], logFiles: ['events'] }, reading);
    await addKnowledge(arrays, reading);
    return datasetOf(name, await readKnowledge([], reading), reading);
  } catch (error) {
    throw isInputError(error) ? new InputError(forArrays(error.message)) : error;
  }
}
