import { listAt } from '@newsloom/core';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { folderWith, lacksRealData, REAL_DATA } from '../../../tools/test-support';
import { countTestCases, generateNewsroom, readDataset, splitDataset, writeMind } from '../src';

const NEWS = [
  'N1\tsport\tcycling\t"Fast" riders win\t\t\t[{"WikidataId": "Q1"}, {"WikidataId": "Q1"}]\t[]',
  'N2\tnews\t\tFerry is late\t\t\t[{"WikidataId": "Q2"}]\t[]',
  'N3\tnews\t\t"Unclosed quote\t\t\t[]\t[]',
].join('\n');
const LOG = '7\tU1\t11/9/2019 12:05:58 AM\tN1 N9\tN2-1 N3-0\n8\tU2\t11/13/2019 12:30:00 PM\t\tN3-0 N1-1\n';
const TIMES = [Date.UTC(2019, 10, 9, 0, 5, 58), Date.UTC(2019, 10, 13, 12, 30)];

const read = (files) => readDataset(folderWith({ 'news.tsv': NEWS, 'behaviors.tsv': LOG, ...files }));
const withTimes = (times) => times.map((time, index) => `${index}\tU1\t${time}\t\tN1-1 N2-0`).join('\n');

test('one folder', async () => {
  const { catalogue, parts } = await read({
    'graph.tsv.gz': gzipSync('Q1\tP1\tQ5\n'),
    'entity_embedding.vec': 'Q2\t1\t2\t\nQ8\t3\t4\t\n',
  });
  const { articles, graph, entityVectors, entityIds } = catalogue;
  expect(articles.titles).toEqual(['"Fast" riders win', 'Ferry is late', '"Unclosed quote', '']);
  expect([articles.ids, articles.describedCount]).toEqual([['N1', 'N2', 'N3', 'N9'], 3]);
  expect([articles.categoryNames, [...listAt(articles.entities, 0)]]).toEqual([
    ['sport', 'sport/cycling', 'news'],
    [0],
  ]);
  expect([entityIds, [...graph.tails], [...entityVectors.data]]).toEqual([
    ['Q1', 'Q2', 'Q5'],
    [2],
    [0, 0, 1, 2, 0, 0],
  ]);
  const [{ ids, times, histories, candidates, labels }] = parts;
  expect([ids, [...times], [...labels]]).toEqual([['7', '8'], TIMES, [1, 0, 0, 1]]);
  expect([[...histories.offsets], [...histories.values], [...candidates.values]]).toEqual([
    [0, 2, 2],
    [0, 3],
    [1, 2, 2, 0],
  ]);
});

test('parts, each with its own overlapping news, and an unlabelled test log', async () => {
  const { parts, unlabelled, catalogue } = await readDataset(
    folderWith({
      'MINDsmall_train/news.tsv': NEWS,
      'MINDsmall_train/behaviors.tsv': LOG,
      'MINDsmall_dev/news.tsv': `N4\tnews\t\tNew\n${NEWS}`,
      'MINDsmall_dev/behaviors.tsv': '1\tU3\t11/15/2019 1:00:00 PM\t\tN4-1 N1-0',
      'MINDlarge_test/news.tsv': NEWS,
      'MINDlarge_test/behaviors.tsv': '1\tU3\t11/16/2019 1:00:00 PM\t\tN4 N1',
    }),
  );
  expect([parts.map(({ ids }) => ids), unlabelled.length, catalogue.articles.describedCount]).toEqual([
    [['7', '8'], ['1']],
    1,
    4,
  ]);
  expect(unlabelled[0]).not.toHaveProperty('labels');
});

