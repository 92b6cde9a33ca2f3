import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { compareModels, datasetFrom, generateNewsroom } from '../src';

// Four readers are shown a, b and c on each of ten days. Three click a, and one clicks b. The last two days are the test.
const articles = ['a', 'b', 'c'].map((id) => ({ id, title: `Story about ${id}` }));
const events = Array.from({ length: 40 }, (_, index) =>
  articles.map(({ id }) => ({
    reader: index % 4,
    article: id,
    time: new Date(Date.UTC(2026, 0, 1 + (index >> 2))),
    clicked: id === (index % 4 === 3 ? 'b' : 'a'),
  })),
).flat();
const dataset = await datasetFrom({ articles, events });

/** With sign -1 it ranks a, b, c, and with 1 the reverse. */
const byRow = ({ sign }) => ({
  fit() {},
  score: ({ candidates }) => Float32Array.from(candidates.values, (row) => sign * row),
});
const forward = { name: 'forward', create: byRow, sign: -1 };
const backward = { name: 'backward', create: byRow, sign: 1 };

test('the leaderboard has the metrics worked out by hand', async () => {
  const { leaderboard, comparisons, runs } = await compareModels(dataset, {
    models: [backward, forward],
    replay: false,
    seeds: 2,
  });
  const close = (value) => expect.closeTo(value, 9);
  expect(leaderboard).toMatchObject([
    // A click on a has AUC 1 and rank 1. A click on b has AUC 1/2 and rank 2.
    { model: 'forward', mean: close(7 / 8), auc: close(7 / 8), mrr: close(7 / 8), pValue: undefined },
    { model: 'backward', auc: close(1 / 8), mrr: close(3 / 8), ndcg5: close((3 / 2 + 1 / Math.log2(3)) / 4) },
  ]);
  expect(comparisons).toMatchObject([
    { model: 'forward', other: 'backward', mean: close(3 / 4), pValue: leaderboard[1].pValue },
  ]);
  expect(runs.map(({ model, seed }) => model + seed)).toEqual([
    'backward1',
    'forward1',
    'backward2',
    'forward2',
  ]);
  expect(Object.values(leaderboard[1]).filter((value) => typeof value === 'object')).toEqual([]);
});

test('a search, a model among the parts and a submission each become a row', async () => {
  const { ids } = dataset.parts[0];
  const submission = fileWith(
    'ranks.txt',
    ids
      .slice(-8)
      .map((id) => `${id} [1,2,3]`)
      .join('\n'),
  );
  const { leaderboard, searches } = await compareModels(dataset, {
    models: [
      { name: 'tuned', create: byRow, search: { grid: { sign: [1, -1] } } },
      'signed',
      { name: 'flipped', preset: 'signed', sign: -1 },
    ],
    parts: { models: { signed: { defaults: { sign: 1 }, build: (_, options) => byRow(options) } } },
    submissions: [`elsewhere=${submission}`],
  });
  const aucs = Object.fromEntries(leaderboard.map(({ model, auc }) => [model, auc]));
  expect(aucs).toMatchObject({ tuned: 7 / 8, signed: 1 / 8, flipped: 7 / 8, elsewhere: expect.any(Number) });
  expect(searches[0].trials).toEqual([
    { values: { sign: 1 }, validationAuc: 1 / 8, chosen: false },
    { values: { sign: -1 }, validationAuc: 7 / 8, chosen: true },
  ]);
});

test('a file that the settings name is read, and counts by its content', async () => {
  const newsroom = generateNewsroom({ articles: 60, readers: 6, impressions: 40, candidates: 4, towns: 1 });
  const [out, stages] = [folderWith(), new Set()];
  const compare = (content) =>
    compareModels(newsroom, {
      models: [
        { name: 'given', preset: 'nrms', features: { words: { path: fileWith('words.txt', content) } } },
      ],
      settings: { training: { epochs: 1 } },
      onProgress: ({ model, seed }) => stages.add(`${model} ${seed}`),
      threads: 1,
      replay: false,
      out,
    });
  const { runs } = await compare('the 1 0\nin 0 1\nfor 1 1\n');
  expect([runs[0].losses.length, ...stages]).toEqual([1, 'given 1']);
  await compare('the 1 0\nin 0 1\nfor 1 1\n');
  await expect(compare('the 0 1\n')).rejects.toThrow('other settings');
});

