import { TrainedModel } from '@newsloom/recommender';
import { copyStore, openStore } from '@newsloom/storage';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { freePort, lacksPostgres, startPostgres } from '../../../tools/postgres';
import { fileWith } from '../../../tools/test-support';
import { retrain, snapshotOf } from '../src';
import { click, copyOf, data, END, ids, idsOf, start } from './support';

const DAY = 86_400_000;
const SOON = { timeout: 20_000 };

/** `count` clicks, evenly between two times, by readers who each stay a short while. */
function clicks(count, from, until, articleOf = (index) => ids[(index * 7) % 50]) {
  return Array.from({ length: count }, (_, index) => ({
    ...click(`${from} ${index}`, `r${from} ${Math.floor(index / 5)}`, articleOf(index)),
    time: Math.floor(from + ((until - from) * index) / count),
    trainedUntil: 0,
  }));
}

async function storeWith(changes, database = fileWith('events.db')) {
  const store = await openStore(database);
  onTestFinished(() => store.close());
  await store.append(changes);
  return { store, database };
}

test.skipIf(lacksPostgres)(
  'services on one PostgreSQL serve each other’s changes, and ride out its restart',
  async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.remove);
    const database = await postgres.create();
    const [one, other] = await Promise.all(
      [0, 1].map(() => start({ name: 'nrteh-live', database, logLevel: 'debug' })),
    );
    await one.post('/articles', { articles: [{ id: 'new', title: 'Brand new' }] });
    await one.call('DELETE', `/readers/${data.readerIds[0]}`);
    const events = Array.from({ length: 60 }, (_, index) => click(`c${index}`, `r${index % 7}`, ids[index]));
    const replies = await Promise.all(
      [one, other].flatMap(({ post }) => events.map((event) => post('/events', { events: [event] }))),
    );
    expect(replies.reduce((sum, { recorded }) => sum + recorded, 0)).toBe(60);

    await postgres.stop();
    const late = { events: [click('late', 'r0', 'new')] };
    expect(await one.post('/events', late)).toMatchObject({
      code: 503,
      error: expect.stringContaining('cannot be written'),
    });
    await expect.poll(async () => (await other.call('GET', '/health')).status, SOON).toBe('failing');
    expect([
      (await other.post('/recommend', { reader: 'r0' })).code,
      (await other.call('GET', '/health/ready')).code,
    ]).toEqual([200, 200]);
    await postgres.start();
    expect(await one.post('/events', late)).toMatchObject({ recorded: 1 });
    await expect.poll(() => other.model.historyOf('r0').at(-1), SOON).toBe('new');
    const query = { reader: 'r1', at: Date.now() + 100_000 };
    expect(await other.post('/recommend', query)).toEqual(await one.post('/recommend', query));
    expect([other.model.hasReader(data.readerIds[0]), (await other.call('GET', '/health')).code]).toEqual([
      false,
      200,
    ]);
    expect(JSON.stringify(one.logged)).not.toMatch(new RegExp(`secret|"r0"|${data.readerIds[0]}`));
    expect(one.logged).toContainEqual(expect.objectContaining({ route: '/readers/:id', status: 200 }));
  },
);

test('a new model is swapped in with no failed request, and a damaged one is not', async () => {
  const path = copyOf('trending');
  const { post, call } = await start({ model: path });
  let [isAsking, count] = [true, 0];
  const codes = new Set();
  const asking = (async () => {
    while (isAsking) {
      const article = ids[count++ % 800];
      codes.add((await post('/events', { events: [click(`c${count}`, `r${count}`, article)] })).code);
      const { code, articles } = await post('/recommend', { reader: `r${count}`, candidates: [article] });
      codes.add(code).add(articles.length === 0 ? 200 : 'a click is missing');
    }
  })();
  const health = () => call('GET', '/health');
  writeFileSync(path, readFileSync(copyOf('nrteh')).subarray(0, 5000));
  await expect
    .poll(health, SOON)
    .toMatchObject({ status: 'ok', model: 'trending', models: [{ problem: expect.any(String) }] });
  cpSync(copyOf('nrteh'), path);
  await expect.poll(async () => (await health()).model, SOON).toBe('nrteh');
  isAsking = false;
  await asking;
  expect([[...codes], (await health()).models[0].problem]).toEqual([[200], undefined]);
});

test('while it reads the log, it is alive and not ready', async () => {
  const [{ store }, port] = [await storeWith([]), await freePort()];
  const { promise, resolve } = Promise.withResolvers();
  vi.spyOn(store, 'read').mockReturnValueOnce(promise);
  vi.spyOn(store, 'close').mockResolvedValueOnce();
  const starting = start({ name: 'trending', database: store, port });
  const codes = () =>
    Promise.all(
      ['live', 'ready'].map((name) =>
        fetch(`http://127.0.0.1:${port}/health/${name}`).then(({ status }) => status, String),
      ),
    );
  await expect.poll(codes, SOON).toEqual([200, 503]);
  resolve([]);
  await starting;
  expect(await codes()).toEqual([200, 200]);
});

