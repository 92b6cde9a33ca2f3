import { candidatesLabelled, feedbackOf, labelsAt, listAt, Random } from '@newsloom/core';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../tools/test-support';
import { inspectDataset, readCatalogue, readDataset, splitDataset, writeArticles } from '../src';
import { linesOf, parquetOf, read } from './support';

const ARTICLES = 'id,title\na,One\nb,Two\nc,Three\nd,Four\n';
const HOUR = 3600;
const at = (hours) => 1_600_000_000 + HOUR * hours;
const withEvents = (header, rows, options) =>
  read(
    {
      'articles.csv': ARTICLES,
      'events.csv': [header, ...rows.map((row) => row.replace(/@([\d.]+)/, (_, hours) => at(hours)))].join(
        '\n',
      ),
    },
    options,
  );

describe('what was shown', () => {
  test('groups by impression id, and histories hold only strictly earlier clicks', async () => {
    const dataset = await withEvents('User ID,Item,Timestamp,Impression,Clicked', [
      'u,c,@5,late,0',
      'u,d,@5,late,1',
      'u,a,@1,early,1',
      'u,b,@1,early,0',
      'u,b,@5,same,TRUE',
      'u,a,@5,same,no',
      'v,a,@6,early,0',
      'v,a,@6.5,early,1.0',
      'v,b,@6,early,0',
      'u,c,@0,,1',
    ]);
    expect(linesOf(dataset)).toEqual(['u: c a > c d*', 'u: c > a* b', 'u: c a > b* a', 'v:  > a* b']);
    expect([dataset.parts[0].ids, dataset.notes]).toEqual([
      ['late', 'early', 'same', 'early'],
      [expect.stringMatching(/outside any impression.*: 1/)],
    ]);
  });

  test('without ids, groups by time, and a later click joins the showing before it', async () => {
    const dataset = await withEvents('user,article,time,event_type', [
      'u,a,@1,impression',
      'u,b,@1,impression',
      'u,b,@1.5,click',
      'u,b,@1.6,like',
      'u,c,@2,click',
      'u,d,@2,impression',
      'u,a,@99,click',
    ]);
    expect(linesOf(dataset)).toEqual(['u:  > a b*', 'u: b > c* d']);
    const { liked, disliked } = dataset.parts[0];
    expect([[...liked.offsets], [...liked.values], [...disliked.values]]).toEqual([[0, 0, 1], [1], []]);
  });

  test('columns and click values can be named, and a date and a time may be apart', async () => {
    const options = {
      events: { reader: 'Leser', clicked: 'Was' },
      clickValues: ['Gelesen'],
      dateOrder: 'day-first',
    };
    const dataset = await withEvents(
      'leser;article;date;time;was;feedback',
      ['u;a;1/2/2020;9:30;gelesen;-1', 'u;b;1/2/2020;9:30;gezeigt;'],
      options,
    );
    expect([linesOf(dataset), dataset.parts[0].times[0], [...dataset.reactions.values]]).toEqual([
      ['u:  > a* b'],
      Date.UTC(2020, 1, 1, 9, 30),
      [-1],
    ]);
  });

  test.each([
    ['user,article,time,event', ['u,a,@1,view'], /events.csv:2: cannot tell whether "view" is a click/],
    ['user,article,time', ['u,a,1/2/2020 9:30 AM'], /events.csv:2: .* could have the month or the day first/],
    ['user,article,time', [',a,@1'], /no rows with a reader/],
    ['user,article,time', ['u,a,@1', 'u,a,'], /events.csv:3: expected a time/],
    ['who,article,time', ['u,a,@1'], /expected a column named "reader_id", found "who".*data.events.reader/],
    ['user,article,time,clicked', ['u,a,@1,0'], /no row is a click/],
    ['user,article,time,clicked', ['u,a,@1,0', 'u,b,@2,0', 'u,c,@3,1'], /no two rows share an impression/],
    ['user,article,time', ['u,x,@1', 'v,y,@2', 'w,x,@3'], /none of its candidates is in/],
    ['user,article,time', ['u,a,@1', 'v,b,@2'], /no negatives to sample/],
  ])('%s %j is refused', (header, rows, message) =>
    expect(withEvents(header, rows)).rejects.toThrow(message),
  );
});

