// Writes the formats that are new since v1/, and their answers: npx tsx apps/bench/test/frozen/record-2.ts FOLDER
import { BoostedTrees } from '@newsloom/boosted-trees';
import { generateNewsroom } from '@newsloom/datasets';
import { TrainedModel } from '@newsloom/recommender';
import { serve } from '@newsloom/server';
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { askModel, askService, askTrees, AT, POINTS, post, toJson } from './questions';

const out = process.argv[2];
const answers = {};
const newsroom = generateNewsroom({ articles: 60, readers: 6, impressions: 40, candidates: 4, towns: 1 });
const trees = { trees: 5, leaves: 4 };
for (const [name, settings] of Object.entries({
  boosted: { content: 'tf-idf', ordering: trees },
  'boosted-live': { content: 'tf-idf', ordering: trees, choosing: trees },
  'most-clicked': {},
})) {
  const model = await TrainedModel.train(name, newsroom, { ...settings, threads: 1 });
  await model.save(join(out, `${name}.model`));
  answers[`${name}.model`] = await askModel(model);
}

const fitted = await BoostedTrees.fit(
  { features: POINTS, labels: POINTS.map(([x]) => Number(x > 0.5)) },
  { ...trees, minLeafRows: 2 },
);
await fitted.save(join(out, 'trees'));
answers.trees = await askTrees(join(out, 'trees'));

async function withService(database, work) {
  const model = await TrainedModel.load(join(out, 'boosted-live.model'));
  const { url, close } = await serve(model, { database, port: 0 });
  await work(url, model).finally(close);
}
await withService(join(out, 'service.db'), async (url) => {
  const click = (id, reader, article) => ({ id, type: 'click', reader, article, time: AT - 600_000 });
  const late = {
    id: 'late',
    title: 'Late goal wins the cup',
    published: AT - 900_000,
    url: '/late',
    fields: { paywall: true },
  };
  await post(url, '/articles', { articles: [late, { ...late, id: 'gone' }] });
  await post(url, '/events', { events: [click('c0', 'bo', 'N41'), click('c1', 'ann', 'late')] });
  await fetch(`${url}/rules/top`, {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: '{"action": "pin", "articles": ["N7"]}',
  });
  for (const path of ['articles/gone', 'readers/bo', 'readers/U1'])
    await fetch(`${url}/${path}`, { method: 'DELETE' });
});
const copy = join(mkdtempSync(join(tmpdir(), 'newsloom-')), 'service.db');
for (const end of ['', '.key']) cpSync(join(out, `service.db${end}`), copy + end);
await withService(copy, async (url, model) => (answers['service.db'] = await askService(url, model)));
writeFileSync(join(out, 'answers.json'), `${JSON.stringify(toJson(answers))}\n`);
