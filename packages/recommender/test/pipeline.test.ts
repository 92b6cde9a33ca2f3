import { listAt } from '@newsloom/core';
import { splitDataset } from '@newsloom/datasets';
import { Model } from '@newsloom/models';
import { describe, expect, test } from 'vitest';
import {
  createRecommender,
  generateNewsroom,
  onLoggedLists,
  scoreLogs,
  stageContract,
  stagesOf,
  TrainedModel,
} from '../src';
import { diversify } from '../src/pipeline/diversity';
import { inCategories, published, youngerThan } from '../src/pipeline/filters';
import { catalogueSources, givenCandidates } from '../src/pipeline/sources';

const data = generateNewsroom({ articles: 300, readers: 30, impressions: 200, candidates: 6, towns: 1 });
const { ids } = data.catalogue.articles;
const idsOf = (articles) => articles.map(({ id }) => id);
const history = ids.slice(0, 3);
const evenRows = () => (row) => row % 2 === 0;
const byRow = ({ rows, scores }) => {
  const order = [...rows.keys()].sort((left, right) => rows[left] - rows[right]);
  return { rows: order.map((index) => rows[index]), scores: order.map((index) => scores[index]) };
};
const withStages = (stages, name = 'tf-idf') => TrainedModel.train(name, data, { parts: { stages } });

test("a user's filter and re-ranker give the same list in the library and in the bench", async () => {
  const stages = { filters: [evenRows], rerankers: [byRow] };
  const split = splitDataset(data);
  const scorer = onLoggedLists(new Model(createRecommender('random')), stagesOf({ stages }), data);
  await scorer.fit(split);
  const [{ scores }] = await scoreLogs(scorer, split.train, [split.test]);
  const model = await withStages(stages, 'random');
  for (let index = 0; index < split.test.ids.length; index++) {
    const rows = [...listAt(split.test.candidates, index)];
    const expected = rows.filter((row) => row % 2 === 0).sort((left, right) => left - right);
    const scoreOf = (row) => scores[6 * index + rows.indexOf(row)];
    expect(rows.toSorted((left, right) => scoreOf(right) - scoreOf(left)).slice(0, expected.length)).toEqual(
      expected,
    );
    expect(idsOf(await model.rank({ candidates: rows.map((row) => ids[row]) }))).toEqual(
      expected.map((row) => ids[row]),
    );
  }
});

test("a user's source adds candidates, which the filters still judge", async () => {
  const plain = await withStages({});
  const [worst] = idsOf(await plain.recommend({ history, top: 1000, fresh: false })).slice(-1);
  const last = ({ rows, scores }) => ({ rows: rows.toReversed(), scores: scores.toReversed() });
  let pool;
  const source = ({ readerId }) => (readerId === 'ann' ? [0, ids.indexOf(worst)] : []);
  const model = await withStages({ sources: [source], rerankers: [(list) => last((pool = list))] });
  expect([
    idsOf(await model.recommend({ reader: 'ann', history, top: 1, fresh: false })),
    pool.rows.includes(0),
  ]).toEqual([[worst], false]);
  expect(idsOf(await model.recommend({ history, top: 1, fresh: false }))).not.toEqual([worst]);
});

test.each([
  [{ sources: [() => ['N1']] }, 'A source gave "N1"'],
  [{ rerankers: [() => ({ rows: [0], scores: [1] })] }, 'only articles of its list'],
  [{ rerankers: [({ rows }) => rows] }, 'must give { rows, scores }'],
  [{ filter: [evenRows] }, 'Did you mean "filters"?'],
])('a faulty stage is named (%#)', async (stages, message) => {
  await expect(withStages(stages).then((model) => model.recommend({ history }))).rejects.toThrow(message);
});

describe.each([
  ['source', givenCandidates],
  ['source', (request, isEligible) => catalogueSources(request)[0](request, isEligible)],
  ['filter', published],
  ['filter', youngerThan(100)],
  ['filter', inCategories([data.catalogue.articles.categoryNames[0]])],
  ['reranker', (list, request) => diversify(0.5, request.model)(list, request)],
])('the contract of a %s (%#)', (kind, stage) => {
  test.each(Object.entries(stageContract(kind, stage)))('%s', (_, check) => check());
});

test('the contract catches a stage that keeps state', async () => {
  let calls = 0;
  const checks = stageContract('filter', () => {
    const parity = calls++ % 7;
    return (row) => row % 7 !== parity;
  });
  await expect(checks['gives the same list each time']()).rejects.toMatchObject({ name: 'AssertionError' });
});