test('a log of clicks alone: negatives are what others clicked in the 48 hours before, and are no exposures', async () => {
  const random = new Random(1);
  const clicks = Array.from({ length: 600 }, () => ({
    user: `u${random.below(25)}`,
    article: `a${random.below(150)}`,
    time: at(random.below(300)),
  }));
  const articles = Array.from({ length: 150 }, (_, row) => ({ id: `a${row}`, title: 'Title' }));
  const dataset = await read({ 'articles.csv': Papa.unparse(articles), 'clicks.csv': Papa.unparse(clicks) });
  const [log] = dataset.parts;
  const { ids } = dataset.catalogue.articles;
  for (let row = 0; row < log.ids.length; row++) {
    const [user, time] = [dataset.readerIds[log.readers[row]], log.times[row] / 1000];
    const own = clicks.filter((click) => click.user === user && click.time <= time);
    const recent = clicks.filter((click) => click.time < time && click.time >= time - 48 * HOUR);
    const allowed = new Set(
      recent
        .map(({ article }) => article)
        .filter((article) => !own.some((click) => click.article === article)),
    );
    const negatives = Array.from(listAt(log.candidates, row), (article) => ids[article]).filter(
      (_, place) => !labelsAt(log, row)[place],
    );
    expect([new Set(negatives).size, negatives.every((id) => allowed.has(id))]).toEqual([
      Math.min(19, allowed.size),
      true,
    ]);
    expect(recent.map(({ article }) => article)).toContain(ids[candidatesLabelled(log, row, 1)[0]]);
    const earlier = own.filter((click) => click.time < time).sort((left, right) => left.time - right.time);
    expect(Array.from(listAt(log.histories, row), (article) => ids[article])).toEqual(
      // A row that repeats another counts once.
      [...new Map(earlier.map(({ article, time }) => [`${article} ${time}`, article])).values()],
    );
  }
  const { exposures, positionAuc } = inspectDataset(dataset, splitDataset(dataset));
  expect([
    feedbackOf(log).shown.values.length,
    feedbackOf(log).clicked.values.length,
    exposures,
    positionAuc,
    dataset.notes[1],
  ]).toEqual([0, 599, null, expect.closeTo(0.5, 1), expect.stringContaining('48 hours')]);
});

describe('the same data in another format', () => {
  const PIECES = ['a', 'Ø', '東', ' x', ',', ';', '"', '\n', '\t', "'", '|', '\\', '=', '\n\n'];

  function drawData(random) {
    const text = () => `t${Array.from({ length: random.below(6) }, () => random.pick(PIECES)).join('')}e`;
    const ids = ['007', '7', '9007199254740993', '9007199254740992', 'a b'];
    const articles = ids.map((id, row) => ({
      id,
      title: text(),
      category: random.pick(['x', 'y']),
      abstract: text(),
      published: 1000 * at(row),
      entities: `Q${row}|Q9`,
    }));
    const events = Array.from({ length: 60 }, (_, row) => ({
      reader: `0${(row >> 2) % 3}`,
      article: random.pick(ids),
      time: 1000 * at(row >> 2),
      clicked: random.below(2),
    }));
    return { articles, events };
  }

  const iso = (records) =>
    records.map((record) => ({
      ...record,
      ...Object.fromEntries(
        ['time', 'published'].filter((key) => key in record).map((key) => [key, new Date(record[key])]),
      ),
    }));
  const shouting = (records) =>
    records.map((record) =>
      Object.fromEntries(Object.entries(record).map(([key, value]) => [key.toUpperCase(), value])),
    );
  const WRITERS = {
    'csv.gz': (records) => gzipSync(Papa.unparse(iso(records))),
    csv: (records) =>
      `\ufeffExport of May\r\n\r\n${Papa.unparse(shouting(records), { delimiter: ';' }).replaceAll(/(?<!\r)\n/g, '\r\n')}\r\n;;\r\n`,
    tsv: (records) => Papa.unparse(records, { delimiter: '\t', newline: '\n' }),
    txt: (records) =>
      Buffer.from(`\ufeff${Papa.unparse(records, { delimiter: '\t', quotes: true })}`, 'utf16le'),
    jsonl: (records) =>
      records.map((record) => JSON.stringify(record).replace(/"(9007\d+)"/, '$1')).join('\n'),
    json: (records) => JSON.stringify(iso(records), null, 1),
    parquet: (records) => parquetOf(iso(records)),
    'parquet.gz': (records) => gzipSync(parquetOf(iso(records))),
  };

  test.each(Object.keys(WRITERS))('%s reads the same, for seeded awkward text', async (extension) => {
    for (let seed = 0; seed < 15; seed++) {
      const { articles, events } = drawData(new Random(seed));
      const expected = await read({
        'articles.csv': Papa.unparse(articles),
        'events.csv': Papa.unparse(events),
      });
      expect([expected.catalogue.articles.ids, expected.catalogue.articles.titles]).toEqual([
        articles.map(({ id }) => id),
        articles.map(({ title }) => title),
      ]);
      const other = await read({
        [`Articles.${extension}`]: WRITERS[extension](articles),
        [`events.${extension}`]: WRITERS[extension](events),
      });
      expect({ ...other, name: '', files: [] }, `seed ${seed}`).toEqual({ ...expected, name: '', files: [] });
    }
  });

  test.each(['csv.gz', 'parquet'])('%s, cut short anywhere, is an error', async (extension) => {
    const random = new Random(1);
    const { articles, events } = drawData(random);
    const whole = WRITERS[extension](events);
    for (let cut = 0; cut < 25; cut++) {
      const files = {
        'articles.csv': Papa.unparse(articles),
        [`events.${extension}`]: whole.subarray(0, random.below(whole.length)),
      };
      await expect(read(files)).rejects.toMatchObject({
        name: 'InputError',
        message: expect.stringContaining('events.'),
      });
    }
  });

  test.each(['jsonl', 'tsv'])('articles that are written as %s come back', async (extension) => {
    const first = await readCatalogue(
      folderWith({
        'articles.csv': 'id,title,subcategory,entities\n007,"A ""b""",Sub,"[\'Q1\', \'Acme\']"\n8,C,,',
      }),
    );
    const path = join(folderWith(), `articles.${extension}`);
    await writeArticles(path, first);
    expect([first.entityIds, await readCatalogue(path)]).toEqual([['Q1', 'Acme'], first]);
  });
});

