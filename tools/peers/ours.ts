// Runs one task on the built packages, or on a JavaScript peer. Usage: node ours.mjs TASK.json
import { BoostedTrees } from '@newsloom/boosted-trees';
import { groupByKey, range, take, toArrays } from '@newsloom/core';
import { readDataset } from '@newsloom/datasets';
import { Doc2Vec, enableFastMath } from '@newsloom/doc2vec';
import { GraphEmbedding, type Triple } from '@newsloom/kg-embed';
import { rankingMetrics } from '@newsloom/metrics';
import { TrainedModel } from '@newsloom/recommender';
import { MEASURES, SynsetSimilarity } from '@newsloom/semantic';
import { SentenceEncoder } from '@newsloom/sentence-encoder';
import { TfIdf, tokenize } from '@newsloom/text';
import { Hdbscan, TopicModel, umapJsReducer, umapReducer } from '@newsloom/topic-cluster';
import { HDBSCAN } from 'hdbscan-ts';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { finish, report, task, timed } from './running';
import { readInts, readMatrix } from './task';

const { threads, seed } = task;
/** gensim's settings. The rest of them are our defaults. */
const TEXT = { minCount: 3, epochs: 20, threads, seed };

function readJson<Value = string[]>(): Value {
  return JSON.parse(readFileSync(task.input, 'utf8')) as Value;
}

async function trees(): Promise<Float32Array> {
  const files = readJson<{ features: string; labels: string; listLength: number }>();
  const { rows: all, dimensions, data } = readMatrix(files.features, task.columns);
  const rows = all / 2;
  const [features, heldOut] = [0, 1].map((half) => ({
    rows,
    dimensions,
    data: new Float32Array(data.buffer, data.byteOffset + 4 * half * rows * dimensions, rows * dimensions),
  }));
  const labels = readMatrix(files.labels, 1).data.subarray(0, rows) as Float32Array;
  const offsets = range(rows / files.listLength + 1).map((list) => list * files.listLength);
  const options = {
    trees: 300,
    leaves: 31,
    learningRate: 0.05,
    minLeafRows: 200,
    featureFraction: 0.4,
    l2: 20,
    threads,
    seed,
  };
  const model = await timed(() => BoostedTrees.fit({ features, labels, offsets }, options));
  return task.job === 'trees-train'
    ? model.predict(heldOut)
    : timed(() => model.predict(heldOut, { threads }));
}

