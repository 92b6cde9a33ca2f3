// Every file that a release has stored must open, and answer as it did then. frozen/record.ts wrote them.
import { loadArtifact } from '@newsloom/core';
import { readDataset, readSubmission, splitDataset } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { serve } from '@newsloom/server';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unpack } from '../../../packages/evaluation/src/queue/protocol';
import { folderWith } from '../../../tools/test-support';
import { newsloom } from './command';
import {
  askModel,
  askService,
  askTrees,
  buildSmallGraph,
  PACKAGE_QUESTIONS,
  toJson,
} from './frozen/questions';

const V1 = join(import.meta.dirname, 'frozen/v1');
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const answers = readJson(join(V1, 'answers.json'));

/** Kernels round differently from one Node to the next. */
const withinRounding = (value) =>
  JSON.parse(JSON.stringify(value), (_, item) =>
    typeof item === 'number' ? expect.closeTo(item, Math.abs(item) > 10 ? 2 : 3) : item,
  );

function copyOf(name) {
  const folder = folderWith();
  cpSync(join(V1, name), folder, { recursive: true });
  return folder;
}

test.each(Object.keys(answers).filter((file) => file.startsWith('trained/')))('%s', async (file) => {
  const model = await TrainedModel.load(join(V1, file), { threads: 1 });
  expect(toJson(await askModel(model))).toEqual(withinRounding(answers[file]));
  model.dispose();
});

test.each(Object.entries(PACKAGE_QUESTIONS))('%s', async (file, ask) => {
  expect(toJson(await ask(join(V1, file)))).toEqual(withinRounding(answers[file]));
});

test.each(['closed.db', 'killed.db'])("the service's %s, also at a second start", async (name) => {
  const database = join(copyOf('service'), name);
  for (let start = 0; start < 2; start++) {
    const model = await TrainedModel.load(join(V1, 'trained/nrteh-live.graph.model'));
    const { url, close } = await serve(model, { database, port: 0 });
    const answered = await askService(url, model).finally(close);
    expect(toJson(answered)).toEqual(withinRounding(answers.service));
  }
});

test('the files of version 2', async () => {
  const folder = copyOf('../v2');
  const [expected, found] = [
    readJson(join(folder, 'answers.json')),
    { trees: await askTrees(join(folder, 'trees')) },
  ];
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.model')))
    found[file] = await askModel(await TrainedModel.load(join(folder, file)));
  const model = await TrainedModel.load(join(folder, 'boosted-live.model'));
  const { url, close } = await serve(model, { database: join(folder, 'service.db'), port: 0 });
  found['service.db'] = await askService(url, model).finally(close);
  expect(toJson(found)).toEqual(withinRounding(expected));
});

test('a graph is finished from its stored progress', async () => {
  const { triples } = await buildSmallGraph(copyOf('graph'), {});
  expect(triples).toEqual(answers.graph.triples);
});

test('cached features open', async () => {
  const [entry] = readdirSync(join(V1, 'cache'));
  const { value } = await loadArtifact(join(V1, 'cache', entry), { kind: 'cached features', version: 1 });
  expect([value.titles.rows, value.titles.data.length]).toEqual([60, 240]);
});

test('a finished run holds the ranks of its predictions, as does the same result from a queue', async () => {
  const split = splitDataset(await readDataset(join(V1, 'data')));
  const scores = await readSubmission(join(V1, 'experiment/predictions/tf-idf-1.txt'), split.test);
  const stored = await loadArtifact(join(V1, 'experiment/runs/tf-idf-1.run'), {
    kind: 'finished run',
    version: 1,
  });
  expect([...stored.ranks]).toEqual(Array.from(scores, (score) => -score));
  expect(toJson(unpack(readJson(join(V1, 'queue.json')).result).outcome)).toEqual(toJson(stored));
});

test("an experiment's folder is recognised, and is not mixed with this release's runs", () => {
  const out = copyOf('experiment');
  const { stderr } = newsloom(
    'bench',
    '--data',
    join(V1, 'data'),
    '--models',
    'tf-idf',
    '--threads',
    '1',
    '--out',
    out,
  );
  expect(stderr).toMatch(/its run of tf-idf with seed 1 has (other data|another version)/);
  for (const name of ['experiment.json', 'results.json'])
    expect(readJson(join(out, name))).toEqual(readJson(join(V1, 'experiment', name)));
});

test('results.json and topics.json still have every field that they had', () => {
  const pathsOf = (value, path = '') =>
    typeof value !== 'object' || value === null
      ? [path]
      : Object.entries(value).flatMap(([key, item]) =>
          pathsOf(item, `${path}.${Array.isArray(value) ? '' : key}`),
        );
  const words = ['--data', join(V1, 'data'), '--threads', '1', '--json'];
  for (const [file, now] of Object.entries({
    'experiment/results.json': newsloom('bench', '--models', 'tf-idf', ...words),
    'topics.json': newsloom('topics', ...words),
  }))
    expect(pathsOf(JSON.parse(now.stdout))).toEqual(
      expect.arrayContaining([...new Set(pathsOf(readJson(join(V1, file))))]),
    );
});
