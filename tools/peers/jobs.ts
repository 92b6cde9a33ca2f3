import { WordVectors } from '@newsloom/doc2vec';
import { join } from 'node:path';
import { adjustedRandIndex, normalisedMutualInformation, purity, type Matrix } from '../quality';
import {
  pickTexts,
  readBbc,
  readLinkPart,
  readTitles,
  readTriples,
  resizeCorpus,
  resizeMatrix,
  writeLongLog,
  type Corpus,
} from './inputs';
import { categoryAgreement, cosineTrustworthiness, marginLoss } from './judges';
import type { Runner, Runtime } from './runner';
import { readMatrix, type Task } from './task';

export interface Contest {
  /** What the input is. */
  label: string;
  ours: Task;
  peers: { name: string; runtime: Runtime; task: Task }[];
  judge(output: string, task: Task): Record<string, number>;
}

export interface Setting {
  runner: Runner;
  data: string;
  size: number;
}

export type Job = (setting: Setting) => Promise<Contest | undefined>;

/** The JavaScript peers run only up to these sizes. */
const MAX_ROWS = { 'umap-js': 10_000, 'hdbscan-ts': 2000 };

function inPython(name: string, task: Task): Contest['peers'][number] {
  return { name, runtime: 'python', task };
}

function labelsIn(path: string): Float32Array {
  return readMatrix(path, 1).data;
}

function doc2vec(read: (data: string) => Promise<Corpus>): Job {
  return async ({ runner, data, size }) => {
    const { texts, classes } = resizeCorpus(await read(data), size);
    const ours: Task = { job: 'doc2vec', input: runner.store(texts) };
    return {
      label: `${texts.length} texts`,
      ours,
      peers: [inPython('gensim', ours)],
      judge: (output) => ({ agreement: categoryAgreement(readMatrix(output, 300), classes) }),
    };
  };
}

/** Both sides fit four titles in five, and infer the fifth. */
const infer: Job = async ({ runner, data, size }) => {
  const corpus = await readTitles(data);
  const [seen, unseen] = [false, true].map((isHeld) =>
    pickTexts(
      corpus,
      [...corpus.texts.keys()].filter((row) => (row % 5 === 0) === isHeld),
    ),
  );
  const fit: Task = { job: 'doc2vec', input: runner.store(seen.texts) };
  runner.prepared({ ...fit, model: `${fit.input}.gensim` });
  runner.run('node', { ...fit, model: `${fit.input}.ours` });
  const { texts, classes } = resizeCorpus(unseen, size);
  const task: Task = { job: 'infer', input: runner.store(texts) };
  return {
    label: `${texts.length} titles`,
    ours: { ...task, model: `${fit.input}.ours` },
    peers: [inPython('gensim', { ...task, model: `${fit.input}.gensim` })],
    judge: (output) => ({ agreement: categoryAgreement(readMatrix(output, 300), classes) }),
  };
};

async function gensimVectors({ runner, data }: Setting): Promise<Matrix> {
  return readMatrix(
    runner.prepared({ job: 'doc2vec', input: runner.store((await readTitles(data)).texts) }),
    300,
  );
}

const umap: Job = async (setting) => {
  const vectors = resizeMatrix(await gensimVectors(setting), setting.size, 0.03);
  const ours: Task = { job: 'umap', input: setting.runner.store(vectors.data), columns: 300 };
  const peers = [inPython('umap-learn', ours)];
  if (vectors.rows <= MAX_ROWS['umap-js'])
    peers.push({ name: 'umap-js', runtime: 'node', task: { ...ours, library: 'umap-js' } });
  return {
    label: `${vectors.rows} × 300`,
    ours,
    peers,
    judge: (output) => ({ trustworthiness: cosineTrustworthiness(vectors, readMatrix(output, 5)) }),
  };
};

const hdbscan: Job = async (setting) => {
  const { runner, size } = setting;
  const reduced = runner.prepared({
    job: 'umap',
    input: runner.store((await gensimVectors(setting)).data),
    columns: 300,
  });
  const points = resizeMatrix(readMatrix(reduced, 5), size, 0.05);
  const ours: Task = { job: 'hdbscan', input: runner.store(points.data), columns: 5 };
  const peers = ['fast_hdbscan', 'hdbscan'].map((library) => inPython(library, { ...ours, library }));
  if (points.rows <= MAX_ROWS['hdbscan-ts'])
    peers.push({ name: 'hdbscan-ts', runtime: 'node', task: { ...ours, library: 'hdbscan-ts' } });
  const judge = (output: string): Record<string, number> => ({
    ARI: adjustedRandIndex(labelsIn(output), labelsIn(runner.prepared({ ...ours, library: 'scikit-learn' }))),
  });
  return { label: `${points.rows} × 5`, ours, peers, judge };
};

