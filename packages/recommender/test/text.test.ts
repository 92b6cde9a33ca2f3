import { datasetFrom, readDataset } from '@newsloom/datasets';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith, folderWith, lacksRealData, REAL_DATA } from '../../../tools/test-support';
import { generateNewsroom, TrainedModel } from '../src';

const ENCODER = 'sentence-transformers/all-MiniLM-L6-v2';
const HOUR = 3_600_000;
const NOW = Date.UTC(2026, 2, 14);
const idsOf = (articles) => articles.map(({ id }) => id);
const wordsOf = (subject, from) =>
  Array.from({ length: 60 }, (_, index) => `${subject}${from + index}`).join(' ');

/** Titles say nothing. The bodies of one subject overlap by half. */
const ARTICLES = ['sea', 'rail', 'cup'].flatMap((subject, kind) =>
  [0, 1, 2].map((number) => ({
    id: `${subject}${number}`,
    title: `Headline ${kind}x${number}`,
    body: `${wordsOf(subject, 0)} ${wordsOf(subject, 100 * (number + 1))}`,
    published: new Date(NOW - HOUR * (1 + 3 * number + kind)),
  })),
);

async function reloaded(model) {
  const path = fileWith('news.model');
  await model.save(path);
  return TrainedModel.load(path);
}

test('articles alone give similar ones, a list for a history, the newest for a new reader, and then what is clicked', async () => {
  const model = await reloaded(
    await TrainedModel.train('boosted-live', await datasetFrom({ articles: ARTICLES })),
  );
  const list = async (query) => idsOf(await model.recommend({ at: NOW, explore: 0, top: 2, ...query }));
  expect([model.info.settings.name, idsOf(await model.similar({ article: 'rail0', top: 2 })).sort()]).toEqual(
    ['content-based', ['rail1', 'rail2']],
  );
  expect([await list({ history: ['cup2'] }), await list({ reader: 'ann' })]).toEqual([
    ['cup0', 'cup1'],
    ['sea0', 'rail0'],
  ]);
  expect(await model.recommend({ history: ['cup2'], top: 1, explain: true })).toMatchObject([
    { probability: NaN, explanation: { clicks: [{ id: 'cup2' }] } },
  ]);

  await model.record(
    ['bo', 'cy', 'di'].map((reader) => ({ reader, time: NOW - 0.1 * HOUR, clicked: ['rail2'] })),
  );
  expect([await list({ reader: 'ann', top: 1 }), await list({ reader: 'bo' })]).toEqual([
    ['rail2'],
    ['rail0', 'rail1'],
  ]);
  await model.addArticles(
    [0, 1].map((number) => ({
      id: `new${number}`,
      title: `Other ${number}`,
      body: `<p>${wordsOf('zoo', 40 * number)}</p><script>${wordsOf('sea', 0)}</script>`,
    })),
  );
  expect([idsOf(await model.similar({ article: 'new0', top: 1 })), model.article('new0').body]).toEqual([
    ['new1'],
    wordsOf('zoo', 0),
  ]);
  await expect(TrainedModel.train('nrteh', await datasetFrom({ articles: ARTICLES }))).rejects.toThrow(
    'nrteh needs one',
  );
});

test('a log under an unusual name is not passed over', async () => {
  const files = { 'articles.csv': 'id,title\n1,Ferry\n', 'README.md': 'Ours' };
  expect((await readDataset(folderWith(files), { needsLog: false })).parts).toEqual([]);
  await expect(
    readDataset(folderWith({ ...files, 'what-they-read.csv': 'reader,article\nann,1\n' }), {
      needsLog: false,
    }),
  ).rejects.toThrow('what-they-read.csv');
});

test.each(['tf-idf', 'most-clicked', 'nrteh'])(
  'bodies decide what is similar, and what is one story: %s',
  async (name) => {
    const settings =
      name === 'nrteh' ? { textEmbedder: { dimensions: 8, epochs: 1 }, training: { epochs: 1 } } : {};
    const model = await TrainedModel.train(
      name,
      generateNewsroom({ articles: 100, readers: 10, impressions: 60, towns: 1 }),
      settings,
    );
    await model.addArticles([...ARTICLES, { ...ARTICLES[1], id: 'copy', title: 'Quite another heading' }]);
    const similar = async (distinct) =>
      idsOf(await model.similar({ article: 'sea0', top: 3, distinct })).filter((id) => /sea|copy/.test(id));
    expect([(await similar(false)).sort(), (await similar(true)).length]).toEqual([
      ['copy', 'sea1', 'sea2'],
      2,
    ]);
  },
);

test.each(['content-based', 'nrteh', 'nrms'])(
  'with a pretrained encoder, %s knows words that its articles never had',
  async (name) => {
    const data = generateNewsroom({ articles: 60, readers: 10, impressions: 60, candidates: 4, towns: 1 });
    const options = {
      encoder: ENCODER,
      cacheFolder: folderWith(),
      ...(name !== 'content-based' && { training: { epochs: 1 } }),
    };
    const stages = [];
    const trained = await TrainedModel.train(name, data, options);
    const again = await TrainedModel.train(name, data, {
      ...options,
      onProgress: ({ stage }) => stages.push(stage),
    });
    expect([stages.includes('Encoding texts'), await again.recommend({ reader: 'U1' })]).toEqual([
      false,
      await trained.recommend({ reader: 'U1' }),
    ]);
    if (name === 'nrms') return;
    const model = await reloaded(trained);
    const titles = {
      a: 'Physicians caution against influenza',
      b: 'Doctors warn of flu outbreak',
      c: 'Central bank lifts interest rates',
      d: 'Borrowing costs climb again',
    };
    await model.addArticles(Object.entries(titles).map(([id, title]) => ({ id, title })));
    for (const [article, expected] of ['ab', 'cd'])
      expect(idsOf(await model.similar({ article, top: 1 }))).toEqual([expected]);
  },
);

test.skipIf(lacksRealData)(
  "most of a BBC article's ten most similar share its section, which the model is not told",
  async () => {
    const rows = readFileSync(join(REAL_DATA, 'text/bbc-news.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const model = await TrainedModel.train(
      'content-based',
      await datasetFrom({ articles: rows.map(({ title, body }, id) => ({ id, title, body })) }),
    );
    let shared = 0;
    for (const [id, { category }] of rows.entries())
      shared += (await model.similar({ article: String(id) })).filter(
        (other) => rows[other.id].category === category,
      ).length;
    expect(shared / (10 * rows.length)).toBeGreaterThanOrEqual(0.88);
  },
);
