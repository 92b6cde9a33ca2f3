// A tiny catalogue and click log for the contract checks. Even articles are about sport, and odd ones about money.
import {
  GraphBuilder,
  IdIndex,
  Random,
  range,
  toLists,
  type Impressions,
  type TrainingData,
} from '@newsloom/core';

const ARTICLES = 40;
const BEATS = [
  ['cup', 'final', 'goal', 'coach', 'league', 'derby'],
  ['bank', 'rates', 'shares', 'profit', 'market', 'merger'],
];
const CLUBS = ['Albion', 'Bancorp', 'Rovers', 'Mutual'];

function impressions(count: number, random: Random): Impressions {
  const about = (beat: number): number => 2 * random.below(ARTICLES / 2) + (beat % 2);
  const readers = range(count).map(() => random.below(6));
  return {
    ids: Array.from(readers.keys(), String),
    readers,
    times: Float64Array.from(readers.keys()),
    histories: toLists(
      Array.from(readers, (reader, index) => Array.from({ length: index % 5 }, () => about(reader))),
    ),
    candidates: toLists(
      Array.from(readers, (reader) => [about(reader + 1), about(reader), about(reader + 1)]),
    ),
    labels: new Uint8Array(3 * count).map((_, at) => Number(at % 3 === 1)),
  };
}

export function sampleData(): TrainingData {
  const random = new Random(1);
  const rows = [...range(ARTICLES)];
  const entityIndex = new IdIndex(CLUBS);
  const graph = new GraphBuilder(entityIndex);
  CLUBS.forEach((club, index) => {
    graph.add(club, 'field', `field${index % 2}`);
    graph.add(club, 'rival', CLUBS[(index + 2) % 4]);
  });
  const entities = rows.map((row) => (row % 3 === 0 ? [] : [row % 4]));
  const phrase = (row: number, length: number): string[] =>
    Array.from({ length }, () => random.pick(BEATS[row % 2]));
  const articles = {
    ids: rows.map((row) => `N${row}`),
    // Article 0 has no word, entity or category.
    titles: rows.map((row) =>
      [...entities[row].map((club) => CLUBS[club]), ...phrase(row, Math.min(row, 2 + (row % 4)))].join(' '),
    ),
    abstracts: rows.map((row) => phrase(row, 3 * (row % 3)).join(' ')),
    categories: toLists(rows.map((row) => [row % 2, 2 + (row % 4)].slice(0, row))),
    categoryNames: ['sport', 'money', 'sport/north', 'money/north', 'sport/south', 'money/south'],
    entities: toLists(entities),
    surfaceForms: entities.flat().map((club) => [CLUBS[club]]),
    publishedAt: new Float64Array(ARTICLES).fill(NaN),
    describedCount: ARTICLES,
  };
  return {
    catalogue: { articles, graph: graph.build(), entityIds: entityIndex.ids },
    train: impressions(24, random),
    validation: impressions(12, random),
    fittable: range(ARTICLES),
  };
}