const topics: Job = async ({ runner, data, size }) => {
  const { texts, classes } = resizeCorpus(await readTitles(data), size);
  const ours: Task = { job: 'topics', input: runner.store(texts) };
  const judge = (output: string): Record<string, number> => {
    const found = labelsIn(output);
    return {
      purity: purity(found, classes),
      NMI: normalisedMutualInformation(found, classes),
      topics: new Set(found.filter((topic) => topic >= 0)).size,
    };
  };
  return {
    label: `${texts.length} titles`,
    ours,
    peers: [inPython('gensim, umap-learn, hdbscan', ours)],
    judge,
  };
};

/** The whole command, from files to report, against the peers' text features alone. */
const nrteh: Job = async (setting) => {
  const features = setting.size === 1 ? await topics(setting) : undefined;
  const ours: Task = { job: 'nrteh', input: join(setting.data, 'mind-sample') };
  return (
    features && {
      label: 'mind-sample',
      ours,
      peers: features.peers,
      judge: (output, { job }) =>
        job === 'nrteh' ? { AUC: labelsIn(output)[0] } : features.judge(output, ours),
    }
  );
};

const transe: Job = async ({ runner, data, size }) => {
  const graph = await readTriples(data, size);
  const { triples, entities, relations } = graph;
  const ours: Task = {
    job: 'transe',
    input: runner.store(triples),
    entities,
    relations,
    epochs: 20,
    learningRate: 0.02,
  };
  const peers = [1024, 8192].map((batchSize) =>
    inPython(`PyTorch, batch ${batchSize}`, { ...ours, batchSize }),
  );
  return {
    label: `${triples.length / 3} triples`,
    ours,
    peers,
    judge: (output) => ({ loss: marginLoss(readMatrix(output, 50), graph) }),
  };
};

/** Reading a log, against pandas reading it and splitting its two list columns. Only ours numbers the ids and reads the times. */
const load: Job = async ({ data, size }) => {
  const impressions = Math.round(2_000_000 * size);
  const ours: Task = { job: 'load', input: await writeLongLog(data, impressions) };
  return {
    label: `${impressions} impressions`,
    ours,
    peers: [
      inPython('pandas', { ...ours, library: 'default' }),
      inPython('pandas on Arrow', { ...ours, library: 'arrow' }),
    ],
    judge: (output) => ({ 'million clicks': labelsIn(output)[0], 'million candidates': labelsIn(output)[1] }),
  };
};

/** The options were chosen on each data set's validation triples. */
function links(name: string, options: object): Job {
  return async ({ runner, data, size }) => {
    if (size !== 1) return undefined;
    const [train, valid, test] = await Promise.all(
      ['train', 'valid', 'test'].map((part) => readLinkPart(join(data, 'link-prediction', name), part)),
    );
    const ours: Task = { job: 'links', input: runner.store({ train, valid, test, options }) };
    return {
      label: `${train.length} triples`,
      ours,
      peers: [],
      judge: (output) => ({ MRR: labelsIn(output)[0], 'Hits@10': labelsIn(output)[1] }),
    };
  };
}

export const FEATURE_JOBS: Record<string, Job> = {
  titles: doc2vec(readTitles),
  bbc: doc2vec(readBbc),
  infer,
  umap,
  hdbscan,
  topics,
  nrteh,
  transe,
  load,
  'codex-s': links('codex-s', { loss: 'softmax' }),
  'fb15k-237': links('fb15k-237', { loss: 'softmax' }),
};

export async function checkGensimOpensOurFiles(runner: Runner): Promise<void> {
  const words = new WordVectors(
    ['café', '東京'],
    [
      [0.1, -2],
      [1e-7, 32],
    ],
  );
  for (const format of ['word2vec', 'word2vec-binary', 'glove'] as const) {
    const input = `${runner.store(format)}.words`;
    await words.write(input, format);
    const read = labelsIn(runner.run('python', { job: 'open-words', input, format }).output);
    if (String(read) !== String(words.vectors.data))
      throw new Error(`gensim read our ${format} file as ${read}.`);
  }
}
