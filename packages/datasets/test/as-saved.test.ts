// Files as people save them give what clean ones do, or a message that names the cause.
import { DateTime } from 'luxon';
import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { readDataset, readOntology, readTitles, recordOf, splitDataset, writeMind } from '../src';
import { ARTICLES, CLEAN, csv, EVENTS, lines, RDF_XML, RSS, TRIPLES, workbook } from './site';
import { linesOf, parquetOf, read, triplesOf, zipOf } from './support';

/** The clean files, in which `files` take the place of those that `instead` names. */
const readWith = (instead, files, options) =>
  read(
    { ...Object.fromEntries(Object.entries(CLEAN).filter(([name]) => !name.startsWith(instead))), ...files },
    options,
  );

function contentOf(dataset) {
  const { catalogue, parts, readerIds } = dataset;
  return {
    articles: catalogue.articles.ids.map((_, row) => recordOf(catalogue, row)),
    impressions: linesOf(dataset),
    times: [...parts[0].times],
    readerIds,
    triples: triplesOf(catalogue.graph)
      .map((triple) => triple.replaceAll('urn:t:', ''))
      .sort(),
  };
}

async function expectClean(dataset, note) {
  expect(contentOf(await dataset)).toEqual(contentOf(await read(CLEAN)));
  expect((await dataset).notes).toEqual(note ? expect.arrayContaining([expect.stringMatching(note)]) : []);
}

const renamed = (rows, names) =>
  rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([key, value]) => [names[key] ?? key, value])),
  );
const timesAs = (format, zone = 'utc') => ({
  'events.csv': csv(
    EVENTS.map((row) => ({
      ...row,
      time: DateTime.fromJSDate(row.time, { zone, locale: 'en-US' }).toFormat(format),
    })),
  ),
});
const unlabelled = ({ reader, article, time, impression }) => ({ reader, article, time, impression });
const events = (text) => ({ 'events.csv': text });

test('the clean files', async () => {
  const { articles, impressions, times } = contentOf(await read(CLEAN));
  expect([articles[1].title, impressions[4], times[1]]).toEqual([
    'Crème brûlée for €3',
    'r0: n1 > n5 n1* n3',
    Date.UTC(2025, 3, 13, 19, 5, 9),
  ]);
});

