// Writes one file of every stored format, and its answers. Run it in a built checkout of the release that is to be
// frozen: npx tsx apps/bench/test/frozen/record.ts FOLDER. v1/ is from commit 7852ffc.
import { loadArtifact } from '@newsloom/core';
import { generateNewsroom, writeMind } from '@newsloom/datasets';
import { Doc2Vec } from '@newsloom/doc2vec';
import { GraphEmbedding } from '@newsloom/kg-embed';
import { listChoices, TrainedModel } from '@newsloom/recommender';
import { isPreset } from '@newsloom/models';
import { serve } from '@newsloom/server';
import { Hdbscan, TopicModel, Umap } from '@newsloom/topic-cluster';
import * as tf from '@tensorflow/tfjs-core';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import * as questions from './questions';

const { askModel, askService, AT, POINTS, post } = questions;
const [out, scratch] = [process.argv[2], mkdtempSync(join(tmpdir(), 'newsloom-'))];
const answers = {};
const newsroom = () =>
  generateNewsroom({ articles: 60, readers: 6, impressions: 40, candidates: 4, towns: 1 });
mkdirSync(out, { recursive: true });

/** Every size is cut to a few numbers, so that the files are small. */
function tinySettings(name) {
  if (name === 'nrteh-live') return { content: tinySettings('nrteh'), layers: [4], epochs: 2 };
  if (!isPreset(name)) return {};
  const shrink = (key, value) => {
    if (/layers/i.test(key) && Array.isArray(value)) return [4];
    return /dimensions|filters|heads|factors|hidden/i.test(key) && value > 4 ? 4 : value;
  };
  const settings = JSON.parse(JSON.stringify(listChoices().models[name].settings), shrink);
  return { ...settings, training: { ...settings.training, epochs: 2, learningRate: 0.02 } };
}

function withoutGraph({ catalogue: { articles }, ...dataset }) {
  const entities = { offsets: new Int32Array(articles.ids.length + 1), values: new Int32Array() };
  return { ...dataset, catalogue: { articles: { ...articles, entities, surfaceForms: [] }, entityIds: [] } };
}

const NEEDS_GRAPH = ['ripplenet', 'cf-idf', 'sed', 'up'];
const OTHERS = ['nrteh-live', 'trending', 'tf-idf', 'popular', 'random', 'sf-idf', 'cf-idf', 'sed', 'up'];
for (const name of [...Object.keys(listChoices().models).filter(isPreset), ...OTHERS]) {
  const shapes = {
    graph: newsroom(),
    ...(!NEEDS_GRAPH.includes(name) && { text: withoutGraph(newsroom()) }),
  };
  for (const [shape, dataset] of Object.entries(shapes)) {
    const options = { ...tinySettings(name), threads: 1, cacheFolder: join(scratch, name) };
    const model = await TrainedModel.train(name, dataset, options);
    const file = `trained/${name}.${shape}.model`;
    await model.save(join(out, file));
    answers[file] = await askModel(model);
  }
}
const entry = readdirSync(join(scratch, 'nrteh')).find((name) => name.startsWith('titles'));
cpSync(join(scratch, 'nrteh', entry), join(out, 'cache', entry));

