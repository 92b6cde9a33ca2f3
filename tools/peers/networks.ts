// Trains one of our networks on prepared batches. Usage: node networks.mjs TASK.json
import { distinctOf, loadArtifact, Random, saveArtifact, type Impressions, type Lists } from '@newsloom/core';
import { readDataset, splitDataset } from '@newsloom/datasets';
import { enableFastMath } from '@newsloom/kernels';
import { Adam } from '@newsloom/layers';
import { useSimdBackend } from '@newsloom/tfjs-backend';
import * as tf from '@tensorflow/tfjs-core';
import { dirname, join } from 'node:path';
import { loadTensorflow } from '@newsloom/evaluation';
import { settingsOf, type PresetName } from '../../packages/models/src/create';
import { toFeatures, type Features } from '../../packages/models/src/parts/inputs';
import { ModelSpec } from '../../packages/models/src/neural/model-spec';
import type { Batch, Network } from '../../packages/models/src/neural/network';
import { informativeImpressions, sampleCandidates } from '../../packages/models/src/neural/sampling';
import { batchesOf, batchLoss } from '../../packages/models/src/neural/training';
import { Registry } from '../../packages/models/src/parts/registry';
import { writeForPyTorch } from './network-export';
import { finish, report, task, timed } from './running';

const STORED = { kind: 'benchmark input', version: 1 };
/** Of an epoch's batches, those that are not timed. V8 needs them to compile. */
const WARM_UP = 16;

interface Prepared {
  features: Features;
  train: Impressions;
  batches: { chosen: Int32Array; candidates: Lists }[];
  gains: Network['gains'];
}

const { threads, seed } = task;
// The usual code cuts titles at 20 words.
const settings = settingsOf(
  task.preset as PresetName,
  task.preset === 'nrteh' ? [] : [{ newsEncoder: { titleLength: 20 } }],
);
const spec = new ModelSpec(settings, new Registry(), {
  seed,
  cacheFolder: join(dirname(task.output), 'cache'),
});

/** Many weights start at 0, which would hide a difference between the sides. */
function build(features: Features): Network {
  const network = spec.build(features);
  const random = new Random(seed);
  for (const variable of network.variables)
    tf.tidy(() =>
      variable.assign(
        tf.add(
          variable,
          tf.tensor(random.fillUniform(new Float32Array(variable.size), 0.02), variable.shape),
        ),
      ),
    );
  return network;
}

async function prepare(): Promise<number[]> {
  const split = splitDataset(await readDataset(task.input));
  const { train } = split;
  const { computed } = (await spec.fitFeatures(split, { threads })).features;
  const inputs = {
    ...split,
    articles: split.catalogue.articles,
    readers: distinctOf(train.readers).distinct,
  };
  const features = toFeatures(inputs, computed, spec.used);
  await useSimdBackend({ threads });
  const network = build(features);
  const [impressions, random] = [informativeImpressions(train), new Random(seed)];
  network.rescale(train, impressions);
  const batches = batchesOf(network, split, impressions, settings.training.batchSize, random).map(
    (chosen) => ({
      chosen,
      candidates: sampleCandidates(train, chosen, settings.training.negatives, random),
    }),
  );
  const path = task.output.replace(/\.part$/, '');
  await saveArtifact(`${path}.ours`, STORED, {
    features: { ...features, tf: null },
    train,
    batches,
    gains: network.gains,
  });
  writeForPyTorch(
    `${path}.arrays`,
    network,
    features,
    { ...settings, warmUp: WARM_UP },
    batches.map((batch) => ({ ...batch, requests: train })),
  );
  return [];
}

async function run(): Promise<number[]> {
  const { features, train, batches, gains } = await loadArtifact<Prepared>(`${task.input}.ours`, STORED);
  if (task.library === 'tensorflow') loadTensorflow(threads);
  await (task.library === 'tensorflow' ? tf.setBackend('tensorflow') : useSimdBackend({ threads }));
  const network = build(toFeatures(features, features, spec.used));
  Object.assign(network.gains, gains);
  const all: Batch[] = batches.map((batch) => ({ ...batch, requests: train }));
  const firstLoss = tf.tidy(() =>
    batchLoss(network, all[0], settings.training, { training: false }).arraySync(),
  );
  const optimiser = new Adam(network.variables, settings.training);
  const learn = (batch: Batch): number =>
    optimiser.minimise(() => batchLoss(network, batch, settings.training));
  all.slice(0, WARM_UP).forEach(learn);
  await timed(() => all.slice(WARM_UP).forEach(learn));
  const pairs = all.slice(WARM_UP).reduce((sum, { candidates }) => sum + candidates.values.length, 0);
  report.seconds =
    Number(report.seconds) /
    (task.job === 'step' ? all.length - WARM_UP : pairs / (1 + settings.training.negatives) / 1000);
  return [firstLoss];
}

enableFastMath();
finish(await (task.job === 'prepare' ? prepare() : run()));