describe('times', () => {
  test.each([
    ['yyyyMMddHHmmss'],
    ['yyyyMMddHHmmssSSS'],
    ["yyyyMMdd'T'HHmmss'Z'"],
    ['yyyyMMdd HH:mm:ss'],
    ['dd/MM/yy HH:mm:ss'],
    ['dd.MM.yy HH:mm:ss'],
    ["yyyy-MM-dd HH:mm:ss 'CEST'", 'UTC+2'],
    ["yyyy-MM-dd h:mm:ss a 'PDT'", 'UTC-7'],
    ["yyyy-MM-dd HH:mm:ss ZZZ 'IST'", 'UTC+5:30'],
    ['yyyy-MM-dd HH:mm:ss z', 'America/New_York'],
    ["yyyy-MM-dd'T'HH:mm:ssZZ[z]", 'Europe/Oslo'],
    ["EEE MMM dd yyyy HH:mm:ss 'GMT'ZZZ (ZZZZZ)", 'Europe/Oslo'],
    ['[dd/MMM/yyyy:HH:mm:ss ZZZ]', 'UTC-3'],
    ["EEE MMM d HH:mm:ss 'EDT' yyyy", 'UTC-4'],
    ['EEE MMM dd HH:mm:ss ZZZ yyyy'],
    ["EEEE, MMMM d'th', yyyy 'at' h:mm:ss a"],
  ])('as %s', (format, zone) => expectClean(readWith('events', timesAs(format, zone))));

  test.each([
    ['yy-MM-dd HH:mm:ss', /events.csv:2: .* the year or the day first.*year-first or day-first/],
    ["yyyy-MM-dd HH:mm:ss 'IST'", /events.csv:2: the time zone "IST"/],
    ["'9'yyMMddHHmmss", /events.csv:2: .* would be a time in the year 2263/],
    ["'1925'-MM-dd HH:mm:ss", /events.csv:2: .* is no time at which/],
  ])('as %s are refused', (format, message) =>
    expect(readWith('events', timesAs(format))).rejects.toThrow(message),
  );

  test('with the year first, once that is said', () =>
    expectClean(readWith('events', timesAs('yy/MM/dd HH:mm:ss'), { dateOrder: 'year-first' })));

  test.each([
    ['date', 'time'],
    ['Publish Date', 'Publish Time'],
    ['published', 'time'],
  ])('of publication in %s and %s', (date, time) => {
    const rows = ARTICLES.map(({ published, ...rest }) => ({
      ...rest,
      [date]: published.toISOString().slice(0, 10),
      [time]: published.toISOString().slice(11, 16),
    }));
    return expectClean(readWith('articles', { 'articles.csv': csv(rows) }));
  });

  test.each(['0000-00-00 00:00:00', '0001-01-01T00:00:00Z', '1970-01-01 00:00:00', '0', 'NaT', '<NA>'])(
    '%s is none',
    async (published) => {
      const { catalogue } = await readWith('articles', {
        'articles.csv': csv(ARTICLES.with(1, { ...ARTICLES[1], published })),
      });
      expect([...catalogue.articles.publishedAt].map(Number.isNaN)).toEqual([
        false,
        true,
        false,
        false,
        false,
        false,
      ]);
    },
  );

  test.each([undefined, ''])('that are %j throughout give a random split', async (time) => {
    const dataset = await readWith('events', {
      'events.jsonl': EVENTS.map((row) => JSON.stringify({ ...row, time })).join('\n'),
    });
    expect([linesOf(dataset), splitDataset(dataset).method, dataset.notes]).toEqual([
      linesOf(await read(CLEAN)),
      'random',
      [expect.stringContaining('no times')],
    ]);
  });

  test('under an unknown name are asked for', () =>
    expect(readWith('events', events(csv(renamed(EVENTS, { time: 'Zeitpunkt' }))))).rejects.toThrow(
      /named "time".*"Zeitpunkt".*data.events.time/,
    ));
});

describe('labels', () => {
  test.each(['has_clicked', 'didClick', 'Click Flag', 'label:float'])('in %s', (clicked) =>
    expectClean(readWith('events', events(csv(renamed(EVENTS, { clicked }))))),
  );

  test.each([
    ['events.csv', csv(renamed(EVENTS, { clicked: 'valgt' }))],
    ['events.parquet', parquetOf(renamed(EVENTS, { clicked: 'outcome' }))],
    [
      'events.csv',
      csv(
        EVENTS.map(({ clicked, ...rest }, row) => ({
          ...rest,
          impression: row,
          what: clicked ? 'tap' : 'impression',
        })),
      ),
    ],
  ])('in an unknown column of %s stop the run with a question (%#)', async (name, content) => {
    await expect(readWith('events', { [name]: content })).rejects.toThrow(
      /does the column "\w+" say which rows are clicks\?/,
    );
    expect((await readWith('events', { [name]: content }, { events: { clicked: '' } })).candidates).toBe(
      'sampled',
    );
  });

  test("a reader's own flag is no label", async () => {
    const rows = EVENTS.map((row) => ({
      ...unlabelled(row),
      subscriber: Number(row.reader === 'r1'),
    }));
    expect(
      (await readWith('events', events(csv(rows)))).files.find(({ content }) => content === 'events')
        .unusedColumns,
    ).toEqual(['subscriber']);
  });

  test('among other kinds of event', () => {
    const rows = EVENTS.flatMap(({ clicked, ...row }) =>
      ['impression', ...(clicked ? ['click', 'page_view', 'scroll', 'poll_vote'] : [])].map(
        (event_type, step) => ({
          ...row,
          ...(step > 1 && { time: new Date(row.time.getTime() + 1000 * step), impression: '' }),
          event_type,
        }),
      ),
    );
    return expectClean(
      readWith('events', events(csv(rows))),
      /"poll_vote" in events.csv, which are left out: 10/,
    );
  });
});