const live = () => TrainedModel.load(join(out, 'trained/nrteh-live.graph.model'));
const late = { id: 'late', title: 'Late goal wins the cup', category: 'sport', published: AT - 900_000 };
{
  // Saved in use: the last event's delay has not passed.
  const model = await live();
  await model.addArticles([late]);
  await model.removeArticles(['N50']);
  await model.record([
    { reader: 'ann', time: AT - 600_000, shown: ['late', 'N41'], clicked: ['late'] },
    { reader: 'U2', time: AT - 300_000, shown: ['N47', 'N41'], clicked: ['N47'] },
  ]);
  await model.eraseReader('U1');
  await model.save(join(out, 'trained/in-use.model'));
  answers['trained/in-use.model'] = await askModel(model);
}
{
  const [model, database] = [await live(), join(out, 'service/closed.db')];
  mkdirSync(join(out, 'service'));
  const { url, close } = await serve(model, { database, port: 0 });
  const click = (id, reader, article, ago, more) => ({
    id,
    type: 'click',
    reader,
    article,
    time: AT - ago,
    ...more,
  });
  await post(url, '/articles', { articles: [late, { ...late, id: 'gone' }] });
  await post(url, '/events', {
    events: [click('c0', 'bo', 'N41', 700_000), click('c9', 'U3', 'N41', 690_000)],
  });
  for (const path of ['articles/gone', 'articles/N50', 'readers/bo', 'readers/U1', 'readers/U3'])
    await fetch(`${url}/${path}`, { method: 'DELETE' });
  const shown = {
    id: 'i1',
    type: 'impression',
    reader: 'ann',
    time: AT - 600_000,
    articles: ['late', 'N47'],
  };
  const events = [shown, click('c1', 'ann', 'late', 590_000, { impression: 'i1' })];
  await post(url, '/events', {
    events: [...events, click('c2', 'U2', 'late', 3e5), click('c3', 'U3', 'N47', 2e5)],
  });
  // As kill -9 leaves it. Another process copies, since closing the file here would drop its lock.
  for (const end of ['', '-wal']) execFileSync('cp', [database + end, join(out, `service/killed.db${end}`)]);
  await close();
  cpSync(database, join(scratch, 'again.db'));
  const restarted = await live();
  const again = await serve(restarted, { database: join(scratch, 'again.db'), port: 0 });
  answers.service = await askService(again.url, restarted);
  await again.close();
}

const texts = ['Bank raises rates', 'Rates rise at the bank', 'Striker wins the cup', 'The cup final again'];
const doc2vec = await Doc2Vec.fit(texts, { dimensions: 4, threads: 1 });
const encoder = await questions.newEncoder();
for (const weight of encoder.variables) weight.assign(tf.add(weight, 0.25));
const triples = ['Oslo in Norway', 'Bergen in Norway', 'Lyon in France'].map((text) => text.split(' '));
for (const [file, model] of Object.entries({
  'doc2vec.model': doc2vec,
  'words.vectors': doc2vec.words,
  'topics.model': await TopicModel.fit(POINTS, { minClusterSize: 8 }),
  'umap.model': await Umap.fit(POINTS),
  'hdbscan.model': await Hdbscan.fit(POINTS, { minClusterSize: 8 }),
  'graph.embedding': await GraphEmbedding.fit(triples, { dimensions: 4 }),
  'encoder.weights': encoder,
})) {
  await model.save(join(out, file));
  answers[file] = await questions.PACKAGE_QUESTIONS[file](join(out, file));
}

const source = { triples: async () => Int32Array.of(1, 31, 2, 1, 17, 3) };
await questions
  .buildSmallGraph(join(out, 'graph'), { ...source, names: () => Promise.reject() })
  .catch(Object);
answers.graph = await questions.buildSmallGraph(join(scratch, 'graph'), source);

const newsloom = (words) => execFileSync(process.execPath, ['apps/bench/dist/main.js', ...words.split(' ')]);
await writeMind(join(out, 'data'), newsroom());
newsloom(`bench --data ${out}/data --models tf-idf --threads 1 --no-cache --out ${scratch}/experiment`);
for (const name of ['experiment.json', 'results.json', 'runs', 'predictions'])
  cpSync(join(scratch, 'experiment', name), join(out, 'experiment', name), { recursive: true });
newsloom(`topics --data ${out}/data --threads 1 --out ${scratch}/topics`);
cpSync(join(scratch, 'topics/topics.json'), join(out, 'topics.json'));
const [job] = JSON.parse(readFileSync(join(out, 'experiment/experiment.json'), 'utf8')).jobs;
const outcome = await loadArtifact(join(out, 'experiment/runs/tf-idf-1.run'), {
  kind: 'finished run',
  version: 1,
});
const message = { queue: 'newsloom-1', job, result: serialize({ outcome }).toString('base64') };
writeFileSync(join(out, 'queue.json'), JSON.stringify(message));
writeFileSync(join(out, 'answers.json'), `${JSON.stringify(questions.toJson(answers))}\n`);
