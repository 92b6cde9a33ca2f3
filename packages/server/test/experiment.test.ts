import { Random } from '@newsloom/core';
import { expect, test } from 'vitest';
import { readOut } from '../src/experiment';
import { Split } from '../src/split';
import { click, copyOf, ids, idsOf, start } from './support';

/** 300 readers who differ widely in how often they come and how much they click. Those of the arm `b` click `gain` times as much. */
function simulated(seed, gain) {
  const [random, split, entries] = [new Random(seed), new Split({ b: undefined }), []];
  for (let number = 0; number < 300; number++) {
    const reader = `${seed} ${number}`;
    const answer = split.answerId(reader, 0);
    const rate = 0.2 * random.next() ** 2 * (split.armOf(reader) === 'b' ? gain : 1);
    const add = (change) =>
      entries.push({ position: entries.length + 1, change: { ...change, reader, answer, time: 1 } });
    for (let visits = 1 + Math.floor(12 * random.next() ** 3); visits > 0; visits--) {
      add({ type: 'impression', articles: ids.slice(0, 10) });
      for (let place = 0; place < 10; place++) if (random.next() < rate) add({ type: 'click' });
    }
  }
  return readOut({ read: async (after, limit) => entries.slice(after, after + limit) }, split);
}

test('equal arms differ about one time in twenty, and a planted gain is found', async () => {
  const shareOf = async (runs, gain, holds) =>
    (
      await Array.fromAsync({ length: runs }, async (_, seed) => holds((await simulated(seed, gain))[1].gain))
    ).filter(Boolean).length / runs;
  const falseAlarms = await shareOf(1000, 1, ({ pValue }) => pValue < 0.05);
  expect(falseAlarms).toBeGreaterThan(0.035);
  expect(falseAlarms).toBeLessThan(0.065);
  expect(await shareOf(100, 1.8, ({ low }) => low > 0)).toBeGreaterThan(0.85);
});

test('readers keep their arm, also when its share grows', () => {
  const readers = Array.from({ length: 10_000 }, (_, number) => `r${number}`);
  const [few, more] = [0.1, 0.3].map(
    (b) => new Set(readers.filter((reader) => new Split({ b }).armOf(reader) === 'b')),
  );
  expect([Math.round(few.size / 200), Math.round(more.size / 200), few.isSubsetOf(more)]).toEqual([
    5,
    15,
    true,
  ]);
  expect(() => new Split({ b: 0.5, c: 0.5 })).toThrow('add up to less than 1');
});

test("each reader gets their arm's model, and the read-out counts what refers to this experiment's answers", async () => {
  const plain = await start({ name: 'trending' });
  const { answer: earlier } = await plain.post('/recommend', { reader: 'r0' });
  const alone = { main: plain, b: await start({ name: 'nrteh' }) };
  const { post, call } = await start({ name: 'trending', arms: { b: { model: copyOf('nrteh') } } });
  const expected = { main: { readers: 0, shown: 0, clicks: 0 }, b: { readers: 0, shown: 0, clicks: 0 } };
  await post('/events', {
    events: [click('earlier', 'r0', ids[0], { answer: earlier }), click('outside', 'r0', ids[0])],
  });
  for (let number = 1; number <= 20; number++) {
    const query = { reader: `r${number}`, history: [ids[number]], at: Date.now() - 1e9, top: 4, explore: 0 };
    const { answer, arm, articles } = await post('/recommend', query);
    expect(idsOf({ articles })).toEqual(idsOf(await alone[arm].post('/recommend', query)));
    const events = [
      { id: `i${number}`, type: 'impression', reader: query.reader, answer, articles: idsOf({ articles }) },
      ...articles
        .slice(0, number % 3)
        .map(({ id }) => click(`${number} ${id}`, query.reader, id, { answer })),
    ];
    await post('/events', { events });
    const own = expected[arm];
    Object.assign(own, { readers: own.readers + 1, shown: own.shown + 4, clicks: own.clicks + (number % 3) });
  }
  expect((await call('GET', '/experiment')).arms).toMatchObject(
    Object.entries(expected).map(([name, own]) => ({
      name,
      share: 0.5,
      ...own,
      clickRate: { mean: own.clicks / own.shown },
    })),
  );
  expect((await call('GET', '/experiment?until=2020-01-01')).arms[1]).toMatchObject({
    readers: 0,
    clickRate: { mean: null },
  });
});
