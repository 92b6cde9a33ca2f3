import { generateNewsroom } from '@newsloom/datasets';
import { parseHTML } from 'linkedom';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { purity } from '../../../tools/quality';
import { fileWith, folderWith } from '../../../tools/test-support';
import { newsloom } from './command';

function runOn(titles, ...words) {
  const out = folderWith();
  const file = fileWith(
    'articles.csv',
    Papa.unparse(titles.map((title, index) => ({ ID: `a${index}`, Headline: title }))),
  );
  const { stdout } = newsloom('topics', '--data', file, '--out', out, '--json', ...words);
  const read = (name) => readFileSync(join(out, name), 'utf8');
  return {
    summary: JSON.parse(stdout),
    rows: Papa.parse(read('assignments.csv').trim(), { header: true }).data,
    page: read('map.html'),
  };
}

test('recovers the planted topics, and writes them with assignments and a map', () => {
  const { catalogue, stories } = generateNewsroom({ articles: 2000 });
  const { summary, rows, page } = runOn(catalogue.articles.titles.slice(1000), '--topics', '15');
  expect(
    purity(
      rows.map(({ topic }) => topic),
      stories.slice(1000).map(({ beat }) => beat),
    ),
  ).toBeGreaterThan(0.9);
  expect(summary.topics.map(({ size }) => size)).toEqual(
    summary.topics.map(({ topic }) => rows.filter((row) => Number(row.topic) === topic).length),
  );
  for (const { words, typical } of summary.topics)
    expect(words.some((word) => typical[0].title.includes(word))).toBe(true);
  expect(parseHTML(page).document.querySelectorAll('svg circle')).toHaveLength(1000);
  expect(page).toContain(`>${summary.topics[0].words.slice(0, 2).join(' ')}</text>`);
});

test('titles stay text in the page and the spreadsheet, and an article without words is kept', () => {
  const { summary, rows, page } = runOn(['</title></svg><script>alert(1)</script>', '=SUM(A1)\n+1', '???']);
  expect(page).not.toContain('<script');
  expect(page).toContain('&lt;script&gt;');
  expect(rows.map(({ id, topic }) => [id, topic])).toEqual([
    ['a0', '0'],
    ['a1', '0'],
    ['a2', '-1'],
  ]);
  expect([rows[1].title, summary.unassigned]).toEqual(["'=SUM(A1)\n+1", 1]);
});

test('a file without titles gets exit code 2', () => {
  const { status, stderr } = newsloom('topics', '--data', fileWith('a.csv', 'id,name\n1,x\n'));
  expect([status, stderr]).toEqual([2, expect.stringContaining('--title-column')]);
});
