import { listAt, loadArtifact, saveArtifact, toArrays, toLists } from '@newsloom/core';
import { generateNewsroom, readDataset, readSubmission, recordOf, writeMind } from '@newsloom/datasets';
import * as tf from '@tensorflow/tfjs-core';
import { TextWriter, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { parquetOf } from '../../datasets/test/support';
import { isPreset, RANKERS } from '@newsloom/models';
import { listChoices, TrainedModel } from '../src';

const SMALL = {
  textEmbedder: { dimensions: 24, epochs: 8 },
  graphEmbedder: { dimensions: 8, epochs: 3 },
  training: { epochs: 1 },
};
const newsroom = (sizes) =>
  generateNewsroom({ articles: 900, readers: 60, impressions: 300, candidates: 6, towns: 2, ...sizes });
const data = newsroom();
const { ids, titles } = data.catalogue.articles;
const history = Array.from(listAt(data.parts[0].histories, 7), (row) => ids[row]);
const idsOf = (articles) => articles.map(({ id }) => id);
const UNRULED = { fresh: false, distinct: false, explore: 0 };
const HOUR = 3_600_000;

function train(name, dataset = data, options = {}) {
  const settings = isPreset(name) ? SMALL : RANKERS.includes(name) ? { content: SMALL } : {};
  return TrainedModel.train(name, dataset, { ...settings, threads: 1, ...options });
}

async function reloaded(model, options) {
  const path = fileWith('model');
  await model.save(path);
  return TrainedModel.load(path, options);
}

test.each(Object.keys(listChoices().models))(
  '%s recommends, is saved whole, and takes new articles',
  async (name) => {
    const model = await train(name);
    const query = { reader: data.readerIds[3], history, top: 5, explain: true, explore: 0 };
    const recommended = await model.recommend(query);
    expect(new Set([...idsOf(recommended), ...history]).size).toBe(5 + new Set(history).size);
    expect(
      recommended.every(
        ({ score, probability }, at) =>
          probability > 0 && probability < 1 && !(score > recommended[at - 1]?.score),
      ),
    ).toBe(true);
    const loaded = await reloaded(model);
    expect(await loaded.recommend(query)).toEqual(recommended);
    expect(await loaded.recommend()).toHaveLength(10);
    expect(await loaded.similar({ article: ids[5], top: 3 })).toHaveLength(3);

    // A copy of an article is described as the original was in training, and the others stay as they were.
    const { publishedAt, entities, ...texts } = recordOf(data.catalogue, 850);
    const at = model.info.trainedUntil + HOUR;
    const rank = async (own, candidates) =>
      Object.fromEntries((await own.rank({ history, at, candidates })).map(({ id, score }) => [id, score]));
    const before = await rank(loaded, ids.slice(840, 860));
    await loaded.addArticles([
      { ...texts, id: 'copy', published: publishedAt, entities: idsOf(entities) },
      { id: 'odd', title: 'Zzyzx qwfp', category: 'Unheard Of', subcategory: 'New', entities: ['Q0'] },
    ]);
    expect(await rank(loaded, ids.slice(840, 860))).toEqual(before);
    const scores = await rank(loaded, ['copy', ids[850], 'odd']);
    if (!/^(random|popular|trending|most-clicked|nrteh-live|boosted|boosted-live)$/.test(name))
      expect(scores.copy).toBeCloseTo(scores[ids[850]], 4);
    expect(idsOf(await loaded.recommend({ history, categories: ['unheard of'] }))).toEqual(['odd']);
    const again = await reloaded(loaded);
    expect(await rank(again, ['copy', ids[850], 'odd'])).toEqual(scores);
    for (const own of [model, loaded, again]) own.dispose();
  },
);

test.each(['nrteh', 'deepfm', 'tf-idf'])("%s's best ten are those of ranking every article", async (name) => {
  const model = await train(name);
  const ranked = await model.rank({ history, candidates: ids.filter((id) => !history.includes(id)) });
  const scoresOf = (articles) => articles.map(({ score }) => score);
  expect(scoresOf(await model.recommend({ history, ...UNRULED }))).toEqual(
    scoresOf(ranked.slice(0, 10)).map((score) => expect.closeTo(score, 4)),
  );
});

test.each(['nrteh', 'dkn', 'lstur', 'tf-idf', 'cf-idf'])(
  'removing the click that %s names lowers the score more than removing another',
  async (name) => {
    const model = await train(name);
    const [{ id, explanation }] = await model.recommend({ history, explain: true });
    const scoreWithout = async (click) =>
      (await model.rank({ history: history.filter((own) => own !== click), candidates: [id] }))[0].score;
    const [named] = explanation.clicks;
    const lowest = await scoreWithout(named.id);
    expect((await scoreWithout()) - lowest).toBeCloseTo(named.weight, 4);
    for (const other of history.filter((click) => click !== named.id))
      expect(await scoreWithout(other)).toBeGreaterThanOrEqual(lowest - 1e-5);
    expect(named.weight).toBeGreaterThan(0);
  },
);

describe('nrteh', () => {
  test('links a new article, and explains it by the shared topic and a path of real triples', async () => {
    const model = await train('nrteh');
    const [clicked] = history;
    await model.addArticles([{ id: 'new', title: titles[ids.indexOf(clicked)] }]);
    expect(idsOf(await model.recommend({ history: [clicked], maxAgeHours: 1, distinct: false }))).toEqual([
      'new',
    ]);
    const { topic, path } = await model.explain({ history: [clicked], article: 'new' });
    expect(topic).toHaveLength(5);
    expect(path).toMatchObject({
      from: clicked,
      entities: [{ id: recordOf(data.catalogue, ids.indexOf(clicked)).entities[0].id }],
      relations: [],
    });

    const { entityIds, relationIds, offsets, relations, tails } = data.catalogue.graph;
    const triples = entityIds.flatMap((head, node) =>
      Array.from(listAt({ offsets, values: tails }, node), (tail, at) =>
        [head, relationIds[relations[offsets[node] + at]], entityIds[tail]].join(),
      ),
    );
    const steps = (await model.recommend({ history, top: 50, explain: true, ...UNRULED })).flatMap(
      ({ explanation: { path: own } }) =>
        (own?.relations ?? []).map(({ id, reversed }, at) =>
          [own.entities[at + Number(reversed)].id, id, own.entities[at + Number(!reversed)].id].join(),
        ),
    );
    expect(steps.length).toBeGreaterThan(5);
    expect(triples).toEqual(expect.arrayContaining(steps));
  });

  test('filters by category and by age since first seen, and diversifies', async () => {
    const undated = newsroom();
    undated.catalogue.articles.publishedAt.fill(NaN);
    const model = await train('nrteh', undated);
    const [log] = undated.parts;
    const firstSeen = new Map();
    log.times.forEach((time, at) =>
      listAt(log.candidates, at).forEach((row) =>
        firstSeen.set(ids[row], Math.min(time, firstSeen.get(ids[row]) ?? Infinity)),
      ),
    );
    const at = model.info.trainedUntil;
    const fresh = [...firstSeen]
      .filter(([id, time]) => at - time <= 5 * HOUR && !history.includes(id))
      .map(([id]) => id);
    expect(fresh.length).toBeGreaterThan(3);
    expect(
      idsOf(await model.recommend({ history, at, maxAgeHours: 5, top: 1000, ...UNRULED })).sort(),
    ).toEqual(fresh.sort());

    const categoriesOf = async (query) =>
      new Set(
        (await model.recommend({ history: history.slice(0, 1), ...query })).map(({ category }) => category),
      );
    const { category } = recordOf(data.catalogue, 0);
    expect(await categoriesOf({ categories: [category.toUpperCase()] })).toEqual(new Set([category]));
    expect((await categoriesOf({ diversity: 0.9 })).size).toBeGreaterThan((await categoriesOf({})).size);
    await expect(model.recommend({ categories: [`${category}x`] })).rejects.toThrow(
      `Did you mean "${category}"?`,
    );
    await expect(model.recommend({ history: ['nowhere'] })).rejects.toThrow(
      'history: no article has the id "nowhere"',
    );
  });

  test('probabilities average to the click rate of the validation tail', async () => {
    // A reader without a history would be served by another model.
    const dataset = newsroom();
    const [log] = dataset.parts;
    log.histories = toLists(log.ids.map((_, index) => [0, ...listAt(log.histories, index)]));
    const model = await train('nrteh', dataset);
    const names = (lists, at) => Array.from(listAt(lists, at), (row) => ids[row]);
    const queries = Array.from({ length: 30 }, (_, at) => ({
      history: names(log.histories, 270 + at),
      candidates: names(log.candidates, 270 + at),
    }));
    const probabilities = (await model.rankEach(queries)).flat().map(({ probability }) => probability);
    expect(probabilities.reduce((sum, value) => sum + value) / probabilities.length).toBeCloseTo(1 / 6, 3);
  });

  test("a click counts for its reader at once, for others after the delay, and an erased reader's not at all", async () => {
    const model = await train('nrteh');
    const time = model.info.trainedUntil + HOUR;
    const [{ id }] = await model.recommend({ reader: data.readerIds[0] });
    await model.record(
      Array.from({ length: 30 }, (_, at) => ({
        reader: at === 0 ? data.readerIds[0] : `new${at}`,
        time,
        shown: ids.slice(0, 20),
        clicked: [id],
      })),
    );
    expect(idsOf(await model.recommend({ reader: data.readerIds[0] }))).not.toContain(id);
    const loaded = await reloaded(model);
    expect((await loaded.recommend({ at: time + 59_000 }))[0].id).not.toBe(id);
    expect((await loaded.recommend({ at: time + 60_000 }))[0].id).toBe(id);

    await loaded.eraseReader('new7');
    await loaded.eraseReader(data.readerIds[0]);
    const path = fileWith('erased');
    await loaded.save(path);
    expect(readFileSync(path, 'latin1')).not.toContain('new7');
    expect(await loaded.recommend({ reader: data.readerIds[0] })).toEqual(await loaded.recommend());
  });

  test('a replaced article is described anew, and a removed one is not recommended', async () => {
    const model = await train('nrteh');
    const [{ id }] = await model.similar({ article: ids[0] });
    const { title, category, subcategory, entities } = recordOf(data.catalogue, 1);
    await model.addArticles([{ id, title, category, subcategory, entities: idsOf(entities) }]);
    expect((await model.similar({ article: ids[1] }))[0]).toMatchObject({ id, score: expect.closeTo(1, 5) });
    await model.removeArticles([id]);
    expect([idsOf(await model.similar({ article: ids[1] })).includes(id), model.articleCount]).toEqual([
      false,
      899,
    ]);
  });
});

test('a new reader gets what is popular, also where the log has no times', async () => {
  const untimed = newsroom();
  const [log] = untimed.parts;
  log.times.fill(NaN);
  log.labels.forEach((label, at) => label && at % 4 === 0 && (log.candidates.values[at] = 77));
  expect((await (await train('tf-idf', untimed)).recommend())[0].id).toBe(ids[77]);
});

test('predict streams a submission for an unlabelled log with new articles, in the order that rank gives', async () => {
  const model = await train('nrteh');
  const later = newsroom({ articles: 1000, impressions: 20_000, seed: 2 });
  later.catalogue.articles.ids = later.catalogue.articles.ids.map((id) => `later-${id}`);
  const [folder, out] = [folderWith(), fileWith('prediction.txt')];
  await writeMind(folder, later);
  const [log] = (await readDataset(folder)).parts;
  const unlabelled = readFileSync(join(folder, 'behaviors.tsv'), 'utf8').replace(/-[01]( |$)/gm, '$1');
  writeFileSync(join(folder, 'behaviors.tsv'), `${unlabelled}20001\tU1\tsoon\t\tN1`);
  await expect(model.predict(folder, out)).rejects.toThrow('behaviors.tsv:20001');
  expect(existsSync(out)).toBe(false);

  writeFileSync(join(folder, 'behaviors.tsv'), unlabelled);
  expect(await model.predict(folder, out)).toBe(20_000);
  const scores = await readSubmission(out, log);
  for (const at of [0, 12_345, 19_999]) {
    const [clicks, candidates] = [log.histories, log.candidates].map((lists) =>
      Array.from(listAt(lists, at), (row) => later.catalogue.articles.ids[row]),
    );
    const ranked = idsOf(await model.rank({ history: clicks, candidates }));
    expect([...scores.subarray(6 * at, 6 * at + 6)]).toEqual(candidates.map((id) => -1 - ranked.indexOf(id)));
  }
});

test.each([
  ['MIND', 'prediction.txt'],
  ['EB-NeRD', 'predictions.txt'],
])("predict zips a submission under the name that %s's leaderboard expects", async (format, name) => {
  const [model, folder, out] = [await train('tf-idf'), folderWith(), folderWith()];
  const count = format === 'MIND' ? 300 : 9000;
  const rowAt = (at) => ({
    impression_id: at + 1,
    user_id: 1,
    impression_time: new Date(1.7e12),
    article_ids_inview: [ids[at % 7], ids[9]],
  });
  const ebnerd = {
    'articles.parquet': parquetOf(
      [ids[9], ...ids.slice(0, 7)].map((id) => ({ id, title: titles[ids.indexOf(id)] })),
    ),
    'test/history.parquet': parquetOf([{ user_id: 1, article_id_fixed: [ids[9]] }]),
    'test/behaviors.parquet': parquetOf(Array.from({ length: count }, (_, at) => rowAt(at))),
  };
  await writeMind(folder, data);
  const from = format === 'MIND' ? folder : folderWith(ebnerd);
  for (const file of ['plain.txt', 'packed.zip'])
    expect(await model.predict(from, join(out, file))).toBe(count);
  const entries = await new ZipReader(
    new Uint8ArrayReader(new Uint8Array(readFileSync(join(out, 'packed.zip')))),
    { useWebWorkers: false },
  ).getEntries();
  const text = readFileSync(join(out, 'plain.txt'), 'utf8');
  expect([
    entries.map(({ filename }) => filename),
    await entries[0].getData(new TextWriter()),
    readdirSync(out).length,
  ]).toEqual([[name], text, 2]);
  if (format !== 'MIND')
    expect(text).toBe(Array.from({ length: count }, (_, at) => `${at + 1} [2,1]\n`).join(''));
});

test('a damaged or newer file gets a clear error, and a part of your own must be passed in', async () => {
  const parts = {
    userEncoders: {
      mine: {
        build: ({ tf, dimensions }) => ({
          dimensions,
          encode: ({ histories }) => tf.ones([histories.offsets.length - 1, dimensions]),
        }),
      },
    },
  };
  const [path, model] = [fileWith('model'), await train('nrteh', data, { parts, userEncoder: 'mine' })];
  await model.save(path);
  await expect(TrainedModel.load(path)).rejects.toThrow(/needs a part that was not passed in.*"mine"/);
  expect(await (await TrainedModel.load(path, { parts })).recommend({ history })).toEqual(
    await model.recommend({ history }),
  );

  const bytes = readFileSync(path);
  await expect(TrainedModel.load(fileWith('cut', bytes.subarray(0, -100)))).rejects.toThrow(
    'damaged or cut short',
  );
  await saveArtifact(
    path,
    { kind: 'trained model', version: 3 },
    await loadArtifact(path, { kind: 'trained model', version: 2 }),
  );
  await expect(TrainedModel.load(path)).rejects.toThrow('Upgrade newsloom');

  const bare = await train('bare', data, {
    parts: {
      models: {
        bare: {
          build: () => ({ fit() {}, score: ({ candidates }) => Float32Array.from(candidates.values) }),
        },
      },
    },
  });
  await expect(bare.save(path)).rejects.toThrow('bare cannot be saved: the model needs snapshot and restore');
});

test.each(['nrteh', 'lstur', 'naml'])('%s outlives the last article of a category', async (name) => {
  const model = await train(name);
  await model.addArticles(ids.map((id, row) => ({ id, title: titles[row] })));
  expect(await (await reloaded(model)).recommend({ history })).toEqual(await model.recommend({ history }));
});

test('adding articles leaves the data set alone, and builds a network again only for a part of your own', async () => {
  const before = structuredClone(data.catalogue);
  let builds = 0;
  const build = ({ tf, topics }) => {
    builds++;
    const rows = toArrays(topics);
    return {
      dimensions: topics.dimensions,
      encode: (articles) => tf.tensor2d(Array.from(articles, (row) => rows[row])),
    };
  };
  const parts = { newsEncoders: { copying: { uses: ['topics'], build } } };
  const article = { id: 'new', title: titles[1], entities: ['Q0'] };
  const own = await train('nrteh', data, {
    parts,
    newsEncoder: 'copying',
    textEmbedder: { ...SMALL.textEmbedder, categories: false },
  });
  await own.addArticles([article]);
  expect([builds, (await own.similar({ article: 'new', at: Date.now() }))[0].score]).toEqual([
    2,
    expect.closeTo(1, 5),
  ]);

  const ours = await train('nrteh');
  const variables = Object.keys(tf.engine().registeredVariables);
  await ours.addArticles([article, { ...article, id: ids[0] }]);
  expect([Object.keys(tf.engine().registeredVariables), data.catalogue]).toEqual([variables, before]);
});

test("an erased reader's clicks leave the file of a model that groups readers", async () => {
  const [model, path] = [await train('up'), fileWith('model')];
  const readersIn = async () => {
    await model.save(path);
    return [
      ...(await loadArtifact(path, { kind: 'trained model', version: 2 })).main.snapshot.fitted.train.readers,
    ];
  };
  const before = await readersIn();
  await model.eraseReader(data.readerIds[before[0]]);
  expect(await readersIn()).toEqual(before.filter((reader) => reader !== before[0]));
});

test('a live model of your own hears of each event once, also across saving, and never ahead of the present', async () => {
  const heard = [];
  const build = () => ({
    fit() {},
    snapshot() {},
    restore() {},
    observe: ({ time }) => heard.push(time),
    score: ({ candidates }) => new Float32Array(candidates.values.length),
  });
  const parts = { models: { mine: { build } } };
  const model = await train('mine', data, { parts });
  const times = [Date.now() - 100_000, Date.now() - 50_000];
  heard.length = 0;
  await model.record(times.map((time) => ({ reader: 'ann', time, clicked: [ids[0]] })));
  await model.recommend({ at: Date.now() + HOUR });
  await (await reloaded(model, { parts })).recommend({ at: Date.now() + HOUR });
  expect(heard).toEqual([times[0]]);
});