test('an open quote mark and a gzip bomb meet their limits', async () => {
  const endless = `${ARTICLES}e,"open\n${'x,y\n'.repeat(5e6)}`;
  await expect(read({ 'articles.csv': endless, 'events.csv': '' })).rejects.toThrow(
    /articles.csv:6: the row is longer than the limit/,
  );
  const blanks = gzipSync(Buffer.from(`${' '.repeat(2 ** 20)}\n`.repeat(8)));
  await expect(
    read({ 'articles.jsonl.gz': Buffer.concat(new Array(400).fill(blanks)), 'events.csv': '' }),
  ).rejects.toThrow('limit of 200 times');
});

test('a missing file is named', async () => {
  await expect(read({ 'articles.csv': ARTICLES })).rejects.toThrow('events.csv: no such file');
  await expect(read({ 'events.csv': '' })).rejects.toThrow('articles.csv: no such file');
  await expect(read({ 'other.csv': '' })).rejects.toThrow('found no data set');
  await expect(readDataset(join(folderWith({ 'a.csv': '' }), 'a.csv'))).rejects.toThrow(
    'expected a folder or a zip',
  );
});

test('history rows count in histories alone, and a later click takes their place', async () => {
  const dataset = await withEvents('reader,article,time,clicked', [
    ...['u,d,,history', 'u,b,,history', 'u,d,,history', 'u,c,@1,history', 'u,c,@1,1', 'w,a,,History'],
    ...['u,a,@2,0', 'u,b,@2,1'],
  ]);
  const { articles, times } = dataset.histories;
  expect(linesOf(dataset)).toEqual(['u: d b d c > a b*']);
  expect([
    [...articles.offsets],
    Array.from(articles.values, (row) => 'abcd'[row]).join(''),
    [...times].map(Number.isFinite),
  ]).toEqual([[0, 4, 5], 'ddcba', [false, false, true, true, false]]);
  expect(dataset.parts[0].feedback.clicked.values).toHaveLength(2);
});

test('page views train beside shown impressions, which alone validate and test', async () => {
  const rows = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
  const dataset = await withEvents('reader,article,time,clicked', [
    ...rows(300, (index) => `v${index},${'abc'[index % 3]},@${index / 10},1`),
    ...rows(100, (index) => [`u${index},a,@${20 + index / 10},1`, `u${index},b,@${20 + index / 10},0`]),
  ]);
  const { train, validation, test } = splitDataset(dataset);
  // Validation begins at hour 26, after 260 views, of which the first three could not have been sampled.
  expect(
    [train, validation, test].map(({ ids }) => [
      ids.length,
      ids.filter((id) => id.startsWith('click')).length,
    ]),
  ).toEqual([
    [60 + 257, 257],
    [20, 0],
    [20, 0],
  ]);
});