test("out keeps a known model's runs, and those of your code only under a version", async () => {
  const out = join(folderWith(), 'out');
  const fit = vi.fn();
  const compare = (sign, options) =>
    compareModels(dataset, {
      models: ['random', { name: 'mine', create: () => ({ ...byRow({ sign }), fit }) }],
      out,
      replay: false,
      ...options,
    }).then(({ runs }) => runs[1].test.auc);
  const onMessage = vi.fn();
  expect([await compare(1), await compare(-1, { onMessage })]).toEqual([1 / 8, 7 / 8]);
  expect(onMessage.mock.calls[0][0]).toContain('1 of 2 runs are finished');
  expect(readdirSync(join(out, 'runs'))).toEqual(['random-1.run']);

  fit.mockClear();
  expect([await compare(1, { codeVersion: '1' }), await compare(1, { codeVersion: '1' })]).toEqual([
    1 / 8,
    1 / 8,
  ]);
  expect(fit).toHaveBeenCalledTimes(1);
  await expect(compare(-1, { codeVersion: '2' })).rejects.toThrow('different experiment');
});

test('an error in a model rejects the call, or with keepGoing is listed', async () => {
  const error = new Error('no luck');
  const models = [
    { name: 'broken', create: () => ({ ...byRow({}), fit: () => Promise.reject(error) }) },
    forward,
  ];
  await expect(compareModels(dataset, { models })).rejects.toBe(error);
  expect(await compareModels(dataset, { models, keepGoing: true, replay: false })).toMatchObject({
    leaderboard: [{ model: 'forward' }],
    failures: [{ model: 'broken', seed: 1, message: 'no luck' }],
  });
  expect(
    (await compareModels(dataset, { models: [models[0]], keepGoing: true, replay: false })).leaderboard,
  ).toEqual([]);
});

test('an abort is no failure of a model, and finished runs stay', async () => {
  const [out, controller] = [folderWith(), new AbortController()];
  const options = { models: ['random', 'popular'], keepGoing: true, out, signal: controller.signal };
  await expect(
    compareModels(dataset, { ...options, onMessage: () => controller.abort() }),
  ).rejects.toMatchObject({
    name: 'AbortError',
  });
  expect(readdirSync(join(out, 'runs'))).toEqual(['random-1.run']);
});

test.each([
  [{ seed: 3 }, 'Did you mean "seeds"?'],
  [{ seeds: 0 }, 'seeds is 0'],
  [{ models: [] }, 'models is []'],
  [{ models: ['nrthe'] }, 'Did you mean "nrteh"?'],
  [{ models: ['random', 'random'] }, 'a name of its own'],
  [{ models: [{ name: 'nrteh', preset: 'nrteh', predictor: 'cosine' }] }, 'a name of its own'],
  [{ models: [{ ...forward, name: '../x' }] }, 'a name of its own'],
  [{ models: [{ name: 'mine' }] }, 'Expected either preset or create'],
  [{ models: [{ name: 'mine', create: () => ({}) }] }, 'mine: create must return'],
  [{ models: [{ name: 'x', preset: 'nrteh', training: { epoch: 1 } }] }, /^x: .*Did you mean "epochs"/],
  [{ settings: { trainng: {} } }, 'Did you mean "training"?'],
])('a mistake is named before anything is written: %j', async (options, message) => {
  const out = join(folderWith(), 'out');
  await expect(compareModels(dataset, { models: ['random'], out, ...options })).rejects.toThrow(message);
  expect(existsSync(out)).toBe(false);
});

test('a data set that was not awaited is named', async () => {
  await expect(compareModels(Promise.resolve(dataset), { models: ['random'] })).rejects.toThrow(
    'await datasetFrom',
  );
});

test('a variant takes a pretrained encoder by one option', async () => {
  const model = 'sentence-transformers/all-MiniLM-L6-v2';
  const data = generateNewsroom({ articles: 60, readers: 10, impressions: 60, candidates: 4, towns: 1 });
  const { runs } = await compareModels(data, {
    models: [{ name: 'mine', preset: 'nrteh', encoder: model, training: { epochs: 1 } }],
    replay: false,
  });
  expect(runs).toMatchObject([{ model: 'mine', settings: { textEmbedder: { name: 'pretrained', model } } }]);
});