test('a start reads the snapshot and what came since, and a reader who was away gets their history back', async () => {
  const path = copyOf('nrteh-live');
  const log = clicks(51_000, END + 1000, END + 100 * DAY);
  const { store, database } = await storeWith(log);
  const [away, present] = [log[0].reader, log.at(-1).reader];
  const at = END + 101 * DAY;
  const answers = ({ post }) =>
    Promise.all(
      [away, present, 'ann'].map(async (reader) =>
        idsOf(await post('/recommend', { reader, at, explore: 0 })),
      ),
    );
  const first = await start({ model: path, database });
  await expect.poll(() => existsSync(snapshotOf(path)), SOON).toBe(true);
  const saved = await TrainedModel.load(snapshotOf(path));
  // 14 of 100 days' readers, and those that the model came with.
  expect([saved.hasReader(away), saved.hasReader(present), saved.readerIds.length < 1600]).toEqual([
    false,
    true,
    true,
  ]);
  await store.append([{ ...click('since', 'ann', ids[3]), time: END + 100 * DAY, trainedUntil: 0 }]);
  await first.call('DELETE', `/readers/${log.at(-10).reader}`);
  const before = await answers(first);
  const read = log.slice(0, 5).map(({ article }) => article);
  expect(idsOf(await first.post('/recommend', { reader: away, at, candidates: [...read, ids[60]] }))).toEqual(
    [ids[60]],
  );
  await first.close();
  expect(readFileSync(snapshotOf(path), 'latin1')).not.toContain(log.at(-10).reader);

  const counted = await openStore(database);
  const reads = vi.spyOn(counted, 'read');
  const second = await start({ model: path, database: counted });
  expect([await answers(second), Math.min(...reads.mock.calls.map(([after]) => after)) > 50_000]).toEqual([
    before,
    true,
  ]);
  await second.close();

  // A snapshot of another log, or a damaged one, is not used.
  const elsewhere = await start({ model: path });
  expect(
    idsOf(await elsewhere.post('/recommend', { reader: present, candidates: [log.at(-1).article] })),
  ).toHaveLength(1);
  await elsewhere.close();
  writeFileSync(snapshotOf(path), 'NEWSLOOM and nothing else');
  expect(await answers(await start({ model: path, database }))).toEqual(before);
});

test('events are deleted only with a retention', async () => {
  const log = [40, 20].map((days) => ({
    ...click(`c${days}`, 'ann', ids[days]),
    time: Date.now() - days * DAY,
    trainedUntil: 0,
  }));
  const { store, database } = await storeWith(log);
  await (await start({ name: 'trending', database })).close();
  expect(await store.read(0, 9)).toHaveLength(2);
  const { model } = await start({ name: 'trending', database, retainDays: 30 });
  await expect.poll(() => model.historyOf('ann'), SOON).toEqual([ids[20]]);
  expect(await store.read(0, 9)).toHaveLength(1);
});

test('a backup taken while it runs restores all that was acknowledged before', async () => {
  const first = await start({ name: 'trending' });
  await first.post('/events', {
    events: clicks(900, END, END + DAY).map((event) => ({ ...event, trainedUntil: undefined })),
  });
  await first.call('DELETE', `/readers/${data.readerIds[0]}`);
  await first.call('PUT', '/rules/r', { action: 'pin', articles: [ids[500]] });
  const query = { reader: `r${END} 3`, at: END + 2 * DAY };
  const [before, copy] = [await first.post('/recommend', query), fileWith('copy.db')];
  await Promise.all([
    copyStore((await storeWith([], first.database)).store, copy),
    first.post('/articles', { articles: [{ id: 'a', title: 'A' }] }),
  ]);
  const restored = await start({ name: 'trending', database: copy });
  expect([await restored.post('/recommend', query), restored.model.hasReader(data.readerIds[0])]).toEqual([
    before,
    false,
  ]);
});

test('retraining keeps histories, rules and the graph, and a replay tells a worse model from a better', async () => {
  const path = copyOf('trending');
  // Four clicks in five go to three articles, which a live model sees and a random one does not.
  const log = clicks(
    1500,
    END + 1000,
    END + DAY,
    (index) => ids[index % 5 > 0 ? 100 + (index % 3) : index % 90],
  );
  const { store, database } = await storeWith([
    { type: 'rule', name: 'r', rule: { action: 'block', articles: [ids[800]] } },
    ...log,
  ]);
  const as = (name) => (dataset) => TrainedModel.train(name, dataset);
  const worse = await retrain(path, store, as('random'), { compare: true });
  expect(worse.comparison).toMatchObject({ clicks: 301, isNoWorse: false });

  const { model, comparison } = await retrain(path, store, as('trending'), { compare: true });
  expect([comparison.isNoWorse, comparison.after > 0.4, [...model.rules.keys()]]).toEqual([
    true,
    true,
    ['r'],
  ]);
  const old = await start({ name: 'trending', database });
  for (const reader of [log[0].reader, log.at(-1).reader, data.readerIds[0]])
    expect(model.historyOf(reader)).toEqual(old.model.historyOf(reader));
  expect([model.catalogue.graph, model.article(ids[3])]).toEqual([
    old.model.catalogue.graph,
    old.model.article(ids[3]),
  ]);

  const query = { at: END + 2 * DAY, candidates: ids.slice(98, 104) };
  const before = await model.rank(query);
  await start({ model, database });
  expect(await model.rank(query)).toEqual(before);
  await model.save(path);
  await expect(retrain(path, store, as('trending'), { compare: true })).rejects.toThrow(
    '0 clicks to compare',
  );
});
