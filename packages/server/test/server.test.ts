import { readDataset } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { DatabaseSync } from 'node:sqlite';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lacksBrowser, newPage } from '../../../tools/browser';
import { fileWith, folderWith } from '../../../tools/test-support';
import { click, data, ids, idsOf, KEY, start } from './support';

test('answers as the library does, also when requests come together and one of them is wrong', async () => {
  const { post, model } = await start();
  const plain = (value) => JSON.parse(JSON.stringify(value));
  const [history, at] = [ids.slice(0, 4), Date.now()];
  expect((await post('/recommend', { history, explain: true })).articles).toEqual(
    plain(await model.recommend({ history, at, explain: true })),
  );
  expect((await post('/similar', { article: ids[0] })).articles).toEqual(
    plain(await model.similar({ article: ids[0], at })),
  );
  expect(await post('/explain', { history, article: ids[9] })).toMatchObject(
    plain(await model.explain({ history, article: ids[9] })),
  );
  const queries = Array.from({ length: 20 }, (_, own) => ({
    history: ids.slice(own, 2 * own),
    candidates: own === 7 ? ['nowhere'] : ids.slice(100 + own, 110 + 2 * own),
  }));
  const replies = await Promise.all(queries.map((query) => post('/rank', query)));
  for (const [own, query] of queries.entries()) {
    if (own === 7)
      expect(replies[own]).toMatchObject({
        code: 400,
        error: 'candidates: no article has the id "nowhere".',
      });
    else expect(idsOf(replies[own])).toEqual(idsOf({ articles: await model.rank(query) }));
  }
});

test('articles and events count once, and are all there after a restart', async () => {
  const first = await start({ name: 'nrteh-live' });
  const time = Date.now() - 100_000;
  await first.post('/articles', {
    articles: [
      { id: 'a/b ü', title: data.catalogue.articles.titles[3] },
      { id: 'gone', title: 'Soon gone' },
    ],
  });
  for (const id of ['gone', ids[5]]) expect((await first.call('DELETE', `/articles/${id}`)).code).toBe(200);
  const events = [
    { id: 'i1', type: 'impression', reader: 'ann', time, articles: ['a/b ü', ids[1]] },
    click('c1', 'ann', ids[1], { time }),
  ];
  expect(await first.post('/events', { events: [...events, events[1]] })).toMatchObject({
    recorded: 2,
    repeated: 1,
  });
  expect(
    await first.post('/events', { events: [click('c2', 'bo', ids[1]), click('c3', 'bo', '')] }),
  ).toMatchObject({ code: 400, error: expect.stringContaining('events.1.article') });
  const at = Date.now();
  const answers = (own) =>
    Promise.all([
      own.post('/recommend', { reader: 'ann', at, top: 100 }),
      own.post('/rank', { at, candidates: ['a/b ü', ids[1]] }),
    ]);
  const before = await answers(first);
  expect(idsOf(await first.post('/recommend', { reader: 'ann', maxAgeHours: 0.5 }))).toEqual(['a/b ü']);
  await first.close();

  const second = await start({ name: 'nrteh-live', database: first.database });
  expect([await answers(second), second.model.articleCount]).toEqual([before, 900]);
  expect(await second.post('/events', { events: [...events, click('c2', 'bo', ids[1])] })).toMatchObject({
    recorded: 1,
    repeated: 2,
  });
  expect((await second.call('GET', '/metrics')).text).toMatch(
    /newsloom_articles 900\n.*newsloom_events_total\{type="click"\} 1\n/s,
  );
  if (process.platform !== 'win32') expect(statSync(first.database).mode & 0o077).toBe(0);
});

test('feedback reaches a live model only after the delay', async () => {
  const { post } = await start({ name: 'trending' });
  const time = Date.now();
  await post('/events', {
    events: Array.from({ length: 30 }, (_, at) => click(`c${at}`, `r${at}`, ids[2], { time })),
  });
  const best = async (seconds) => idsOf(await post('/recommend', { at: time + 1000 * seconds }))[0];
  expect([(await best(59)) === ids[2], await best(60)]).toEqual([false, ids[2]]);
});

