import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { newsloom, QUICK, smallData } from './command';

const config = (content) =>
  fileWith('quick.json', typeof content === 'string' ? content : JSON.stringify(content));

function readLists(path) {
  return readFileSync(path, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => {
      const [, id, list] = /^(\S+) (\[[\d,]+\])$/.exec(line);
      return { id, values: JSON.parse(list) };
    });
}

test('writes results that its own prediction files reproduce', async () => {
  const out = join(folderWith(), 'out');
  const { status, stdout } = newsloom(
    'bench',
    '--data',
    await smallData(),
    '--models',
    'nrteh,nrteh-paper,tf-idf,popular,random',
    '--seeds',
    '2',
    '--out',
    out,
    '--json',
  );
  expect(status).toBe(0);
  const { runs, data } = JSON.parse(stdout);
  expect(readFileSync(join(out, 'results.json'), 'utf8')).toBe(stdout);
  expect(runs.map(({ model, seed }) => `${model}-${seed}.txt`).sort()).toEqual(
    readdirSync(join(out, 'predictions')).sort(),
  );
  expect([runs.length, data.split]).toEqual([12, { method: 'time', train: 120, validation: 40, test: 40 }]);

  const truth = readLists(join(out, 'truth.txt'));
  expect(truth.map(({ id }) => Number(id))).toEqual(Array.from({ length: 40 }, (_, index) => 161 + index));
  for (const { model, seed, test: metrics, seconds } of runs) {
    const predictions = readLists(join(out, 'predictions', `${model}-${seed}.txt`));
    expect(predictions.map(({ id }) => id)).toEqual(truth.map(({ id }) => id));
    // Each of these impressions has one click among six.
    const ranks = predictions.map(({ values }, index) => values[truth[index].values.indexOf(1)]);
    const mean = (valueOf) => expect.closeTo(ranks.reduce((sum, rank) => sum + valueOf(rank), 0) / 40, 9);
    expect(metrics).toEqual({
      auc: mean((rank) => (6 - rank) / 5),
      mrr: mean((rank) => 1 / rank),
      ndcg5: mean((rank) => (rank <= 5 ? 1 / Math.log2(rank + 1) : 0)),
      ndcg10: mean((rank) => 1 / Math.log2(rank + 1)),
      precision5: mean((rank) => (rank <= 5) / 5),
      recall5: mean((rank) => rank <= 5),
      hitRate5: mean((rank) => rank <= 5),
      map: mean((rank) => 1 / rank),
      firstClickReciprocalRank: mean((rank) => 1 / rank),
      ...Object.fromEntries(
        ['pooledAuc', 'acc', 'logLoss', 'calibrationError'].map((name) => [name, expect.any(Number)]),
      ),
    });
    expect(Object.keys(seconds)).toEqual(['features', 'fit', 'score']);
  }
});

test('with no data it runs on the generated newsroom, says so, and makes its own folder', () => {
  const { stdout, cwd } = newsloom('--models', 'tf-idf');
  expect(stdout).toMatch(/tf-idf.*This data is generated/s);
  const [folder] = readdirSync(join(cwd, 'results'));
  expect(readFileSync(join(cwd, 'results', folder, 'report.html'), 'utf8')).toContain(
    'This data is generated',
  );
});

test('swapped and configured models get names of their own', async () => {
  const file = config({ ...QUICK, models: { 'one-hop': { preset: 'nrteh', userEncoder: { hops: 1 } } } });
  const { stdout } = newsloom(
    'bench',
    '--data',
    await smallData(),
    '--config',
    file,
    '--models',
    'NRTEH, one-hop,random',
    '--predictor',
    'cosine',
    '--threads',
    '1',
    '--no-cache',
    '--json',
  );
  const { runs } = JSON.parse(stdout);
  expect(runs.map(({ model, settings }) => [model, settings?.userEncoder.hops])).toEqual([
    ['nrteh+quick+cosine', 2],
    ['one-hop+cosine', 1],
    ['random', undefined],
    ['most-clicked', undefined],
  ]);
});

test("a data set's name stays text in the report", async () => {
  const out = folderWith();
  newsloom('bench', '--data', await smallData('a&amp'), '--models', 'random', '--out', out);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('<h1>Test results on a&amp;amp</h1>');
});

test.each([
  ['an unknown model', () => ['--models', 'nrthe'], 'Unknown model "nrthe". Did you mean "nrteh"?'],
  ['an unknown part', () => ['--user-encoder', 'meen'], 'Did you mean "mean"?'],
  [
    'a part for a model without parts',
    () => ['--models', 'random', '--predictor', 'dot'],
    'Only a neural model',
  ],
  ['a bad count', () => ['--seeds', '0'], 'Expected a whole number'],
  ['an unknown option', () => ['--sed', '1'], "unknown option '--sed'"],
  ['a missing folder', () => ['--data', 'absent'], 'absent: no such file or folder'],
  ['an output path that is a file', () => ['--out', fileWith('taken', '')], 'expected a folder'],
  [
    'a mistyped config key',
    () => ['--config', config({ training: { epoch: 1 } })],
    'quick.json: for nrteh: Unknown training option "epoch". Did you mean "epochs"?',
  ],
  [
    'a missing module',
    () => ['--config', config({ modules: ['./absent.js'] })],
    'the module "./absent.js" did not load',
  ],
  ['a broken config', () => ['--config', config('{')], 'quick.json: expected JSON'],
  [
    'a variant name that leaves the folder',
    () => ['--config', config({ models: { '../x': { preset: 'nrteh' } } })],
    'a name of its own',
  ],
  [
    'a malformed line',
    async () => {
      const folder = await smallData();
      appendFileSync(join(folder, 'behaviors.tsv'), '201\tU1\n');
      return ['--data', folder];
    },
    'behaviors.tsv:201: expected 5 tab-separated columns',
  ],
])('%s gets one message and exit code 2', async (_, words, message) => {
  const { status, stdout, stderr, cwd } = newsloom('bench', ...(await words()));
  expect([status, stdout, readdirSync(cwd)]).toEqual([2, '', []]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});
