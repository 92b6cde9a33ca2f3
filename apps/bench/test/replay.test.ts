// The served lists: from plain files to the table, the written lists, and the service.
import { listAt, loadArtifact, Random } from '@newsloom/core';
import { datasetFrom, splitDataset, splitForTraining } from '@newsloom/datasets';
import { compareModels } from '@newsloom/evaluation';
import { TrainedModel } from '@newsloom/recommender';
import { serve } from '@newsloom/server';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { newsloom } from './command';
import { post } from './frozen/questions';

const [START, MINUTE] = [Date.UTC(2026, 0, 1), 60_000];
const SECTIONS = ['cup goal striker', 'bank rates shares', 'storm rain flood'].map((text) => text.split(' '));
const toLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const linesOf = (...path) =>
  readFileSync(join(...path), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);

/** An article comes every 20 minutes and a visit every 2. A reader mostly clicks the newest unread one of their section. */
function site(hasImpressions, isKept = () => true) {
  const random = new Random(1);
  const articles = Array.from({ length: 200 }, (_, at) => ({
    id: `a${at}`,
    title: `${random.pick(SECTIONS[at % 3])} ${random.pick(SECTIONS[at % 3])} name${at} place${at % 17}`,
    category: SECTIONS[at % 3][0],
    published: START + (at - 40) * 20 * MINUTE,
  })).filter(isKept);
  const read = new Set();
  const events = Array.from({ length: 1500 }, (_, visit) => {
    const [reader, time] = [random.below(45), START + (2 * visit + 1) * MINUTE];
    const unread = articles.filter(({ id, published }) => published < time && !read.has(`${reader} ${id}`));
    const shown = random.shuffle(unread.slice(-30)).slice(0, 8);
    const click =
      shown
        .toSorted((left, right) => right.published - left.published)
        .find(({ category }) => category === SECTIONS[reader % 3][0]) ?? shown[0];
    read.add(`${reader} ${click.id}`);
    const rowOf = ({ id }) => ({ reader: `r${reader}`, article: id, time });
    return hasImpressions
      ? shown.map((article) => ({ ...rowOf(article), impression: `i${visit}`, clicked: article === click }))
      : [rowOf(click)];
  }).flat();
  return { articles, events };
}
const folderOf = ({ articles, events }) =>
  folderWith({ 'articles.jsonl': toLines(articles), 'events.jsonl': toLines(events) });
const CONFIG = { models: { ours: { preset: 'boosted-live', content: 'tf-idf' } } };

function bench(data, ...more) {
  const [out, config] = [
    folderWith(),
    join(folderWith({ 'config.json': JSON.stringify(CONFIG) }), 'config.json'),
  ];
  const { stdout, stderr, status } = newsloom(
    'bench',
    '--data',
    data,
    '--config',
    config,
    '--threads',
    '1',
    '--out',
    out,
    ...more,
  );
  expect(status, stderr).toBe(0);
  return { out, stdout, results: JSON.parse(readFileSync(join(out, 'results.json'), 'utf8')) };
}

test.each([true, false])(
  'the written lists give the table again, and obey the protocol (impressions: %s)',
  (hasImpressions) => {
    const { articles, events } = site(hasImpressions);
    const { out, stdout, results } = bench(folderOf({ articles, events }), '--models', 'ours,tf-idf');
    const { leaderboard, visits } = results.replay;
    const published = Object.fromEntries(articles.map(({ id, published }) => [id, published]));
    const clicks = Map.groupBy(
      events.filter(({ clicked = true }) => clicked),
      ({ reader }) => reader,
    );
    for (const { model, hitRate10, mrr10, medianAgeHours, coverage, recall, low, high } of leaderboard) {
      const lines = linesOf(out, 'served', `${model}-1.jsonl`);
      const ranks = lines.map(({ served, clicked }) => 1 + served.findIndex((id) => clicked.includes(id)));
      const ages = lines
        .flatMap(({ served, time }) => served.map((id) => (Date.parse(time) - published[id]) / 60 / MINUTE))
        .sort((left, right) => left - right);
      const meanOf = (values) => expect.closeTo(values.reduce((sum, value) => sum + value) / visits, 9);
      expect({ hitRate10, mrr10, medianAgeHours, coverage }).toEqual({
        hitRate10: meanOf(ranks.map(Math.sign)),
        mrr10: meanOf(ranks.map((rank) => rank && 1 / rank)),
        medianAgeHours: expect.closeTo((ages[5 * visits - 1] + ages[5 * visits]) / 2, 9),
        coverage: new Set(lines.flatMap(({ served }) => served)).size / 190,
      });
      expect([ages[0] > 0, low < hitRate10, hitRate10 < high, hitRate10 <= recall]).not.toContain(false);
      const hasRead = ({ reader, time, served }) =>
        clicks.get(reader).some((click) => click.time < Date.parse(time) && served.includes(click.article));
      expect(lines.filter(hasRead)).toEqual([]);
    }
    expect([visits, leaderboard.map(({ model }) => model).sort()]).toEqual([
      // Page views are cut by those that could be ranked, which leaves out the earliest.
      hasImpressions ? 300 : 296,
      ['most-clicked', 'ours', 'tf-idf'],
    ]);
    const rowOf = (name) => leaderboard.find(({ model }) => model === name);
    expect(rowOf('ours').low).toBeGreaterThan(rowOf('most-clicked').hitRate10);
    expect(stdout).toMatch(
      /Which model should choose articles.*Hit rate@10.*Which model best orders a list/s,
    );
    expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('Which model should choose articles');
  },
);

