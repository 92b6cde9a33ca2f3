import { generateNewsroom } from '@newsloom/datasets';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { lacksBrowser, newPage } from '../../../tools/browser';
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
  const { summary, rows } = runOn(catalogue.articles.titles.slice(1000), '--topics', '15');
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
    expect(words.some((word) => typical[0].title.toLowerCase().includes(word))).toBe(true);
});

test('titles stay text in the page and the spreadsheet, and an article without words is kept', () => {
  const { summary, rows, page } = runOn(['</title></svg><script>alert(1)</script>', '=SUM(A1)\n+1', '???']);
  expect(page).not.toContain('<script>alert');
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

test.skipIf(lacksBrowser).each([360, 1280])(
  'on the map, a topic leads to its articles and its course in time, %i pixels wide',
  async (width) => {
    const [{ titles }, out] = [generateNewsroom({ articles: 300 }).catalogue.articles, folderWith()];
    const rows = titles.map((title, id) => ({
      id,
      title: id ? title : '</script><svg onload=alert(1)> quokka',
      date: `2026-03-0${1 + (id % 3)}`,
    }));
    const words = [
      '--data',
      fileWith('articles.csv', Papa.unparse(rows)),
      '--out',
      out,
      '--json',
      '--no-cache',
    ];
    const { period, periods, topics } = JSON.parse(
      newsloom(
        'topics',
        ...words,
        ...(width > 400 ? ['--encoder', 'sentence-transformers/all-MiniLM-L6-v2'] : []),
      ).stdout,
    );
    expect([
      period,
      periods.length,
      [0, 1, 2].map((day) => topics.reduce((sum, { counts }) => sum + counts[day], 0)),
    ]).toEqual(['day', 3, [100, 100, 100]]);

    const { page, problems } = await newPage(width);
    await page.goto(pathToFileURL(join(out, 'map.html')).href);
    const [canvas, listed] = [page.locator('canvas'), page.locator('#articles li')];
    await page.locator('#topics button').first().click();
    expect([await listed.count(), await page.locator('#time .bars span').count()]).toEqual([
      Math.min(50, topics[0].size),
      3,
    ]);
    expect(await listed.first().textContent()).toContain(topics[0].typical[0].title);
    await page.getByRole('searchbox').fill('QUOKKA');
    expect(await listed.allTextContents()).toEqual([`${rows[0].title}0 · 2026-03-01`]);
    await page.getByRole('button', { name: 'All topics' }).click();

    await canvas.scrollIntoViewIfNeeded();
    await page.waitForFunction('!isDue');
    const box = await canvas.boundingBox();
    const labels = await page.evaluate('labels.map(({ left, right, top }) => ({ left, right, top }))');
    expect(
      labels.filter(
        ({ left, right, top }) => left < 0 || right > box.width || top < 0 || top + 16 > box.height,
      ),
    ).toEqual([]);
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...points) =>
      session.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: points.map(([x, y], id) => ({ id, x: box.x + x, y: box.y + y })),
      });
    await touch('touchStart', [labels[0].left + 5, labels[0].top + 8]);
    await touch('touchEnd');
    await expect.poll(() => page.locator('#heading').textContent()).toContain(topics[0].words.join(', '));
    await touch('touchStart', [120, 200], [160, 200]);
    await touch('touchMove', [100, 200], [180, 200]);
    await touch('touchEnd');
    await expect.poll(() => page.evaluate('view.scale / view.whole')).toBeCloseTo(2, 1);
    expect([problems, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([[], width]);
  },
);