describe('rows', () => {
  test.each(['NULL', '', '\\N', 'undefined', '(not set)', 'anonymous'])(
    'of the reader %j are left out',
    (reader) => {
      const more = EVENTS.slice(0, 6).map((row) => ({ ...row, reader }));
      return expectClean(readWith('events', events(csv([...more, ...EVENTS]))), /without a reader.*: 6/);
    },
  );

  test.each(['1E+15', '1,23E+17'])('with the rounded id %s are refused', (reader) =>
    expect(readWith('events', events(csv([...EVENTS, { ...EVENTS[0], reader }])))).rejects.toThrow(
      /events.csv:32: .* a spreadsheet has rounded/,
    ),
  );

  test('that repeat count once', () =>
    expectClean(readWith('events', events(csv([...EVENTS, ...EVENTS.slice(3, 12)]))), /repeat another.*: 9/));

  test.each([
    ['articles.csv', 'Total,6,,'],
    ['articles.csv', ',Grand Total:,6,'],
    ['events.csv', 'Summe,,,,10'],
    ['events.csv', '(30 rows)'],
    ['events.csv', '30 rows selected.'],
  ])('of %s that sum up, as %s, are named', (name, row) =>
    expectClean(readWith(name, { [name]: `${CLEAN[name]}\r\n${row}\r\n` }), /Summary rows \("/),
  );

  test("as PostgreSQL's and MySQL's consoles draw them", async () => {
    const [head, ...body] = CLEAN['events.csv']
      .split('\r\n')
      .map((line) => ` ${line.replaceAll(',', '  | ')} `);
    await expectClean(
      readWith('events', {
        'events.txt': [head, '----+----+---+---+---', ...body, '(30 rows)', ''].join('\n'),
      }),
      /30 rows/,
    );
    const rule = '+----+----+---+---+---+';
    await expectClean(
      readWith('events', {
        'events.txt': [rule, `|${head}|`, rule, ...body.map((line) => `|${line}|`), rule].join('\n'),
      }),
    );
  });
});

describe('files', () => {
  const inPieces = (rows, ...names) =>
    Object.fromEntries(
      names.map((name, at) => [
        name,
        csv(rows.slice((at * rows.length) / names.length, ((at + 1) * rows.length) / names.length)),
      ]),
    );

  test.each([
    ['events.csv', 'events-2.csv', 'events-10.csv'],
    ['events (1).csv', 'events (2).csv'],
    ['2025-04-13_clicks.csv', '2025-04-15_clicks.csv'],
    ['clicks/13.csv', 'clicks/15.csv'],
    ['events/day=13/part-0.csv', 'events/day=15/part-0.csv'],
    ['site_events_a.csv', 'site_events_b.csv'],
  ])('a log in %s and %s', (...names) => expectClean(readWith('events', inPieces(EVENTS, ...names))));

  test('a catalogue in two files', () =>
    expectClean(readWith('articles', inPieces(ARTICLES, 'articles_1.csv', 'articles_2.csv'))));

  test('showings and clicks in a file each', () => {
    const without = (rows) => csv(rows.map(unlabelled));
    const files = {
      'impressions.csv': without(EVENTS),
      'clicks.csv': without(EVENTS.filter(({ clicked }) => clicked)),
    };
    return expectClean(readWith('events', files));
  });

  test('each is accounted for', async () => {
    const folder = folderWith({
      ...CLEAN,
      'events.csv': `${csv(EVENTS.map((row) => ({ ...row, device: 'x' })))}\nTotal,,,,10,`,
      'facts.tsv': '',
      'plan.pdf': '',
    });
    const { files, notes } = await readDataset(folder);
    expect(files.map(({ path, content }) => [path.slice(folder.length + 1), content])).toEqual([
      ['articles.csv', 'articles'],
      ['events.csv', 'events'],
      ['facts.tsv', null],
      ['graph.tsv', 'data'],
      ['plan.pdf', null],
    ]);
    expect([files[1].rows, files[1].unusedColumns, Object.values(files[1].skipped), notes[1]]).toEqual([
      31,
      ['device'],
      [1],
      expect.stringMatching(/not read.*: facts.tsv\.$/),
    ]);
    await expect(readWith('events', { 'visits.csv': '' })).rejects.toThrow(
      'Not recognised: graph.tsv, visits.csv',
    );
  });

  test('in Windows-1252, and in another encoding', async () => {
    const bytes = Buffer.from(
      CLEAN['articles.csv'].replace('€', '\x80').replace('’', '\x92').replace('–', '\x96'),
      'latin1',
    );
    await expectClean(readWith('articles', { 'articles.csv': bytes }));
    const russian = 'В городе открылась новая линия трамвая, и жители говорят, что это хорошо';
    const cyrillic = Buffer.from(
      [...russian].map((letter) => letter.charCodeAt(0) - (letter > 'z' ? 0x350 : 0)),
    );
    expect((await readTitles(fileWith('titles.txt', cyrillic))).titles).toEqual([russian]);
  });

  test('as spreadsheets', async () =>
    expectClean(
      read({
        'graph.tsv': CLEAN['graph.tsv'],
        'articles.xlsx': await workbook(ARTICLES),
        'events.xlsx': await workbook(EVENTS),
      }),
    ));

  test.each([
    ['feed.xml', RSS],
    [
      'town.atom',
      `<feed xmlns="http://www.w3.org/2005/Atom">${ARTICLES.map((row) => `<entry><id>${row.id}</id><title>${row.title.replace('&', '&amp;')}</title><category term="${row.category}"/><updated>${row.published.toISOString()}</updated></entry>`).join('')}</feed>`,
    ],
    [
      'articles.json',
      JSON.stringify({
        version: 'https://jsonfeed.org/version/1.1',
        title: 'Town',
        items: ARTICLES.map(({ id, title, category, published }) => ({
          id,
          title,
          tags: [category],
          date_published: published,
        })),
      }),
    ],
  ])('as the feed %s', (name, content) => expectClean(readWith('articles', { [name]: content })));

  test("as RecBole's", async () => {
    const tsv = (rows) => csv(rows, { delimiter: '\t' });
    const files = {
      'town.item': tsv(renamed(ARTICLES, { id: 'item_id:token', title: 'title:token_seq' })),
      'town.inter': tsv(
        renamed(EVENTS, { reader: 'user_id:token', article: 'item_id:token', clicked: 'label:float' }),
      ),
      'town.kg': `head_id:token\trelation_id:token\ttail_id:token\n${CLEAN['graph.tsv']}`,
    };
    await expectClean(read(files));
    const { catalogue } = await read({
      ...files,
      'town.item': 'item_id:token\ttitle:token_seq\tentities:token_seq\nn1\tTram line\ttram zoo',
    });
    expect(recordOf(catalogue, 0).entities.map(({ id }) => id)).toEqual(['tram', 'zoo']);
  });

  test('in a zip of more than 4 GiB', async () => {
    const path = fileWith('data.zip', '');
    // A hole takes no room on the disk.
    truncateSync(path, 2 ** 32 + 1000);
    appendFileSync(path, await zipOf(CLEAN, { offset: 2 ** 32 + 1000, zip64: true }));
    await expectClean(readDataset(path));
  });

  test('an export has a row for an article that only a history names', async () => {
    const dataset = await readWith('events', events(`${CLEAN['events.csv']}\nr0,old,,,history`));
    const out = folderWith();
    await writeMind(out, dataset);
    expect(readFileSync(join(out, 'news.tsv'), 'utf8').match(/^\S+/gm)).toEqual([
      ...ARTICLES.map(({ id }) => id),
      'old',
    ]);
    expect(linesOf(await readDataset(out))).toEqual(linesOf(dataset));
  });
});

describe('titles', () => {
  const titles = ARTICLES.map(({ title }) => title);

  test('lose their markup', async () => {
    const marked = [
      '<b>Tram</b> line<br/>opens',
      'Cr&egrave;me br&ucirc;l&eacute;e for &euro;3',
      'Mayor&#8217;s plan &amp;ndash; in full',
      'Q&amp;A with the <a href="/c">choir</a>',
      '&lt;em&gt;Lake&lt;/em&gt; freezes over',
      '<p>Zoo names its cub</p>',
    ];
    await expectClean(
      readWith('articles', {
        'articles.csv': csv(ARTICLES.map((row, at) => ({ ...row, title: marked[at] }))),
      }),
    );
    const plain = ['R&D at AT&T&notes', 'Why 1 < 2 and a <b or c> d', 'The <Untitled> film'];
    expect((await readTitles(fileWith('titles.txt', [...marked, ...plain].join('\n')))).titles).toEqual([
      ...titles,
      ...plain,
    ]);
  });

  test.each([
    ['titles.txt', ARTICLES.map(({ title, category }) => [title, category]), '\t', /Left out: column 2/],
    ['titles.txt', ARTICLES.map(({ title, category }) => [category, title]), '\t', /Left out: column 1/],
    ['articles.csv', ARTICLES.map(({ id, title }) => [id, title]), ',', /no header/],
  ])('in %s without a header (%#)', async (name, rows, separator, note) =>
    expect(await readTitles(fileWith(name, lines(rows, separator)))).toMatchObject({
      titles,
      notes: [expect.stringMatching(note)],
    }),
  );

  test('a cell of data is not taken for the header', () =>
    expect(
      readTitles(fileWith('a.csv', 'key,rubrik,format\n1,Tram line opens,text\n2,Lake freezes,video')),
    ).rejects.toThrow(/found "key", "rubrik", "format".*--title-column/));
});

describe('graphs', () => {
  const swapped = TRIPLES.map(([head, relation, tail]) => [head, tail, relation]);
  test.each([
    ['graph.csv', lines([['Source', 'Target', 'Type'], ...swapped], ',')],
    ['graph.csv', lines([['from', 'to', 'kind'], ...swapped], ';')],
    [
      'graph.csv',
      lines(
        [
          ['Source', 'Target', 'Type', 'Id', 'Label'],
          ...swapped.map(([head, tail, label], id) => [head, tail, 'Directed', id, label]),
        ],
        ',',
      ),
    ],
    ['graph.txt', lines(TRIPLES, ' ')],
    [
      'graph.parquet',
      parquetOf(TRIPLES.map(([subject, predicate, object]) => ({ subject, predicate, object }))),
    ],
    ['town.owl', RDF_XML],
  ])('in %s (%#)', (name, content) => expectClean(readWith('graph', { [name]: content })));

  test('RDF/XML that is cut short is refused', () =>
    expect(readWith('graph', { 'graph.rdf': RDF_XML.slice(0, RDF_XML.lastIndexOf('\n')) })).rejects.toThrow(
      'cut short',
    ));

  test('SKOS-XL labels are names, and no triples', async () => {
    const turtle = `@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
      <urn:l2> a xl:Label; xl:literalForm "Streetcar"@en .
      <urn:tram> xl:altLabel <urn:l2>; xl:prefLabel [ xl:literalForm "Tram"@en ], [ xl:literalForm "Trikk"@no ]; <urn:broader> <urn:rail> .`;
    const { graph, labels } = await readOntology(fileWith('terms.ttl', turtle));
    expect([triplesOf(graph), [...labels]]).toEqual([
      ['urn:tram urn:broader urn:rail'],
      [['urn:tram', ['Tram', 'Streetcar']]],
    ]);
  });
});