test.each([
  ['Windows line ends and empty rows', `\ufeff${LOG.replaceAll('\n', '\r\n\t\t\t\t\r\n\r\n')}`],
  ['a title and a header', `Click log\n\nImpression ID\tUser ID\tTime\tHistory\tImpressions\n${LOG}`],
  [
    'a header and other columns',
    `row\tuser_id\timpression_id\ttime\thistory\timpressions\n${LOG.replace(/^(\d)\t(\w+)/gm, '0\t$2\t$1')}`,
  ],
  ['commas', LOG.replaceAll('\t', ',')],
  ['semicolons', LOG.replaceAll('\t', ';')],
  ['quoted fields', LOG.replace(/[^\t\n]+/g, '"$&"')],
])('a log saved with %s reads the same', async (_, log) => {
  expect((await read({ 'behaviors.tsv': log })).parts).toEqual((await read()).parts);
});

test.each([
  [['2019-11-09 00:05:58', '2019-11-13T13:30:00+01:00']],
  [['9/11/2019 0:05:58', '13/11/2019 12:30']],
  [['11/9/19 0:05:58', '11/13/19 12:30']],
  [['09.11.2019 00:05:58', '13 Nov 2019 12:30 pm']],
  [TIMES.map((time) => time / 1000)],
  [TIMES],
  [TIMES.map((time) => `${time}000`)],
  [TIMES.map((time) => `${time}000000`)],
  [['43778.004143519', '43782,520833333']],
])('times spelled %j', async (times) => {
  expect([...(await read({ 'behaviors.tsv': withTimes(times) })).parts[0].times]).toEqual(TIMES);
});

test.each([
  ['behaviors.tsv', `${LOG}9\tU1\tN1-1`, /behaviors.tsv:3: expected 5 tab-separated columns .* found 3/],
  ['behaviors.tsv', `oops\n${LOG}`, /behaviors.tsv:1: expected 5/],
  [
    'behaviors.tsv',
    LOG.replace('N1-1', 'N1-2'),
    /:2: expected a candidate that ends in -0 or -1, found "N1-2"/,
  ],
  ['behaviors.tsv', withTimes(['soon']), /:1: expected a time/],
  ['behaviors.tsv', withTimes(['2/30/2019 1:00:00 PM']), /:1: expected a time/],
  ['behaviors.tsv', withTimes(['9/11/2019 13:00']), /:1: .* could have the month or the day first/],
  ['behaviors.tsv', withTimes(['13/11/2019 13:00', '11/13/2019 13:00']), /:2: .* unlike the lines above/],
  ['behaviors.tsv', withTimes(['2019-11-09', '']), /:2: expected a time/],
  ['behaviors.tsv', LOG.replaceAll('N', 'X'), /none of its candidates/],
  ['behaviors.tsv', '', /has no rows/],
  ['news.tsv', `${NEWS}\nN4\tnews\t\tTitle\t\t\t[{\t[]`, /news.tsv:4: expected the entities as a JSON list/],
  ['graph.tsv', 'Q1\tP1\tQ2\nQ1\tP1', /graph.tsv:2: expected 3/],
  ['graph.tsv.gz', gzipSync('Q1\tP1\tQ2').subarray(0, 20), /gzip file is cut short/],
  ['entity_embedding.vec', 'Q1\t1\t2\nQ2\t1', /vec:2: expected a name and 2 numbers/],
])('a bad %s is refused %#', async (name, content, message) => {
  await expect(read({ [name]: content })).rejects.toThrow(message);
});

test('duplicate and unknown articles are counted', async () => {
  const { notes, catalogue } = await read({
    'news.tsv': `${NEWS}\nN1\tnews\t\tAnother\n${NEWS}`,
    'behaviors.tsv': LOG.replace('N2-1', 'N8-1'),
  });
  expect(notes).toEqual([
    expect.stringMatching(/Duplicate.*1 with another title.*: 4/),
    expect.stringMatching(/nothing describes.*1 clicked.*: 2/),
  ]);
  expect(catalogue.articles.titles[0]).toBe('"Fast" riders win');
});

test('a missing file is named', async () => {
  await expect(readDataset(folderWith({ 'news.tsv': NEWS }))).rejects.toThrow('behaviors.tsv: no such file');
  await expect(readDataset(folderWith({ 'behaviors.tsv': LOG }))).rejects.toThrow('news.tsv: no such file');
  await expect(readDataset(join(folderWith(), 'absent'))).rejects.toThrow('absent: no such file or folder');
});

