// The store is the truth: what the service answers depends on what is in the log, and on nothing else.
import { Random } from '@newsloom/core';
import { readDataset } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { hash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { click, data, END, ids, idsOf, start } from './support';

const MINUTE = 60_000;
const impression = (id, reader, articles, time) => ({ id, type: 'impression', reader, articles, time });
const historiesOf = (model) =>
  Object.fromEntries(
    model.readerIds.map((id) => [id, model.historyOf(id)]).filter(([, read]) => read.length > 0),
  );

async function exported({ call }) {
  const files = {};
  for (const name of ['events.jsonl', 'articles.jsonl'])
    files[name] = (await call('GET', `/export/${name}`)).text;
  return readDataset(folderWith(files));
}

/** Impressions, clicks in and outside them, equal times, late events, and articles that are new or never come. */
function someEvents(random, count) {
  const articles = [...ids.slice(0, 25), 'new0', 'new1', 'new2', 'new3', 'never'];
  const readers = [...data.readerIds.slice(0, 5), 'ann', 'bo', 'cy'];
  return Array.from({ length: count }, (_, index) => {
    const [reader, time] = [random.pick(readers), END + (random.below(200) - 10) * 20_000];
    const shown = random.shuffle(Int32Array.from(articles.keys())).slice(0, 4);
    return index % 2
      ? click(`e${index}`, reader, articles[shown[0]], { time })
      : impression(
          `e${index}`,
          reader,
          Array.from(shown, (row) => articles[row]),
          time,
        );
  });
}
const NEW_ARTICLES = [0, 1, 2, 3].map((number) => ({
  id: `new${number}`,
  title: number < 2 ? 'Zzyzx qwfp' : data.catalogue.articles.titles[number],
  category: number % 2 ? 'unheard of' : data.catalogue.articles.categoryNames[0],
  published: END,
}));

test.each(['nrteh', 'nrteh-live', 'trending'])(
  'any order of arrival, with restarts anywhere, gives the same answers: %s',
  async (name) => {
    const changes = [
      ...someEvents(new Random(1), 120).map((event) => ['POST', '/events', { events: [event] }]),
      ...[...NEW_ARTICLES, { id: ids[3], title: 'Moved', category: 'elsewhere' }].map((article) => [
        'POST',
        '/articles',
        { articles: [article] },
      ]),
      ['DELETE', `/articles/${ids[4]}`],
    ];
    async function answersAfter(seed) {
      const random = new Random(seed);
      let service = await start({ name });
      for (const index of random.shuffle(Int32Array.from(changes.keys()))) {
        expect((await service.call(...changes[index])).code).toBe(200);
        if (random.below(10) === 0)
          await service.post('/recommend', { at: END + random.below(1000) * MINUTE });
        if (seed === 1 || random.below(30) > 0) continue;
        await service.close();
        service = await start({ name, database: service.database });
      }
      const answers = [historiesOf(service.model)];
      for (const at of [END + 62.5 * MINUTE, END + 63.5 * MINUTE, END + 90 * MINUTE])
        for (const reader of ['ann', data.readerIds[0], 'nobody'])
          answers.push(
            (await service.post('/recommend', { reader, at, top: 20, explain: true })).articles,
            (
              await service.post('/rank', {
                reader,
                at,
                candidates: [...ids.slice(0, 9), 'new0', 'new1', 'new2'],
              })
            ).articles,
          );
      return [...answers, (await service.post('/similar', { article: 'new0', top: 1 })).articles];
    }
    const expected = JSON.parse(JSON.stringify(await answersAfter(1)), (_, value) =>
      typeof value === 'number' ? expect.closeTo(value, 5) : value,
    );
    for (const seed of [2, 3, 4, 5]) expect(await answersAfter(seed)).toEqual(expected);
  },
);

test('a history follows event time, and events without one keep the order they were sent in', async () => {
  const { post, model } = await start();
  for (const [row, minute] of [
    [1, 3],
    [2, 1],
    [3, 2],
    [1, 0],
  ])
    await post('/events', {
      events: [click(`c${minute}`, 'ann', ids[row], { time: END + minute * MINUTE })],
    });
  await post('/events', { events: [9, 5, 7].map((row) => click(`d${row}`, 'ann', ids[row])) });
  expect(model.historyOf('ann')).toEqual([2, 3, 1, 9, 5, 7].map((row) => ids[row]));
});

test('a query about the future releases nothing for anyone else', async () => {
  const { post } = await start({ name: 'trending' });
  const time = Date.now();
  await post('/events', {
    events: Array.from({ length: 30 }, (_, index) => click(`c${index}`, `r${index}`, ids[2], { time })),
  });
  const best = async (seconds) => idsOf(await post('/recommend', { at: time + 1000 * seconds }))[0];
  const before = await best(1);
  expect([before === ids[2], await best(3600), await best(1)]).toEqual([false, ids[2], before]);
});

test('a click that comes before its article is kept, with the rest of its batch', async () => {
  const { post, model } = await start({ name: 'trending' });
  const events = Array.from({ length: 30 }, (_, index) =>
    click(`c${index}`, `r${index}`, index ? 'late' : ids[0], { time: END + MINUTE }),
  );
  expect(await post('/events', { events })).toMatchObject({ recorded: 30 });
  expect(idsOf(await post('/recommend', { top: 100 }))).not.toContain('late');
  await post('/articles', { articles: [{ id: 'late', title: 'Here at last' }] });
  expect([
    model.historyOf('r0'),
    model.historyOf('r1'),
    idsOf(await post('/recommend', { maxAgeHours: 1 })),
  ]).toEqual([[ids[0]], ['late'], ['late']]);
  expect(idsOf(await post('/recommend', {}))[0]).toBe('late');
});

test('rank leaves out removed articles, and gives a new reader the order that recommend does', async () => {
  const { post, call } = await start();
  const recommended = idsOf(await post('/recommend', { reader: 'nobody', top: 100 }));
  expect(idsOf(await post('/rank', { reader: 'nobody', candidates: recommended.toReversed() }))).toEqual(
    recommended,
  );
  await call('DELETE', `/articles/${ids[1]}`);
  expect(idsOf(await post('/rank', { history: [ids[5]], candidates: [ids[1], ids[2]] }))).toEqual([ids[2]]);
});

test('an erasure changes no answer at a restart, and its digest is keyed', async () => {
  const first = await start({ name: 'trending' });
  await first.post('/events', { events: someEvents(new Random(2), 60) });
  await first.call('DELETE', '/readers/ann');
  const query = { at: Date.now() };
  const before = await first.post('/recommend', query);
  await first.close();
  expect(readFileSync(first.database, 'latin1')).not.toContain(hash('sha256', 'ann'));
  const second = await start({ name: 'trending', database: first.database });
  expect(await second.post('/recommend', query)).toEqual(before);
  await second.close();
  rmSync(`${first.database}.key`);
  await expect(start({ name: 'trending', database: first.database })).rejects.toThrow('they would come back');
});

test.each(['the same', 'a new'])(
  'export, train and serve with %s database keeps every history, removal and erasure',
  async (which) => {
    let service = await start({ name: 'trending' });
    const [gone, returned] = data.readerIds;
    await service.post('/articles', { articles: NEW_ARTICLES });
    await service.post('/events', { events: someEvents(new Random(3), 200) });
    for (const path of [`readers/${gone}`, `readers/${returned}`, 'articles/new1', `articles/${ids[7]}`])
      await service.call('DELETE', `/${path}`);
    await service.post('/events', { events: [9, 5, 7].map((row) => click(`d${row}`, returned, ids[row])) });
    const histories = historiesOf(service.model);
    expect([histories[gone], histories[returned], Object.keys(histories).length > 50]).toEqual([
      undefined,
      [ids[9], ids[5], ids[7]],
      true,
    ]);

    for (let round = 0; round < 2; round++) {
      const model = await TrainedModel.train('trending', await exported(service));
      await service.close();
      service = await start({ model, ...(which === 'the same' && { database: service.database }) });
      expect([historiesOf(model), model.articleCount]).toEqual([histories, 902]);
      expect(idsOf(await service.post('/rank', { candidates: ['new1', 'new2', ids[7]] }))).toEqual(['new2']);
      // The next export needs something to learn from.
      await service.post('/events', {
        events: someEvents(new Random(4), 40).map((event) => ({
          ...event,
          id: `${round}${event.id}`,
          reader: `r${round}`,
        })),
      });
      histories[`r${round}`] = model.historyOf(`r${round}`);
    }
  },
);

test('page views stay training clicks once impressions are logged', async () => {
  const service = await start({ name: 'trending' });
  const trainingClicks = async () =>
    (await exported(service)).parts[0].labels.reduce((sum, label) => sum + label);
  const views = Array.from({ length: 300 }, (_, index) =>
    click(`c${index}`, `r${index}`, ids[index % 10], { time: END + index * MINUTE }),
  );
  await service.post('/events', { events: views });
  // The first view of each of the ten articles could not have been sampled.
  expect(await trainingClicks()).toBe(290);
  const time = END + 400 * MINUTE;
  await service.post('/events', {
    events: [impression('i', 'ann', ids.slice(0, 3), time), click('c', 'ann', ids[1], { time })],
  });
  expect(await trainingClicks()).toBe(291);
});

test('closing ends, although one connection is idle and another has sent half a request', async () => {
  const { url, close } = await start({ name: 'trending' });
  const open = (text) =>
    new Promise((resolve) =>
      connect(new URL(url).port, '127.0.0.1').on('error', Object).write(text, resolve),
    );
  await open('GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n');
  await open(
    'POST /events HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n{',
  );
  await fetch(`${url}/health`);
  await expect(
    Promise.race([close(), new Promise((resolve) => setTimeout(resolve, 20_000, 'still open'))]),
  ).resolves.toBeUndefined();
});
