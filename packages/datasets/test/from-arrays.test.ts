import { Random } from '@newsloom/core';
import { expect, test } from 'vitest';
import { datasetFrom } from '../src';
import { linesOf, read } from './support';

const START = Date.UTC(2026, 2, 14);

/** Seeded rows, with numbers for ids, Dates for times, a duplicate article and an unknown one. */
function rowsOf(seed, { hasEntities, hasImpressions }) {
  const random = new Random(seed);
  const below = (count) => Math.floor(random.next() * count);
  const articles = Array.from({ length: 21 }, (_, index) => ({
    article_id: index % 20,
    Headline: `Story ${below(50)} from town ${below(5)}`,
    section: random.pick(['sport', 'news']),
    published: new Date(START - below(100) * 60_000),
    entities: hasEntities ? [`Q${1 + below(4)}`, `Q${5 + below(4)}`] : [],
  }));
  const events = Array.from({ length: 200 }, (_, index) => ({
    who: (index >> 2) % 7,
    item: below(21),
    timestamp: new Date(START + (index >> 2) * 60_000),
    ...(hasImpressions && { clicked: index % 4 === 0 }),
  }));
  const triples = Array.from({ length: 12 }, () => ({
    subject: `http://www.wikidata.org/entity/Q${1 + below(8)}`,
    predicate: `P${1 + below(2)}`,
    object_id: `Q${1 + below(10)}`,
  }));
  const labels = ['Q1', 'Q40', 'P1'].map((id) => ({ id, name: `${id}, the name`, aliases: ['one', id] }));
  return { articles, events, triples, labels };
}

function tsvOf(rows) {
  const cellOf = (value) => (value instanceof Date ? value.toISOString() : [value].flat().join('|'));
  return [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map((row) => row.map(cellOf).join('\t'))
    .join('\n');
}

test.each([
  { hasEntities: true, hasImpressions: true },
  { hasEntities: false, hasImpressions: true },
  { hasEntities: true, hasImpressions: false },
])('arrays give the data set that the same rows give as files: %o', async (shape) => {
  const options = { events: { reader: 'who' }, undatedAreOlder: true };
  for (const seed of [1, 2, 3]) {
    const arrays = rowsOf(seed, shape);
    const files = Object.entries(arrays).map(([name, rows]) => [`${name}.tsv`, tsvOf(rows)]);
    const fromFiles = await read(Object.fromEntries(files), options);
    expect(fromFiles.catalogue.graph.tails.length).toBeGreaterThan(0);
    expect(await datasetFrom(arrays, { ...options, name: fromFiles.name })).toEqual({
      ...fromFiles,
      files: undefined,
    });
  }
});

const articles = ['a', 'b'].map((id) => ({ id, title: `Title ${id}` }));
const events = [
  { reader: 1, article: 'a', time: new Date(START), clicked: true },
  { reader: 1, article: 'b', time: START, clicked: 0 },
  { reader: 1, article: 'a', time: START / 1000 + 60 },
  { reader: 1, article: 'b', time: '2026-03-14 00:01:00', clicked: 1 },
];

test('a time is a Date, a number or text, and a key may be left out', async () => {
  const dataset = await datasetFrom({ articles, events, triples: [] });
  const sorted = linesOf(dataset).map((line) => line.split(/ +/).sort().join(' '));
  expect(sorted).toEqual(['1: > a* b', '1: > a a b*']);
  expect([dataset.name, ...dataset.parts[0].times]).toEqual(['data', START, START + 60_000]);
});

const withTime = (time) => ({ events: events.with(2, { ...events[2], time }) });

test.each([
  [{ articles: [...articles, { id: '', title: 'x' }] }, 'articles[2]: expected an article id'],
  [{ articles: [articles[0], null] }, 'articles[1]: expected an object'],
  [withTime(new Date(NaN)), 'events[2]: the time is an invalid Date'],
  [withTime('soon'), 'events[2]: expected a time like'],
  [
    withTime('01/02/2026'),
    /^events\[2\]: "01\/02\/2026" could have .* set options.dateOrder to month-first or day-first\.$/,
  ],
  [{ events: [{ article: 'a', time: START }] }, /^events: expected a column .* as options.events.reader\.$/],
  [{ events: [] }, 'events: expected an array with at least one object'],
  [{ events: 'clicks.csv' }, 'events: expected an array'],
  [{ triples: [{ head: 'Q1', relation: 'P1', tail: '' }] }, 'triples[0]: expected a tail'],
  [{ tripels: [] }, 'Did you mean "triples"?'],
])('a mistake names its array and index: %#', async (change, message) => {
  await expect(datasetFrom({ articles, events, ...change })).rejects.toThrow(message);
});