const JOBS: Record<string, () => Promise<ArrayLike<number>>> = {
  async doc2vec() {
    const texts = readJson();
    const model = await timed(() => Doc2Vec.fit(texts, TEXT));
    if (task.model) await model.save(task.model);
    return model.documents.data;
  },
  async infer() {
    const [texts, model] = [readJson(), await Doc2Vec.load(task.model)];
    return (await timed(() => model.infer(texts, { threads }))).data;
  },
  async umap() {
    const vectors = readMatrix(task.input, task.columns);
    const reduce = task.library === 'umap-js' ? umapJsReducer() : umapReducer();
    return (await timed(() => reduce(vectors, { threads, seed }))).data;
  },
  async hdbscan() {
    const points = readMatrix(task.input, task.columns);
    if (task.library === 'hdbscan-ts')
      return timed(() => new HDBSCAN({ minClusterSize: 15, minSamples: 15 }).fit(toArrays(points)));
    return (await timed(() => Hdbscan.fit(points, { threads }))).labels;
  },
  async topics() {
    const texts = readJson();
    return (
      await timed(async () => TopicModel.fit((await Doc2Vec.fit(texts, TEXT)).documents, { threads, seed }))
    ).assignment.topics;
  },
  async encode() {
    const [texts, encoder] = [readJson(), await SentenceEncoder.load(task.model, { threads })];
    await encoder.encode(texts.slice(0, 32));
    return (await timed(() => encoder.encode(texts))).data;
  },
  async 'vectors-to-topics'() {
    const { texts, words, vectors } = readJson<{ texts: string[]; words: string[]; vectors: string }>();
    const matrix = readMatrix(vectors, task.columns);
    const model = await timed(() => TopicModel.fit(matrix, { threads, seed }));
    const places = new Map(words.map((word, place) => [word, place]));
    const lists = (await timed(() => model.describe(texts))).map((terms) =>
      [...new Set(terms.flatMap(tokenize))].flatMap((word) => places.get(word) ?? []),
    );
    return [
      ...model.assignment.topics,
      ...lists.flatMap((list) => Array.from({ length: 10 }, (_, index) => list[index] ?? -1)),
    ];
  },
  async transe() {
    const triples = readInts(task.input);
    const [heads, relations, tails] = [0, 1, 2].map((part) =>
      new Int32Array(triples.length / 3).map((_, row) => triples[3 * row + part]),
    );
    const [entityIds, relationIds] = [task.entities, task.relations].map((length) =>
      Array.from({ length }, (_, index) => String(index)),
    );
    const { offsets, values: order } = groupByKey(heads, task.entities);
    const graph = {
      entityIds,
      relationIds,
      offsets,
      relations: take(relations, order),
      tails: take(tails, order),
    };
    const model = await timed(() =>
      GraphEmbedding.fit(graph, { epochs: task.epochs, learningRate: task.learningRate, threads, seed }),
    );
    return new Float32Array(
      Buffer.concat(
        [model.entities, model.relations].map(({ vectors }) => new Uint8Array(vectors.data.buffer)),
      ).buffer,
    );
  },
  async links() {
    const { train, valid, test, options } = readJson<
      Record<'train' | 'valid' | 'test', Triple[]> & { options: object }
    >();
    const { mrr, hitsAt10 } = await timed(async () =>
      (await GraphEmbedding.fit(train, { ...options, threads, seed })).evaluate(test, { known: valid }),
    );
    return [mrr, hitsAt10];
  },
  async 'tf-idf'() {
    const texts = readJson();
    const { weights } = await timed(async () => {
      const { model, counts } = await TfIdf.fitAndCount(texts);
      return model.weigh(counts);
    });
    return [weights.reduce((sum, weight) => sum + weight, 0) / texts.length];
  },
  async wordnet() {
    const { pairs } = readJson<{ pairs: string[][] }>();
    const similarity = await SynsetSimilarity.load();
    const numbered = pairs.map((pair) => pair.map((id) => similarity.wordNet.find(id)));
    return timed(() =>
      MEASURES.flatMap((measure) =>
        numbered.map(([left, right]) => similarity.between(measure, left, right)),
      ),
    );
  },
  async metrics() {
    const impressions = readJson<Record<'labels' | 'scores', number[]>[]>();
    const { auc, mrr, ndcg5, ndcg10 } = await timed(() => rankingMetrics(impressions));
    return [auc, mrr, ndcg5, ndcg10];
  },
  async top() {
    const { histories, ids } = readJson<{ histories: string[][]; ids: string[] }>();
    const model = await TrainedModel.load(task.model, { threads });
    const best = async (): Promise<string[]> => {
      const found: string[] = [];
      for (const history of histories)
        for (const { id } of await model.recommend({ history, fresh: false, distinct: false, explore: 0 }))
          found.push(id);
      return found;
    };
    // Both sides warm up with one pass.
    await best();
    const rows = new Map(ids.map((id, row) => [id, row]));
    return (await timed(best)).map((id) => rows.get(id) ?? -1);
  },
  'trees-train': trees,
  'trees-predict': trees,
  async load() {
    const [{ histories, labels }] = (await timed(() => readDataset(task.input))).parts;
    return [histories.values.length / 1e6, labels.length / 1e6];
  },
  async nrteh() {
    // An earlier round's folder would be resumed.
    rmSync(`${task.output}.results`, { recursive: true, force: true });
    const words = [
      'apps/bench/dist/main.js',
      'bench',
      '--data',
      task.input,
      '--models',
      'nrteh',
      '--threads',
      String(threads),
      '--no-cache',
      '--json',
      '--out',
      `${task.output}.results`,
    ];
    const results = JSON.parse(
      await timed(() => execFileSync(process.execPath, words, { encoding: 'utf8', stdio: 'pipe' })),
    );
    report.megabytes = results.environment.peakMegabytes;
    return [results.runs[0].test.auc];
  },
};

enableFastMath();
finish(await JOBS[task.job]());
