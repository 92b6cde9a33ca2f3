import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { newsloom, QUICK, ROOT, smallData } from './command';

const runsOf = ({ stdout, stderr }) => (stdout ? JSON.parse(stdout).runs : expect.unreachable(stderr));

describe("the manual's example", () => {
  const [module, config, checks] = Array.from(
    readFileSync(join(ROOT, 'docs/parts.md'), 'utf8').matchAll(/```(?:js|json)\n(.*?)```/gs),
    ([, code]) => code,
  );
  const files = { 'recency.mjs': module, 'config.json': config, 'recency.test.mjs': checks };

  test('joins the comparison and the list', async () => {
    const path = join(folderWith(files), 'config.json');
    const [run] = runsOf(newsloom('bench', '--data', await smallData(), '--config', path, '--json'));
    expect([run.model, run.settings.userEncoder]).toEqual(['fading', { name: 'recency', rate: 0.02 }]);
    expect(newsloom('list', '--config', path).stdout).toMatch(/recency .*older ones fade.*\n.*rate=0.05/);
  });

  test('is the plain mean while its rate is 0', async () => {
    const models = {
      own: { preset: 'nrms', userEncoder: { name: 'recency', rate: 0 } },
      ours: { preset: 'nrms', userEncoder: 'mean' },
    };
    const folder = folderWith({
      ...files,
      'config.json': JSON.stringify({ modules: ['./recency.mjs'], training: { epochs: 0 }, models }),
    });
    const [own, ours] = runsOf(
      newsloom('bench', '--data', await smallData(), '--config', join(folder, 'config.json'), '--json'),
    );
    expect(own.test.logLoss).toBeCloseTo(ours.test.logLoss, 5);
  });

  test('passes the exported contract', () => {
    const cwd = folderWith(files);
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'), 'junction');
    const { stdout } = spawnSync(process.execPath, ['--test-reporter=tap', 'recency.test.mjs'], {
      cwd,
      encoding: 'utf8',
    });
    expect(stdout).toMatch(/# pass 7\n# fail 0/);
  });
});

test('a whole recommender comes from an npm package, with options, and sees no test label', async () => {
  const folder = folderWith({
    'node_modules/by-row/package.json': '{ "name": "by-row" }',
    'node_modules/by-row/index.js': `module.exports = { models: { 'by-row': { defaults: { sign: 1 }, build: (_, { sign }) => ({
      fit(data) { if (data.test) throw new Error('leak'); },
      score: ({ candidates, labels }) => labels ?? Array.from(candidates.values, (row) => sign * row),
    }) } } };`,
    'config.json': JSON.stringify({
      modules: ['by-row'],
      models: { reversed: { preset: 'by-row', sign: -1 } },
    }),
  });
  const words = [
    '--data',
    await smallData(),
    '--config',
    join(folder, 'config.json'),
    '--models',
    'by-row,reversed',
    '--json',
  ];
  const [forward, reversed] = runsOf(newsloom('bench', ...words));
  expect(forward.test.pooledAuc + reversed.test.pooledAuc).toBeCloseTo(1, 9);
});

test('a section without a name sets the options of the part that is swapped in, and paths start at the config file', async () => {
  const folder = folderWith({
    'words.txt': 'the 1 0\nin 0 1\nfor 1 1\n',
    'own.json': JSON.stringify({
      ...QUICK,
      userEncoder: { longTerm: 'con' },
      features: { words: { path: 'words.txt' } },
    }),
  });
  const words = [
    '--data',
    await smallData(),
    '--config',
    join(folder, 'own.json'),
    '--models',
    'naml',
    '--user-encoder',
    'gru',
    '--json',
  ];
  const [{ model, settings }] = runsOf(newsloom('bench', ...words));
  expect([model, settings.userEncoder.longTerm]).toEqual(['naml+own+gru', 'con']);
});

test('a part without its input is refused before any training, unless nobody asked for it', async () => {
  const data = await smallData('data', ({ catalogue }) => delete catalogue.graph);
  const { status, stderr, cwd } = newsloom('bench', '--data', data, '--models', 'random,ripplenet');
  expect([status, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain('ripplenet: The user encoder ripple needs a graph');
  expect(newsloom('bench', '--data', data, '--no-replay').stdout).toMatch(/naml.*ripplenet is left out/s);
});

test('list shows every model, part and option', () => {
  expect(newsloom('list').stdout).toMatch(
    /dkn .* kcnn \+ candidate-attention \+ mlp.*longTerm=ini\|con.*transr.*learningRate=/s,
  );
  const { models, parts, settings } = JSON.parse(newsloom('list', '--json').stdout);
  expect([
    Object.keys(models).length,
    parts.userEncoder.ripple.needs,
    settings['training.batchSize'],
  ]).toEqual([41, 'graph', { default: 64 }]);
});

describe('a model that runs elsewhere', () => {
  test('gets the same split, and its submission joins as a row', async () => {
    const [data, split, out] = [await smallData(), join(folderWith(), 'split'), folderWith()];
    expect(newsloom('export', '--data', data, '--out', split).status).toBe(0);
    expect(readdirSync(split).sort()).toEqual(['dev', 'graph.tsv', 'test', 'train', 'truth.txt']);
    expect(newsloom('export', '--data', data, '--out', data).stderr).toContain('not empty');
    const [exported] = runsOf(newsloom('bench', '--data', split, '--models', 'dkn', '--out', out, '--json'));
    const submission = join(out, 'predictions', 'dkn-1.txt');
    const runs = runsOf(
      newsloom(
        'bench',
        '--data',
        data,
        '--models',
        'dkn',
        '--submission',
        submission,
        '--submission',
        `mine=${submission}`,
        '--no-replay',
        '--json',
      ),
    );
    expect(runs.map(({ model }) => model)).toEqual(['dkn', 'dkn-1', 'mine']);
    expect(runs[0].test).toEqual(exported.test);
    expect(runs[2].test).toEqual({
      ...exported.test,
      pooledAuc: null,
      acc: null,
      logLoss: null,
      calibrationError: null,
    });
  });

  const lines = Array.from({ length: 40 }, (_, index) => `${161 + index} [1,2,3,4,5,6]`);
  test.each([
    [
      'a missing impression',
      lines.slice(1),
      '1 of the 40 impressions of the test part have no line, such as "161"',
    ],
    ['another split', ['7 [1,2]', ...lines], 'mine.txt:1: impression "7" is not in the test part'],
    ['a repeated line', [...lines, lines[0]], 'mine.txt:41: impression "161" has a line above'],
    ['too few ranks', lines.with(1, '162 [1,2]'), 'has 6 candidates, but this line has 2 ranks'],
    ['scores', lines.with(0, '161 [0.9,2,3,4,5,6]'), 'expected ranks from 1 (the best) to 6, found "0.9"'],
  ])('%s is refused', async (_, content, message) => {
    const { status, stderr, cwd } = newsloom(
      'bench',
      '--data',
      await smallData(),
      '--submission',
      fileWith('mine.txt', content.join('\n')),
    );
    expect([status, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining(message), []]);
  });
});
