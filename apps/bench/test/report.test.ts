import Papa from 'papaparse';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { lacksBrowser, newPage } from '../../../tools/browser';
import { fileWith, folderWith } from '../../../tools/test-support';
import { FORMATS } from '../src/report/formats';
import { verdictOf } from '../src/reproduce/claims';
import { newsloom, QUICK, smallData } from './command';
import { withOwnModels } from './own-models';

const MARKUP = '=1+1 </title></svg><svg onload=alert(1)><script>alert(2)</script>';

test.skipIf(lacksBrowser)(
  'the report is one file that fits any screen, and a title in it stays text',
  async () => {
    const data = await smallData('data', ({ catalogue: { articles } }) => {
      articles.titles = articles.titles.map((title) => `${MARKUP} ${title}`);
    });
    const { config } = withOwnModels({
      ...QUICK,
      models: { tuned: { preset: 'signed', search: { grid: { sign: [1, -1] } } } },
    });
    const out = folderWith();
    newsloom(
      'bench',
      '--data',
      data,
      '--config',
      config,
      '--models',
      'nrteh,tuned,counting,random',
      '--seeds',
      '2',
      '--out',
      out,
    );
    const url = pathToFileURL(join(out, 'report.html')).href;
    for (const width of [1280, 360]) {
      const { page, requests, problems } = await newPage(width);
      await page.goto(url);
      expect([requests, problems, await page.locator('img, script').count()]).toEqual([[url], [], 0]);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
      const section = (name) =>
        page.locator('section', { has: page.getByRole('heading', { name, exact: true, level: 2 }) });
      for (const name of [
        'Leaderboard',
        'Time and diversity',
        'Slices',
        'Learning curves',
        'Searches',
        'Topics',
      ])
        expect(await section(name).locator('svg circle').count(), name).toBeGreaterThan(0);
      const namesIn = (table) =>
        section('Leaderboard').locator('table').nth(table).locator('td:first-child').allTextContents();
      expect([(await namesIn(0)).sort(), await namesIn(1)]).toEqual([
        ['nrteh+own', 'random', 'tuned'],
        expect.arrayContaining(['counting', 'most-clicked']),
      ]);
      expect(await section('Example readers').locator('td').nth(1).textContent()).toContain(MARKUP);
      expect(await section('Topics').locator('circle title').first().textContent()).toContain(MARKUP);
      expect(await section('To run it again').textContent()).toMatch(
        /--seeds 2.*SHA-256 of test\s*[0-9a-f]{64}/s,
      );
    }
    const [, [, first]] = Papa.parse(readFileSync(join(out, 'tables', 'reader-1.csv'), 'utf8')).data;
    expect(first).toContain(`'${MARKUP}`);
  },
);

test('a cell stays text in each format, and a number stays a number', () => {
  const rows = [['=A1|<b>*x*\n[a](http://b) 5% & \\input{c}_$', '-0.012']];
  const table = { id: 'a', title: 'T', header: ['Title', 'Lead'], rows };
  expect(Papa.parse(FORMATS.csv(table)).data[1]).toEqual([`'${rows[0][0]}`, '-0.012']);
  expect(FORMATS.md(table)).toContain(
    String.raw`| =A1\|\<b\>\*x\* \[a\](http\://b) 5% \& \\input{c}\_\$ | -0.012 |`,
  );
  expect(FORMATS.tex(table)).toContain(
    String.raw`=A1\textbar{}\textless{}b\textgreater{}{*}x{*} {[}a](http://b) 5\% \& \textbackslash{}input\{c\}\_\$ & -0.012 \\`,
  );
});

test('a claim is supported by all of its tests, and contradicted by any', () => {
  const [wins, loses, unclear] = [
    [0.1, 0.01],
    [-0.1, 0.01],
    [0.1, 0.2],
  ].map(([mean, pValue]) => ({ mean, pValue }));
  expect([[wins, wins], [wins, unclear], [wins, loses], []].map(verdictOf)).toEqual([
    'supports',
    'cannot tell',
    'contradicts',
    'cannot tell',
  ]);
});

test("reproduce runs each of the paper's experiments for both presets, and judges each claim", async () => {
  const out = folderWith();
  const config = fileWith('quick.json', JSON.stringify(QUICK));
  const { stdout } = newsloom(
    'reproduce',
    '--data',
    await smallData(),
    '--config',
    config,
    '--seeds',
    '1',
    '--out',
    out,
    '--json',
  );
  const { runs, claims, leaderboard } = JSON.parse(stdout);
  const runOf = (name) => runs.find(({ model }) => model === name);
  expect(leaderboard).toHaveLength(9);
  expect(runOf('nrteh-paper+d=128').settings.graphEmbedder.dimensions).toBe(128);
  // Each ablation must change what is learned.
  for (const change of [
    'hops=1',
    'attention=self',
    'attention=graph',
    'lambda2=1',
    'latent=off',
    'explicit=off',
    'graph=off',
    'lstm=on',
  ])
    expect(runOf(`nrteh+${change}`).losses, change).not.toEqual(runOf('nrteh').losses);
  expect(claims.every(({ comparisons }) => comparisons.length > 0)).toBe(true);
  const [againstDkn] = claims.find(
    ({ preset, claim }) => preset === 'nrteh' && claim === 'NRTEH beats dkn in AUC',
  ).comparisons;
  expect(againstDkn).toMatchObject({
    mean: expect.closeTo(runOf('nrteh').test.auc - runOf('dkn').test.auc, 9),
    paperLead: expect.closeTo(0.051, 9),
  });
  const hops = Papa.parse(readFileSync(join(out, 'tables', 'table-3.csv'), 'utf8'), { header: true }).data;
  expect(hops[6]).toMatchObject({
    Preset: 'nrteh',
    Hops: '2',
    AUC: runOf('nrteh').test.auc.toFixed(3),
    'Paper AUC (other data)': '0.701',
  });
});
