// What is asked of each stored file: by record.ts of the release that wrote it, and by the tests of every later one.
import { BoostedTrees } from '@newsloom/boosted-trees';
import { Doc2Vec, WordVectors } from '@newsloom/doc2vec';
import { buildGraph } from '@newsloom/entity-linker';
import { GraphEmbedding } from '@newsloom/kg-embed';
import { SelfAttentionEncoder, useSimdBackend } from '@newsloom/news-encoder';
import { Hdbscan, TopicModel, Umap } from '@newsloom/topic-cluster';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** An hour after the generated log ends. */
export const AT = Date.UTC(2024, 0, 11, 1);
const CANDIDATES = ['N41', 'N47', 'N52', 'N55', 'N58', 'N60'];
/** Version 1 had none of these rules, and was asked without these fields. */
const UNRULED = { fresh: false, distinct: false, explore: 0 };
const PROBES = [
  [1, 0.02, 0],
  [0.01, 0.03, 1],
  [0.5, 0.5, 3],
];

export const toJson = (value) =>
  JSON.parse(JSON.stringify(value, (_, item) => (ArrayBuffer.isView(item) ? [...item] : item)));

const scoresById = (articles) =>
  Object.fromEntries(articles.map(({ id, score, probability }) => [id, [score, probability]]));

export async function askModel(model) {
  const query = { history: ['N1', 'N2', 'N9'], at: AT };
  const { clicks, topic, concepts, recentClicks, path } = await model.explain({ ...query, article: 'N47' });
  const answers = {
    articleCount: model.articleCount,
    histories: Object.fromEntries(model.readerIds.map((id) => [id, model.historyOf(id).join()])),
    ranked: scoresById(await model.rank({ ...query, candidates: CANDIDATES })),
    rankedForReader: scoresById(await model.rank({ reader: 'U2', at: AT, candidates: CANDIDATES })),
    // Articles that tie may change places, so only the scores are compared.
    recommended: (await model.recommend({ ...query, ...UNRULED, top: 100 }))
      .slice(0, 3)
      .map(({ score }) => score),
    similar: (await model.similar({ article: 'N9', top: 3, at: AT, distinct: false })).map(
      ({ score }) => score,
    ),
    explanation: {
      topic,
      concepts,
      recentClicks,
      path: path && { ...path, sentence: undefined },
      weights: clicks.map(({ weight }) => weight),
    },
  };
  const [, line] = model.articleLines();
  await model.addArticles([{ id: 'added', title: JSON.parse(line).title, published: AT - 1000 }]);
  return { ...answers, added: scoresById(await model.rank({ ...query, candidates: ['added', 'N41'] })) };
}

export async function post(url, path, body) {
  const headers = { 'content-type': 'application/json' };
  return (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
}

export async function askService(url, model) {
  const rank = async (query) => scoresById((await post(url, '/rank', { ...query, at: AT })).articles);
  const repeated = { id: 'c1', type: 'click', reader: 'ann', article: 'late' };
  const { articles } = await post(url, '/recommend', { history: ['N1'], at: AT, top: 100, ...UNRULED });
  return {
    histories: ['ann', 'bo', 'U1', 'U2', 'U3'].map((id) => model.historyOf(id).join()),
    known: ['ann', 'bo', 'U1'].map((id) => model.hasReader(id)),
    offered: ['late', 'gone', 'N50'].map((id) => articles.some((article) => article.id === id)),
    articleCount: model.articleCount,
    ranked: await rank({ reader: 'ann', candidates: ['late', ...CANDIDATES] }),
    repeated: await post(url, '/events', { events: [repeated] }),
  };
}

export const askTrees = async (path) => (await BoostedTrees.load(path)).predict(PROBES);

export async function newEncoder() {
  await useSimdBackend();
  return new SelfAttentionEncoder(
    { titles: [[0, 1], [2]], wordVectors: PROBES },
    { heads: 2, headDimensions: 2, queryDimensions: 2 },
  );
}

/** Builds a graph from a source that has `triples`, or fails where it is asked for them. */
export async function buildSmallGraph(folder, given) {
  const source = {
    identity: async () => 'frozen',
    batchSize: 10,
    triples: () => Promise.reject(new Error('The stored triples were not read.')),
    names: async () => [['Q1', 'One', 0]],
    ...given,
  };
  const report = await buildGraph(['Q1'], source, folder, { hops: 1 });
  return { report, triples: gunzipSync(readFileSync(join(folder, 'graph.tsv.gz'))).toString() };
}

/** By file name. */
export const PACKAGE_QUESTIONS = {
  async 'doc2vec.model'(path) {
    const model = await Doc2Vec.load(path);
    return { documents: model.documents.data.slice(0, 8), inferred: await model.infer(['rates rise again']) };
  },
  async 'words.vectors'(path) {
    return (await WordVectors.load(path)).nearest('rates', 2);
  },
  async 'topics.model'(path) {
    const model = await TopicModel.load(path);
    return { sizes: model.sizes, assigned: await model.assign(PROBES) };
  },
  async 'umap.model'(path) {
    const model = await Umap.load(path);
    // A new point's place is chaotic in the rounding, so a fitted one is asked for.
    return { embedding: model.embedding.data.slice(0, 8), placed: await model.transform([POINTS[4]]) };
  },
  async 'hdbscan.model'(path) {
    const model = await Hdbscan.load(path);
    return { ...model, model: undefined, selection: undefined, predicted: await model.predict(PROBES) };
  },
  async 'graph.embedding'(path) {
    return (await GraphEmbedding.load(path)).predictTails('Bergen', 'in', { count: 2 });
  },
  async 'encoder.weights'(path) {
    const encoder = await newEncoder();
    await encoder.load(path);
    return encoder.encode([0, 1]).dataSync();
  },
};

export const POINTS = Array.from({ length: 60 }, (_, row) =>
  [0, 1, 2].map((axis) => Number(row % 3 === axis) + Math.sin(row * (axis + 1)) / 20),
);