test('no list depends on a click that is less than a minute old, or later', () => {
  const { articles, events } = site(true);
  const from = START + 2801 * MINUTE;
  const changed = events.map((event, at) =>
    event.time < from ? event : { ...event, clicked: at % 8 === 0 },
  );
  const [before, after] = [events, changed].map((own) =>
    linesOf(bench(folderOf({ articles, events: own })).out, 'served', 'ours-1.jsonl').map(
      ({ served }) => served,
    ),
  );
  // The visit at `from` is the 201st of the test part.
  expect(after.slice(0, 201)).toEqual(before.slice(0, 201));
  expect(after.slice(201)).not.toEqual(before.slice(201));
});

test('--no-replay measures the logged lists alone', () => {
  const { results } = bench(folderOf(site(true)), '--models', 'tf-idf', '--no-replay');
  expect([results.replay, results.leaderboard.length]).toEqual([undefined, 1]);
});

test.each([
  ['boosted-live', { content: 'tf-idf' }],
  ['tf-idf', {}],
  ['most-clicked', {}],
])('the test period, sent over HTTP, gets the lists of the bench: %s', async (name, settings) => {
  // The bench and `train` must learn from the same: the cut is that of `train`, and no article comes during validation.
  const [from, quietFrom] = [START + 2400 * MINUTE, START + 2100 * MINUTE];
  const { articles, events } = site(true, ({ published }) => published < quietFrom || published > from);
  const isEarly = ({ time, published = time }) => published < from;
  const [all, early] = [
    await datasetFrom({ articles, events }),
    await datasetFrom({ articles: articles.filter(isEarly), events: events.filter(isEarly) }),
  ];
  const [{ train, validation }, { test: last }, out] = [
    splitForTraining(early),
    splitDataset(all),
    folderWith(),
  ];
  await compareModels(
    { ...all, parts: [train, validation, last] },
    { models: [{ ...settings, name: 'it', preset: name }], out, threads: 1 },
  );
  const { lists } = (await loadArtifact(join(out, 'runs/it-1.run'), { kind: 'finished run', version: 1 }))
    .served;

  const { url, close } = await serve(await TrainedModel.train(name, early, { ...settings, threads: 1 }), {
    database: ':memory:',
    port: 0,
  });
  onTestFinished(close);
  await post(url, '/articles', { articles: articles.filter((article) => !isEarly(article)) });
  const served = [];
  for (const [id, rows] of Map.groupBy(
    events.filter((event) => !isEarly(event)),
    ({ impression }) => impression,
  )) {
    const { reader, time, article } = rows.find(({ clicked }) => clicked);
    served.push((await post(url, '/recommend', { reader, at: time })).articles.map((own) => own.id));
    const shown = { id, type: 'impression', reader, time, articles: rows.map((row) => row.article) };
    await post(url, '/events', {
      events: [shown, { id: `${id} click`, type: 'click', reader, time, article }],
    });
  }
  expect(served).toEqual(
    last.ids.map((_, visit) => Array.from(listAt(lists, visit), (row) => all.catalogue.articles.ids[row])),
  );
});
