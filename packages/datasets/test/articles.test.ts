import { parquetWriteBuffer } from 'hyparquet-writer';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { readTitles } from '../src';

const expected = { ids: ['1', '2'], titles: ['"Fast", é', 'Late"'] };
const CSV = 'id,title\n1,"""Fast"", é"\n2,"Late"""\n';
const RECORDS = [
  { Article_ID: 1, Title: '"Fast", é' },
  { Article_ID: '2', Title: 'Late"' },
];
const JSON_LINES = RECORDS.map((record) => JSON.stringify(record)).join('\n');
const MIND = '1\tnews\t\t"Fast", é\t\t\t[]\t[]\n2\tnews\t\tLate"\t\t\t[]\t[]\n';
const columnData = [
  { name: 'article_id', data: [1n, 2n], type: 'INT64' },
  { name: 'title', data: expected.titles, type: 'STRING' },
];

test.each([
  ['a.csv', CSV],
  ['a.CSV.gz', gzipSync(CSV)],
  ['a.csv', '\ufeffExport of May\r\n\r\nHEADLINE;News Id\r\n"""Fast"", é";1\r\n;\r\n"Late""";2\r\n'],
  ['a.tsv', 'id\ttitle\n1\t"Fast", é\n2\tLate"\n'],
  ['a.tsv', 'id\ttitle\tbody\n1\t"""Fast"", é"\t"two\nlines"\n2\t"Late"""\t\n'],
  ['news.tsv', MIND],
  ['a.jsonl', JSON_LINES],
  ['a.json', JSON_LINES],
  ['a.json', JSON.stringify(RECORDS, null, 2)],
  ['a.txt', '"Fast", é\n\nLate"\n'],
  ['a.parquet', new Uint8Array(parquetWriteBuffer({ columnData }))],
])('%s %#', async (name, content) => {
  expect(await readTitles(fileWith(name, content))).toMatchObject(expected);
});

test("a data set's folder, and columns by name", async () => {
  expect(await readTitles(folderWith({ 'news.tsv': MIND }))).toEqual(expected);
  expect(
    await readTitles(folderWith({ 'articles.csv': CSV.replace('id,title', 'key,rubrik') }), {
      idColumn: 'key',
      titleColumn: 'Rubrik',
    }),
  ).toEqual(expected);
});

test.each([
  ['a.csv', 'id,title\n1,"two\nlines"\n2,one, two\n', 'a.csv:4: expected 2 columns, found 3'],
  ['a.csv', 'id,title\n1,"open\n2,next\n', 'a.csv:2: a quoted field is not closed'],
  ['a.csv', 'id,title\n', 'found no titles'],
  ['a.csv', 'id,name\n1,x', 'expected a column named "title", found "id", "name"'],
  ['a.jsonl', '{"title": "a"}\n{"title"', 'a.jsonl:2: expected JSON'],
  ['a.csv', 'id,title\n1.23457E+18,a', 'a.csv:2: the article id "1.23457E+18" has lost digits'],
  ['a.csv', 'id,title,Title\n1,a,b', 'two columns are named'],
  ['a.json', '[{"title": {}}]', 'record 1: expected the title as text'],
  ['a.parquet', 'not parquet at all', 'could not be read as Parquet'],
  ['a.pdf', '', 'expected a name that ends in csv'],
])('a bad %s is refused %#', async (name, content, message) => {
  await expect(readTitles(fileWith(name, content))).rejects.toThrow(message);
});
