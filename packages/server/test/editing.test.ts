import { readDataset } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { expect, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { data, END, ids, idsOf, start } from './support';

const QUERY = { reader: data.readerIds[0], at: END + 60_000, explore: 0 };
const DETAILS = {
  url: 'https://news.example/a',
  image: '/a.jpg',
  tags: ['sea'],
  fields: { paywall: true, region: 'North', words: 300 },
};

test('an article keeps its details, and can be fetched, searched and filtered by them', async () => {
  const { post, call } = await start();
  const articles = [
    { id: 'a', title: 'Quokka ferry is late', ...DETAILS },
    { id: 'b', title: 'A quokka (c++) at the zoo', fields: { region: ['south', 'east'] } },
    { id: 'c', title: 'Quokka census' },
  ].map((article, index) => ({ ...article, published: Date.now() - 1000 * (3 - index) }));
  await post('/articles', { articles });
  expect(await call('GET', '/articles/a')).toMatchObject({ id: 'a', ...DETAILS, removed: false });
  expect((await call('GET', '/articles/nowhere')).code).toBe(404);
  expect((await post('/recommend', { where: { tags: 'sea' } })).articles).toMatchObject([
    { id: 'a', ...DETAILS },
  ]);
  for (const [query, expected] of [
    [{}, 'cba'],
    [{ text: 'late QUOKKA' }, 'a'],
    [{ text: '(c++' }, 'b'],
    [{ where: { paywall: false } }, 'cb'],
    [{ whereNot: { paywall: true } }, 'cb'],
    [{ where: { region: ['north', 'east'] } }, 'ba'],
    [{ where: { region: null } }, 'c'],
    [{ where: { words: 300 }, exclude: ['a', 'unknown'] }, ''],
  ])
    expect(idsOf(await post('/search', { text: 'quokka', ...query })).join('')).toBe(expected);
  expect(
    (await post('/articles', { articles: [{ id: 'd', title: 'D', url: ' javascript:alert(1)' }] })).error,
  ).toContain('articles.0.url');

  const files = { 'articles.jsonl': (await call('GET', '/export/articles.jsonl')).text };
  files['events.csv'] = `reader,article,time\n${ids
    .slice(0, 60)
    .map((_, at) => `r${at % 7},${ids[at % 20]},${END + 1e5 * at}`)
    .join('\n')}`;
  const again = await TrainedModel.train('trending', await readDataset(folderWith(files)));
  expect(again.article('a')).toMatchObject(DETAILS);
});

test.each(['nrteh', 'nrteh-live', 'trending'])(
  'pages never repeat an article, with rules or without: %s',
  async (name) => {
    const { post, call } = await start({ name });
    for (const rule of [undefined, { action: 'pin', articles: [ids[1], ids[2]], position: 7 }]) {
      if (rule) await call('PUT', '/rules/r', rule);
      const after = [];
      for (let page = 0; page < 12; page++)
        after.push(...idsOf(await post('/recommend', { at: QUERY.at, top: 7, after })));
      expect([new Set(after).size, rule && after.slice(6, 8)]).toEqual([84, rule?.articles]);
    }
  },
);

test('rules pin, boost, block, embargo, expire and cap, at once and after a restart', async () => {
  let service = await start();
  const list = async (more) => idsOf(await service.post('/recommend', { ...QUERY, ...more }));
  const set = async (rule) => expect((await service.call('PUT', '/rules/r', rule)).code).toBe(200);
  const plain = await list();
  const old = ids.find((id) => !plain.includes(id) && !service.model.historyOf(QUERY.reader).includes(id));

  await set({ action: 'pin', articles: [old], position: 2 });
  expect(await list()).toEqual(plain.toSpliced(1, 0, old).slice(0, 10));
  expect(await list({ exclude: [old] })).toEqual(plain);
  await set({ action: 'boost', articles: [plain[8]], factor: 4 });
  expect((await list()).indexOf(plain[8])).toBe(2);
  await set({ action: 'block', articles: [plain[0]] });
  for (const [path, query] of [
    ['/recommend', QUERY],
    ['/rank', { candidates: plain }],
    ['/trending', { top: 100 }],
    ['/similar', { article: plain[1], top: 100 }],
  ])
    expect(idsOf(await service.post(path, query))).not.toContain(plain[0]);
  for (const [rule, isServed] of [
    [{ action: 'embargo', until: QUERY.at + 1 }, [false, true]],
    [{ action: 'expire', from: QUERY.at + 1 }, [true, false]],
  ]) {
    await set({ ...rule, articles: [plain[0]] });
    expect([
      (await list()).includes(plain[0]),
      (await list({ at: QUERY.at + 1 })).includes(plain[0]),
    ]).toEqual(isServed);
  }

  const largestSection = async () => {
    const { articles } = await service.post('/recommend', QUERY);
    return [
      articles.length,
      Math.max(
        ...Map.groupBy(articles, ({ category }) => category)
          .values()
          .map(({ length }) => length),
      ),
    ];
  };
  expect((await largestSection())[1]).toBeGreaterThan(2);
  await set({ action: 'cap', max: 2 });
  await service.close();
  service = await start({ database: service.database });
  expect([await largestSection(), (await service.call('GET', '/rules')).rules]).toEqual([
    [10, 2],
    { r: { action: 'cap', max: 2 } },
  ]);
  expect((await service.call('PUT', '/rules/s', { action: 'block' })).error).toContain(
    'A block needs articles or categories or where',
  );
  await service.call('DELETE', '/rules/r');
  expect([await list(), (await service.call('DELETE', '/rules/r')).code]).toEqual([plain, 404]);
});
