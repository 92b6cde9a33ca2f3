import { appendFileSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileWith, folderWith } from '../../../tools/test-support';
import { newsloom, QUICK, smallData, start, timeless } from './command';
import { withOwnModels } from './own-models';

test.each(['SIGINT', 'SIGKILL'])(
  'after %s, the same command resumes and ends with the same results',
  async (signal) => {
    const { folder, config } = withOwnModels({ ...QUICK, seeds: 2 }, { gate: '' });
    const words = [
      'bench',
      '--data',
      await smallData(),
      '--config',
      config,
      '--models',
      'nrteh,slow',
      '--no-replay',
      '--json',
    ];
    const cwd = folderWith();
    const first = start(words, cwd);
    await first.says(/\[1\/4\]/);
    first.child.kill(signal);
    await first.ended;
    rmSync(join(folder, 'gate'));

    const resumed = await start(words, cwd).ended;
    expect(resumed.stderr).toContain('1 of 4 runs are finished');
    expect(resumed.stderr).not.toContain('nrteh+own, seed 1');
    expect(readdirSync(join(cwd, 'results'))).toHaveLength(1);
    // Once it has finished, the same command starts afresh.
    const again = await start(words, cwd).ended;
    expect(again.stderr).not.toContain('Resuming');
    expect(timeless(resumed.stdout)).toEqual(timeless(again.stdout));
  },
);

test("one model's failure is reported, and loses no other's results", async () => {
  const [data, out, { config }] = [await smallData(), folderWith(), withOwnModels()];
  const words = [
    'bench',
    '--data',
    data,
    '--config',
    config,
    '--out',
    out,
    '--no-replay',
    '--json',
    '--models',
  ];
  const { status, stdout, stderr } = newsloom(...words, 'broken,tf-idf');
  const { runs, failures } = JSON.parse(stdout);
  expect([status, runs.map(({ model }) => model)]).toEqual([1, ['tf-idf']]);
  expect(failures).toMatchObject([{ model: 'broken', seed: 1, message: 'no luck' }]);
  expect(stderr).toContain('broken, seed 1: failed. no luck');
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain('broken failed with seed 1: no luck');
  expect(newsloom(...words, 'tf-idf')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('1 of 1 runs'),
  });
});

test('a folder takes more of its own experiment, and refuses any other', async () => {
  const [data, out, { folder, config }] = [await smallData(), folderWith(), withOwnModels()];
  const bench = (...words) =>
    newsloom(
      'bench',
      '--data',
      data,
      '--config',
      config,
      '--out',
      out,
      '--threads',
      '1',
      '--models',
      'signed,random',
      ...words,
    );
  expect(bench().status).toBe(0);
  const results = readFileSync(join(out, 'results.json'), 'utf8');
  const otherData = await smallData('data', ({ parts: [log] }) => log.labels.reverse());
  const refuses = (words, reason) => {
    expect(bench(...words)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(`different experiment: .*${reason}`),
    });
    expect(readFileSync(join(out, 'results.json'), 'utf8')).toBe(results);
  };
  refuses(['--models', 'random'], 'signed with seed 1 has no place in this call');
  refuses(['--data', otherData], 'other data');
  refuses(['--no-replay'], 'another choice of replay');
  refuses(['--threads', '2'], 'another thread count');
  refuses(['--out', folderWith({ 'report.html': 'mine' })], 'it has report.html');

  truncateSync(join(out, 'runs', 'random-1.run'), 100);
  expect(bench('--seeds', '2').stderr).toContain('2 of 6 runs are finished');
  appendFileSync(join(folder, 'own.mjs'), '\n// changed');
  expect(bench('--seeds', '2').stderr).toContain('other modules');
});

test('a search goes by validation, whatever the test labels are', async () => {
  const { config } = withOwnModels({
    models: { tuned: { preset: 'signed', search: { grid: { sign: [1, -1] } } } },
  });
  // The last 40 impressions are the test part. Each click moves to another candidate.
  const moveClicks = ({ parts: [{ labels }] }) => labels.subarray(160 * 6).reverse();
  const [own, moved] = [await smallData(), await smallData('data', moveClicks)].map((data) =>
    JSON.parse(newsloom('bench', '--data', data, '--config', config, '--json').stdout),
  );
  const [best, other] = own.searches[0].trials.toSorted(
    (left, right) => right.validationAuc - left.validationAuc,
  );
  expect([best.chosen, other.chosen, best.validationAuc + other.validationAuc]).toEqual([
    true,
    false,
    expect.closeTo(1, 9),
  ]);
  expect(own.runs).toMatchObject([{ model: 'tuned', settings: best.values }, { model: 'most-clicked' }]);
  expect(moved.searches).toEqual(own.searches);
  expect(moved.runs[0].test.auc).not.toBe(own.runs[0].test.auc);
});

test('a search reaches the options of a part, and a mistyped one is named before any run', async () => {
  const searching = (grid) =>
    fileWith(
      'search.json',
      JSON.stringify({
        ...QUICK,
        models: { tuned: { preset: 'nrteh', predictor: 'dot', search: { grid } } },
      }),
    );
  const data = await smallData();
  const { runs, searches } = JSON.parse(
    newsloom('bench', '--data', data, '--config', searching({ 'predictor.scale': [1, 9] }), '--json').stdout,
  );
  expect(runs[0].settings.predictor.scale).toBe(
    searches[0].trials.find(({ chosen }) => chosen).values['predictor.scale'],
  );
  expect(newsloom('bench', '--config', searching({ 'training.epoch': [1] })).stderr).toContain(
    'Did you mean "epochs"?',
  );
});

test('score rates a submission against a data set, a log or a truth file', async () => {
  const [data, out] = [await smallData(), folderWith()];
  const [run] = JSON.parse(
    newsloom('bench', '--data', data, '--models', 'tf-idf', '--out', out, '--json').stdout,
  ).runs;
  const scored = (file, against) => JSON.parse(newsloom('score', file, '--data', against, '--json').stdout);
  for (const against of [data, join(out, 'truth.txt')])
    expect(scored(join(out, 'predictions', 'tf-idf-1.txt'), against)).toMatchObject({
      auc: run.test.auc,
      ndcg5: run.test.ndcg5,
    });

  const log = fileWith(
    'behaviors.tsv',
    '1\tU1\t11/9/2019 9:05:58 AM\t\tN1-1 N2-0 N3-0 N4-1\n2\tU2\t11/9/2019 9:06:58 AM\tN1\tN2-0 N3-1\n',
  );
  expect(scored(fileWith('mine.txt', '2 [2,1]\n1 [1,2,3,4]\n'), log)).toMatchObject({
    auc: 0.75,
    mrr: (0.625 + 1) / 2,
    firstClickReciprocalRank: 1,
  });
  const whole = fileWith(
    'all.txt',
    Array.from({ length: 200 }, (_, at) => `${at + 1} [1,2,3,4,5,6]`).join('\n'),
  );
  expect(scored(whole, data)).toMatchObject({ log: 'whole log', impressions: 200 });
  expect(newsloom('score', fileWith('mine.txt', '1 [1,2]'), '--data', log)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('mine.txt:1: impression "1" has 4 candidates'),
  });
});
