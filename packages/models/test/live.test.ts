import { labelsAt, range, selectImpressions } from '@newsloom/core';
import { generateNewsroom, splitDataset } from '@newsloom/datasets';
import { meanAuc } from '@newsloom/metrics';
import { describe, expect, test } from 'vitest';
import { createRecommender, scoreLogs } from '../src';
import { ClickCounts, Count, countIn, HALF_LIVES } from '../src/activity/click-counts';

const SMALL = {
  textEmbedder: { dimensions: 16, epochs: 3 },
  graphEmbedder: { dimensions: 8, epochs: 3 },
  training: { epochs: 1 },
};

/** Impressions are 20 s apart. For an hour at a time, readers click a few articles that no title gives away. */
function fashions() {
  const dataset = generateNewsroom({ articles: 300, readers: 60, impressions: 900, candidates: 6, towns: 2 });
  const [log] = dataset.parts;
  log.times.forEach((_, at) => {
    const hour = Math.floor(at / 180);
    const shown = range(6).map((place) => 20 * hour + ((at + 3 * place) % 20));
    log.times[at] = 1.7e12 + 20_000 * at;
    log.candidates.values.set(shown, 6 * at);
    log.labels.set(
      shown.map((article) => Number(article === Math.min(...shown))),
      6 * at,
    );
  });
  dataset.catalogue.articles.publishedAt.fill(NaN);
  return splitDataset(dataset);
}

async function testScores(name, options, split) {
  const model = createRecommender(name, options);
  await model.fit({ ...split, test: undefined }, { threads: 1 });
  const [, { scores }] = await scoreLogs(model, split.train, [split.validation, split.test], { threads: 1 });
  model.dispose?.();
  return scores;
}

describe.each([
  ['trending', {}],
  ['nrteh-live', { content: SMALL }],
  ['nrteh-live', { content: 'tf-idf' }],
  ['boosted-live', { content: 'tf-idf' }],
])('%s %j', (name, options) => {
  test('follows what is clicked now', async () => {
    const split = fashions();
    const scores = await testScores(name, options, split);
    expect(
      meanAuc({ offsets: split.test.candidates.offsets, labels: split.test.labels, scores }),
    ).toBeGreaterThan(0.85);
  });

  test("an impression's scores depend on no label of its own, of a later one, or of the last 60 s", async () => {
    const [split, changed] = [fashions(), fashions()];
    for (let at = 100; at < changed.test.ids.length; at++) labelsAt(changed.test, at).reverse();
    const [before, after] = [
      await testScores(name, options, split),
      await testScores(name, options, changed),
    ];
    // Impression 103 is the first that comes 60 s after impression 100.
    expect(after.subarray(0, 6 * 103)).toEqual(before.subarray(0, 6 * 103));
    expect(after.subarray(6 * 103, 6 * 104)).not.toEqual(before.subarray(6 * 103, 6 * 104));
  });
});

test('a live model hears of each outcome once, in order, and only after its delay, whatever the order of the log', async () => {
  const { train, validation, test: last } = fashions();
  const heard = [];
  const gaps = [];
  const model = {
    delaySeconds: 100,
    observe: ({ time }) => heard.push(time),
    score({ times, candidates, labels }) {
      expect(labels).toBeUndefined();
      gaps.push(...times.map((time) => time - heard.at(-1)));
      return new Float32Array(candidates.values.length);
    },
  };
  await scoreLogs(model, train, [selectImpressions(last, range(last.ids.length).reverse()), validation]);
  expect(new Set(gaps)).toEqual(new Set([100_000]));
  expect(heard).toEqual(Array.from({ length: 895 }, (_, at) => 1.7e12 + 20_000 * at));
});

test('counts halve with each half-life, in whatever order feedback comes', () => {
  const [half] = HALF_LIVES;
  const click = (time) => ({ time, reader: 0, shown: Int32Array.of(4, 5), clicked: Int32Array.of(4) });
  for (const times of [
    [0, half],
    [half, 0],
  ]) {
    const counts = new ClickCounts();
    for (const time of times) counts.add(click(time));
    const record = counts.at(4, 2 * half);
    expect([Count.Clicks, Count.Expected].map((count) => countIn(record, 0, count))).toEqual(
      [0.75, 0.375].map((value) => expect.closeTo(value, 12)),
    );
    expect(counts.firstShown(5)).toBe(0);
  }
});

test('a log without times is refused, and so is a live model inside another', async () => {
  const split = fashions();
  split.train.times.fill(NaN);
  await expect(createRecommender('nrteh-live').fit(split)).rejects.toThrow('this log has no times');
  expect(() => createRecommender('nrteh-live', { content: 'trending' })).toThrow('not live itself');
  expect(() => createRecommender('nrteh-live', { content: { userEncoder: { hop: 1 } } })).toThrow(
    'Did you mean "hops"?',
  );
});