test('an erased reader leaves no trace in the files, and stays erased', async () => {
  const first = await start();
  const [known] = data.readerIds;
  await first.post('/events', {
    events: [click('c1', 'reader-to-forget', ids[1]), click('c2', 'bo', ids[1])],
  });
  for (const reader of ['reader-to-forget', known]) await first.call('DELETE', `/readers/${reader}`);
  const files = readdirSync(dirname(first.database)).map((name) =>
    readFileSync(join(dirname(first.database), name), 'latin1'),
  );
  expect(files.join()).not.toContain('reader-to-forget');
  await first.close();
  const { model } = await start({ database: first.database });
  expect(['reader-to-forget', known, 'bo'].map((reader) => model.hasReader(reader))).toEqual([
    false,
    false,
    true,
  ]);
});

test('the export is a data set, and a model trained on it does not count its events again', async () => {
  const { post, call, close, database } = await start({ name: 'trending' });
  const events = Array.from({ length: 40 }, (_, at) => {
    const [reader, time, articles] = [`r${at % 3}`, Date.now() - 1e7 + 1e5 * at, ids.slice(at, at + 3)];
    return [
      { id: `i${at}`, type: 'impression', reader, time, articles },
      click(`c${at}`, reader, articles[1], { time: time + 5000, impression: at % 2 ? `i${at}` : undefined }),
    ];
  }).flat();
  await post('/events', { events });
  const files = {};
  for (const name of ['events.jsonl', 'articles.jsonl'])
    files[name] = (await call('GET', `/export/${name}`)).text;
  const exported = await readDataset(folderWith(files));
  expect(exported.catalogue.articles.titles).toEqual(data.catalogue.articles.titles);
  expect([exported.parts[0].ids.slice(0, 2), [...exported.parts[0].labels]]).toEqual([
    ['i0', 'i1'],
    new Array(40).fill([0, 1, 0]).flat(),
  ]);
  await close();

  const model = await TrainedModel.train('trending', exported);
  const query = { at: Date.now(), candidates: ids.slice(0, 39) };
  const before = await model.rank(query);
  await start({ model, database });
  expect(await model.rank(query)).toEqual(before);
});

test.each([
  ['/recommend', { top: 101 }, 400, 'top is 101'],
  ['/recommend', { top: 21, explain: true }, 400, 'at most 20 with explain'],
  ['/recommend', { histroy: [] }, 400, 'Did you mean "history"?'],
  ['/recommend', { at: 'soon' }, 400, 'at is "soon"'],
  ['/recommend', [], 400, 'The body is []'],
  ['/recommend', '{', 400, 'JSON'],
  ['/rank', {}, 400, 'candidates is missing'],
  ['/rank', { candidates: new Array(1001).fill('N1') }, 400, '<=1000'],
  ['/similar', { article: 'nowhere' }, 400, 'article: no article'],
  ['/articles', { articles: [{ id: 'a', title: ' ' }] }, 400, 'articles.0.title'],
  ['/articles', { articles: [{ id: 'a\0b', title: 'A' }] }, 400, 'articles.0.id'],
  ['/events', { events: [{ id: 'a', type: 'view' }] }, 400, 'events.0.type'],
  ['/events', { events: [{ ...click('a', 'ann', ids[0]), raeder: 1 }] }, 400, '"raeder"'],
  ['/events', { events: [click('a', 'ann', ids[0], { time: Date.now() + 1e7 })] }, 400, 'events.0.time'],
  ['/nowhere', {}, 404, 'No such route'],
])('a bad request to %s is refused by name (%#)', async (path, body, code, message) => {
  const { post } = await start({ name: 'trending', database: ':memory:' });
  expect(await post(path, body)).toMatchObject({ code, error: expect.stringContaining(message) });
});