describe('the split', () => {
  const news = ['A', 'B', 'C', 'D', 'Archive'].map((id) => `${id}\tnews\t\tTitle`).join('\n');
  const line = (day, shown = 'A-1 B-0', history = '') =>
    `${day}\tU${day}\t2020-01-${10 + day}\t${history}\t${shown}`;
  const shuffled = [
    line(9, 'C-1 A-0 Gone-0', 'D'),
    ...[3, 0, 8, 1, 7, 2, 6, 4, 5].map((day) => line(day)),
  ].join('\n');
  const idsOf = ({ train, validation, test }) => [train, validation, test].map(({ ids }) => ids.join(''));

  test('cuts one log by time, and keeps the order of the file', async () => {
    const split = splitDataset(await read({ 'news.tsv': news, 'behaviors.tsv': shuffled }));
    expect(idsOf(split)).toEqual(['301245', '76', '98']);
    expect(countTestCases(split)).toEqual({
      impressions: 2,
      candidates: 5,
      unknownReaders: 2,
      emptyHistories: 1,
      newCandidates: 2,
      unknownArticles: 1,
      withoutAuc: 0,
    });
  });

  test('takes validation from the end of the first of two parts', async () => {
    const folder = folderWith({
      'news.tsv': news,
      'train/behaviors.tsv': shuffled,
      'dev/behaviors.tsv': line(15),
    });
    expect(idsOf(splitDataset(await readDataset(folder)))).toEqual(['30172645', '98', '15']);
  });

  test('fits only what was known by the end of training', async () => {
    const dataset = await read({ 'news.tsv': news, 'behaviors.tsv': shuffled });
    const fitted = () =>
      Array.from(splitDataset(dataset).fittable, (article) => dataset.catalogue.articles.ids[article]);
    expect([fitted(), splitDataset(dataset).undatedLeftOut]).toEqual([['A', 'B'], 1]);
    dataset.undatedAreOlder = true;
    expect(fitted()).toEqual(['A', 'B', 'Archive']);
    dataset.catalogue.articles.publishedAt[4] = Date.UTC(2020, 0, 16);
    expect(fitted()).toEqual(['A', 'B']);
  });

  test('is random without times, and refuses too few impressions', async () => {
    expect(splitDataset(await read({ 'behaviors.tsv': withTimes(new Array(10).fill('')) })).method).toBe(
      'random',
    );
    await expect(read().then(splitDataset)).rejects.toThrow('too few impressions');
  });
});

test('a generated newsroom is seeded, and survives writing and reading', async () => {
  const options = { articles: 200, readers: 20, impressions: 50 };
  const newsroom = generateNewsroom(options);
  expect(generateNewsroom(options).parts).toEqual(newsroom.parts);
  expect(generateNewsroom({ ...options, seed: 2 }).parts).not.toEqual(newsroom.parts);
  const folder = folderWith();
  await writeMind(folder, newsroom);
  const { parts, catalogue } = await readDataset(folder);
  expect({ ...parts[0], readers: [] }).toEqual({ ...newsroom.parts[0], readers: [] });
  expect([catalogue.articles.titles, catalogue.graph.tails.length]).toEqual([
    newsroom.catalogue.articles.titles,
    12 * 52,
  ]);
});

test.skipIf(lacksRealData)('the MIND sample has the counts that its notes give', async () => {
  const { parts, catalogue, readerIds } = await readDataset(join(REAL_DATA, 'mind-sample'));
  const { ids, labels } = parts[0];
  expect([ids.length, readerIds.length, labels.length, labels.filter(Boolean).length]).toEqual([
    6936, 6227, 262_619, 10_403,
  ]);
  expect([catalogue.articles.describedCount, catalogue.graph.tails.length]).toEqual([65_238, 1_042_809]);
});