test('other sites, other host names, long bodies and missing keys are refused', async () => {
  const open = await start({ name: 'trending' });
  const codeWith = async (headers, body = {}) => (await open.post('/recommend', body, headers)).code;
  expect(await codeWith({ origin: open.url })).toBe(200);
  for (const headers of [
    { origin: 'http://other.example' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
    { host: 'other.example' },
    { 'x-forwarded-for': '203.0.113.7' },
    { forwarded: 'for=203.0.113.7' },
    { 'x-real-ip': '203.0.113.7' },
  ])
    expect(await codeWith(headers)).toBe(403);
  expect(await codeWith({ 'content-type': 'text/plain' })).toBe(415);
  expect(await codeWith({ 'content-length': 2 ** 24 }, '{')).toBe(413);

  await expect(start({ name: 'trending', host: '0.0.0.0' })).rejects.toThrow('needs an API key');
  await expect(start({ name: 'trending', apiKey: 'short' })).rejects.toThrow('at least 16');
  const { call } = await start({ name: 'trending', apiKey: KEY });
  const codeOf = async (path, authorization) =>
    (await call('GET', path, undefined, authorization && { authorization })).code;
  expect([
    await codeOf('/health'),
    await codeOf('/metrics'),
    await codeOf('/export/events.jsonl', `Bearer ${KEY}x`),
    await codeOf('/metrics', `Bearer ${KEY}`),
  ]).toEqual([200, 401, 401, 200]);
});

test('a database that is not ours, or is newer, is left alone', async () => {
  await expect(
    start({ name: 'trending', database: fileWith('notes.db', 'Dear diary, '.repeat(20)) }),
  ).rejects.toThrow('not a database');
  const { close, database } = await start({ name: 'trending' });
  await close();
  const raw = new DatabaseSync(database);
  raw.exec('PRAGMA user_version = 3');
  raw.close();
  await expect(start({ name: 'trending', database })).rejects.toThrow('Upgrade newsloom');
});

test('the OpenAPI document has each route, with its limits', async () => {
  const { paths } = await (await start({ name: 'trending' })).call('GET', '/openapi.json');
  expect(Object.keys(paths)).toEqual(
    expect.arrayContaining([
      '/recommend',
      '/rank',
      '/similar',
      '/explain',
      '/articles',
      '/articles/{id}',
      '/events',
      '/readers/{id}',
      '/health',
      '/metrics',
    ]),
  );
  expect(paths['/rank'].post.requestBody.content['application/json'].schema).toMatchObject({
    required: ['candidates'],
    properties: { candidates: { maxItems: 1000 } },
  });
});

test.skipIf(lacksBrowser)("another site's page cannot record an event", async () => {
  const { url, call } = await start({ name: 'trending' });
  const other = createServer((_, response) => response.end('Another site'));
  await new Promise((resolve) => other.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void other.close());
  const { page } = await newPage(800);
  await page.goto(`http://127.0.0.1:${other.address().port}`);
  const body = JSON.stringify({ events: [click('c', 'ann', ids[0])] });
  const attempts = [
    { mode: 'no-cors', body },
    { headers: { 'content-type': 'application/json' }, body },
  ];
  for (const attempt of attempts)
    await page.evaluate(
      ([to, own]) => fetch(to, { method: 'POST', ...own }).then(String, String),
      [`${url}/events`, attempt],
    );
  expect((await call('GET', '/export/events.jsonl')).text).not.toContain('"ann"');
});

test('the OpenAPI document suits other languages: each operation has a name, and no pattern is JavaScript’s', async () => {
  const { paths, text } = await (await start({ name: 'trending' })).call('GET', '/openapi.json');
  const names = Object.values(paths).flatMap((methods) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  expect([new Set(names).size, names.includes(undefined), text.includes('"pattern"')]).toEqual([
    23,
    false,
    false,
  ]);
});

test('a DELETE may name a content type without having a body', async () => {
  const { call } = await start({ name: 'trending' });
  for (const path of [`/articles/${ids[0]}`, '/readers/ann'])
    expect((await call('DELETE', path, undefined, { 'content-type': 'application/json' })).code).toBe(200);
});
